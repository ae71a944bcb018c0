package ladder

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/cmd/internal/games"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ladder"
	"github.com/rlcard/rlcard/internal/words"
)

// renderer shows Alan's Ladder. It never asks the env.Env who is to move,
// which would show who holds a playable card.
type renderer struct {
	*games.Narrator
	hands   []games.Hand
	stock   games.Hand
	ladders [][]games.Card
	rungOf  [cards.Ranks]int
	phase   ladder.Phase // the person's, before the latest move
	told    int          // moves of the person's history
}

func (r *renderer) view() *ladder.View { return r.Env.View(r.Person).(*ladder.View) }

func (r *renderer) has(variant string) bool {
	return slices.Contains(r.Spec.Table.Options.List("variants"), variant)
}

func (r *renderer) faces(h ...cards.Card) []games.Card {
	faces := make([]games.Card, len(h))
	for i, card := range slices.SortedFunc(slices.Values(h), func(a, b cards.Card) int {
		return cmp.Or(r.rungOf[a.Rank()]-r.rungOf[b.Rank()], cmp.Compare(a, b))
	}) {
		faces[i] = games.Face(card, r.view().CardName(r.rungOf[card.Rank()]))
	}
	return faces
}

func (r *renderer) Deal(deck []cards.Card) {
	dealt := len(deck) - r.view().Stock()
	r.hands, r.stock = games.DealOut(deck[:dealt], r.Spec.Players), deck[dealt:]
	r.phase = r.view().Phase()
	for rung := range ladder.Rungs {
		r.rungOf[r.view().Rank(rung)] = rung
	}
	r.Tell(games.Event{Kind: games.Deal, Player: env.Nobody, Text: "The cards are dealt."})
}

// passing has, for each phase, what a pass is called before and after it is made.
var passing = map[ladder.Phase]struct{ label, done string }{
	ladder.PhaseTurn:  {"Pass", "pass"},
	ladder.PhaseDrawn: {"Keep it", "keep it"},
	ladder.PhaseRun:   {"Stop here", "stop there"},
	ladder.PhaseRace:  {"Let it go", "let the race go by"},
}

func (r *renderer) Step(s games.Step) {
	phase := r.phase
	r.phase = r.view().Phase()
	if len(r.view().History()) == r.told { // another's pass by choice
		return
	}
	r.told++
	switch rung, plays := ladder.Rung(s.Action); {
	case plays:
		r.play(s, rung)
	case s.Action == ladder.Draw:
		r.drawCard(s.Player)
	case s.Action == ladder.Claim:
		kings := r.view().CardName(r.rungOf[cards.King])
		r.Tell(games.Event{Kind: games.Result, Player: s.Player, Text: fmt.Sprintf("%s the win with a hand of %ss.",
			r.Says(s.Player, "claim", "claims"), kings)})
	default:
		r.Tell(games.Event{Kind: games.Pass, Player: s.Player, Text: r.Says(s.Player, passing[phase].done, "passes") + "."})
	}
}

func (r *renderer) drawCard(player int) {
	card := r.stock[0]
	r.stock, r.hands[player] = r.stock[1:], append(r.hands[player], card)
	event := games.Event{Kind: games.Draw, Player: player, Text: r.Name(player) + " draws a card."}
	if player == r.Person {
		event.Cards = r.faces(card)
		event.Text = fmt.Sprintf("You draw %s.", games.Spell(event.Cards))
	}
	r.Tell(event)
}

func (r *renderer) play(s games.Step, rung int) {
	played := r.faces(r.hands[s.Player].Take(r.view().Rank(rung), 1, s.Card)...)
	if rung == 0 {
		r.ladders = append(r.ladders, nil)
	}
	at := slices.IndexFunc(r.ladders, func(built []games.Card) bool { return len(built) == rung })
	r.ladders[at] = append(r.ladders[at], played...)
	r.TellPlay(s.Player, played)
	over := r.view().Phase() == ladder.PhaseOver
	if rung == ladder.Rungs-1 && !over {
		r.ladders = slices.Delete(r.ladders, at, at+1)
		r.Tell(games.Event{Kind: games.Clear, Player: s.Player, Text: r.Says(s.Player, "finish", "finishes") + " the ladder!"})
	}
	if len(r.hands[s.Player]) == 0 && !over {
		r.Tell(games.Event{Kind: games.Result, Player: s.Player, Text: r.Says(s.Player, "are", "is") + " out."})
	}
}

func (r *renderer) Scene() games.Scene {
	view := r.view()
	middle := &games.Ladders{Open: append([][]games.Card{}, r.ladders...), Needed: r.needed(), Stock: len(r.stock), Heaven: r.has("jacob")}
	scene := games.Scene{Heading: "Build the ladder", Hand: r.faces(r.hands[r.Person]...), Ladders: middle}
	if middle.Heaven {
		scene.Heading = "The way up to heaven"
	}
	for rung := range ladder.Rungs {
		middle.Rungs = append(middle.Rungs, view.CardName(rung))
	}
	for player, held := range r.hands {
		seat := games.Seat{Player: player, Cards: len(held), Turn: player == view.Turn()}
		if len(held) == 0 {
			seat.Status = "out"
		}
		if r.has("scored") {
			seat.Score = words.Plural(view.Taken(player), "ladder")
		}
		scene.Seats = append(scene.Seats, seat)
	}
	return scene
}

func (r *renderer) needed() []string {
	names := []string{}
	for rung := range ladder.Rungs {
		if r.view().Needed(rung) {
			names = append(names, r.view().CardName(rung))
		}
	}
	return names
}

var prompts = map[ladder.Phase]string{
	ladder.PhaseTurn:  "Your turn: play the next rung.",
	ladder.PhaseDrawn: "That card fits! Play it, or keep it.",
	ladder.PhaseRun:   "You may play the following rung too.",
	ladder.PhaseRace:  "Quick, you have the next rung!",
}

func (r *renderer) Ask() games.Ask {
	view := r.view()
	ask := games.Ask{Prompt: prompts[view.Phase()], Race: view.Phase() == ladder.PhaseRace}
	lacking := "You have no " + strings.Join(r.needed(), " or ")
	for _, a := range view.Legal() {
		move := games.Move{Action: r.Game.ActionName(a), Label: passing[view.Phase()].label}
		switch rung, plays := ladder.Rung(a); {
		case plays:
			move.Label, move.Rank, move.Count = "Play "+view.CardName(rung), view.Rank(rung).String(), 1
		case a == ladder.Draw:
			move.Label, ask.Prompt = "Draw", lacking+", so draw a card."
		case a == ladder.Claim:
			move.Label, ask.Prompt = "Claim the win", "Your hand wins at once!"
		case view.Phase() == ladder.PhaseTurn:
			ask.Prompt = lacking + " and the stock is empty, so pass."
		}
		ask.Moves = append(ask.Moves, move)
	}
	return ask
}
