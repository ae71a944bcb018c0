package match

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ladder"
	"github.com/rlcard/rlcard/internal/words"
)

// ladderPicture shows Alan's Ladder. It never asks the env.Env who is to move,
// which would show who holds a playable card.
type ladderPicture struct {
	*course
	hands   []hand
	stock   hand
	ladders [][]Card
	rungOf  [cards.Ranks]int
	told    int // moves of the person's history
}

func newLadderPicture(c *course) picture { return &ladderPicture{course: c} }

func (p *ladderPicture) view() *ladder.View { return p.env.View(p.Person).(*ladder.View) }

func (p *ladderPicture) has(variant string) bool {
	return slices.Contains(p.spec.Table.Options.List("variants"), variant)
}

func (p *ladderPicture) faces(h ...cards.Card) []Card {
	faces := make([]Card, len(h))
	for i, card := range slices.SortedFunc(slices.Values(h), func(a, b cards.Card) int {
		return cmp.Or(p.rungOf[a.Rank()]-p.rungOf[b.Rank()], cmp.Compare(a, b))
	}) {
		faces[i] = face(card, p.view().CardName(p.rungOf[card.Rank()]))
	}
	return faces
}

func (p *ladderPicture) deal(deck []cards.Card) {
	dealt := len(deck) - p.view().Stock()
	p.hands, p.stock = dealOut(deck[:dealt], p.spec.Players), deck[dealt:]
	for rung := range ladder.Rungs {
		p.rungOf[p.view().Rank(rung)] = rung
	}
	p.tell(Event{Kind: Deal, Player: env.Nobody, Text: "The cards are dealt."})
}

// passing has, for each phase, what a pass is called before and after it is made.
var passing = map[ladder.Phase]struct{ label, done string }{
	ladder.PhaseTurn:  {"Pass", "pass"},
	ladder.PhaseDrawn: {"Keep it", "keep it"},
	ladder.PhaseRun:   {"Stop here", "stop there"},
	ladder.PhaseRace:  {"Let it go", "let the race go by"},
}

func (p *ladderPicture) step(m move) (env.Result, error) {
	phase := p.view().Phase()
	result, err := p.apply(m)
	if err != nil || m.action == ladder.Pass && !p.sawMove() {
		return result, err
	}
	p.told++
	switch rung, plays := ladder.Rung(m.action); {
	case plays:
		p.play(m, rung)
	case m.action == ladder.Draw:
		p.drawCard(m.player)
	case m.action == ladder.Claim:
		kings := p.view().CardName(p.rungOf[cards.King])
		p.tell(Event{Kind: Result, Player: m.player, Text: fmt.Sprintf("%s the win with a hand of %ss.",
			p.says(m.player, "claim", "claims"), kings)})
	default:
		p.tell(Event{Kind: Pass, Player: m.player, Text: p.says(m.player, passing[phase].done, "passes") + "."})
	}
	return result, nil
}

// sawMove reports whether the latest move reached the person's own history.
func (p *ladderPicture) sawMove() bool {
	var view struct{ History []struct{} }
	data, err := p.view().MarshalJSON()
	return err == nil && json.Unmarshal(data, &view) == nil && len(view.History) > p.told
}

func (p *ladderPicture) drawCard(player int) {
	card := p.stock[0]
	p.stock, p.hands[player] = p.stock[1:], append(p.hands[player], card)
	event := Event{Kind: Draw, Player: player, Text: p.name(player) + " draws a card."}
	if player == p.Person {
		event.Cards, p.settled = p.faces(card), len(p.moves)
		event.Text = fmt.Sprintf("You draw %s.", Spell(event.Cards))
	}
	p.tell(event)
}

func (p *ladderPicture) play(m move, rung int) {
	played := p.faces(p.hands[m.player].take(p.view().Rank(rung), 1, m.card)...)
	if rung == 0 {
		p.ladders = append(p.ladders, nil)
	}
	at := slices.IndexFunc(p.ladders, func(built []Card) bool { return len(built) == rung })
	p.ladders[at] = append(p.ladders[at], played...)
	p.tell(Event{Kind: Play, Player: m.player, Cards: played, Text: fmt.Sprintf("%s %s.",
		p.says(m.player, "play", "plays"), Spell(played))})
	over := p.view().Phase() == ladder.PhaseOver
	if rung == ladder.Rungs-1 && !over {
		p.ladders = slices.Delete(p.ladders, at, at+1)
		p.tell(Event{Kind: Clear, Player: m.player, Text: p.says(m.player, "finish", "finishes") + " the ladder!"})
	}
	if len(p.hands[m.player]) == 0 && !over {
		p.tell(Event{Kind: Result, Player: m.player, Text: p.says(m.player, "are", "is") + " out."})
	}
}

func (p *ladderPicture) draw() Scene {
	view := p.view()
	middle := &Ladders{Open: append([][]Card{}, p.ladders...), Needed: p.needed(), Stock: len(p.stock), Heaven: p.has("jacob")}
	scene := Scene{Heading: "Build the ladder", Hand: p.faces(p.hands[p.Person]...), Ladders: middle}
	if middle.Heaven {
		scene.Heading = "The way up to heaven"
	}
	for rung := range ladder.Rungs {
		middle.Rungs = append(middle.Rungs, view.CardName(rung))
	}
	for player, held := range p.hands {
		seat := Seat{Player: player, Cards: len(held), Turn: player == view.Turn()}
		if len(held) == 0 {
			seat.Status = "out"
		}
		if p.has("scored") {
			seat.Score = words.Plural(view.Taken(player), "ladder")
		}
		scene.Seats = append(scene.Seats, seat)
	}
	return scene
}

func (p *ladderPicture) needed() []string {
	names := []string{}
	for rung := range ladder.Rungs {
		if p.view().Needed(rung) {
			names = append(names, p.view().CardName(rung))
		}
	}
	return names
}

var ladderPrompts = map[ladder.Phase]string{
	ladder.PhaseTurn:  "Your turn: play the next rung.",
	ladder.PhaseDrawn: "That card fits! Play it, or keep it.",
	ladder.PhaseRun:   "You may play the following rung too.",
	ladder.PhaseRace:  "Quick, you have the next rung!",
}

func (p *ladderPicture) ask() Ask {
	view := p.view()
	ask := Ask{Prompt: ladderPrompts[view.Phase()], Race: view.Phase() == ladder.PhaseRace}
	lacking := "You have no " + strings.Join(p.needed(), " or ")
	for _, a := range view.Legal() {
		move := Move{Action: p.Game.ActionName(a), Label: passing[view.Phase()].label}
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
