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
	late    bool         // the person's latest move was to lose a race to the clock
	shown   []games.Pile // the kings of a claim
	drawn   games.Hand   // by the person's latest move, if it did not fit

	twoKingsWin bool // Double Jeopardy has come into force
}

func (r *renderer) view() *ladder.View { return r.Env.View(r.Person).(*ladder.View) }

func (r *renderer) table() table { return table{r.view()} }

func (r *renderer) has(variant string) bool { return r.table().Has(variant) }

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
	r.hands, r.stock, r.phase = games.DealOut(deck[:dealt], r.Spec.Players), deck[dealt:], r.view().Phase()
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
	ladder.PhaseRace:  {"Keep it", "keep your card for later"},
}

func (r *renderer) Step(s games.Step) {
	phase := r.phase
	r.phase = r.view().Phase()
	if len(r.view().History()) == r.told { // another's pass by choice
		return
	}
	r.told++
	if s.Player == r.Person {
		r.late, r.drawn = s.Late, nil
	}
	switch rung, plays := ladder.Rung(s.Action); {
	case plays:
		r.play(s, rung)
	case s.Action == ladder.Draw:
		r.draw(s.Player)
	case s.Action == ladder.Claim:
		r.claim(s.Player)
	case s.Late:
		r.Tell(games.Event{Kind: games.Pass, Player: s.Player, Text: tooLate})
	default:
		r.Tell(games.Event{Kind: games.Pass, Player: s.Player, Text: r.Says(s.Player, passing[phase].done, "passes") + "."})
	}
}

const tooLate = "The time ran out, so you keep your card for later."

// claim shows the kings that win, and no more of the hand.
func (r *renderer) claim(player int) {
	count, name := r.winningKings()
	hand := slices.Clone(r.hands[player])
	kings := r.faces(hand.Take(cards.King, count, "")...)
	r.shown = []games.Pile{{Name: r.Name(player), Cards: kings}}
	text := fmt.Sprintf("%s the win with %s: %s.", r.Says(player, "claim", "claims"), name, games.Spell(kings))
	r.Tell(games.Event{Kind: games.Result, Player: player, Text: text})
}

func (r *renderer) draw(player int) {
	card := r.stock[0]
	r.stock, r.hands[player] = r.stock[1:], append(r.hands[player], card)
	event := games.Event{Kind: games.Draw, Player: player, Text: r.Name(player) + " draws a card."}
	if player == r.Person && !r.StandIn {
		event.Cards = r.faces(card)
		event.Text = fmt.Sprintf("You draw %s.", event.Cards[0])
		if !r.fits(card) {
			r.drawn, event.Text = games.Hand{card}, event.Text+" It does not fit, so you keep it."
		}
	}
	r.Tell(event)
}

func (r *renderer) fits(card cards.Card) bool { return r.view().Needed(r.rungOf[card.Rank()]) }

// note reminds the person of their latest move, which the others' soon push out of the caption.
func (r *renderer) note() string {
	switch {
	case r.late && r.phase != ladder.PhaseRace:
		return tooLate
	case r.drawn == nil:
		return ""
	case r.fits(r.drawn[0]):
		return fmt.Sprintf("You drew %s, and now it fits.", r.faces(r.drawn...)[0])
	}
	return fmt.Sprintf("You drew %s, which did not fit.", r.faces(r.drawn...)[0])
}

func (r *renderer) play(s games.Step, rung int) {
	played := r.faces(r.hands[s.Player].Take(r.view().Rank(rung), 1, s.Card)...)
	if rung == 0 {
		r.ladders = append(r.ladders, nil)
	}
	at := slices.IndexFunc(r.ladders, func(built []games.Card) bool { return len(built) == rung })
	r.ladders[at] = append(r.ladders[at], played...)
	r.TellPlay(s.Player, played, "")
	if r.view().Rank(rung) == cards.King && r.has("double-jeopardy") && !r.twoKingsWin && !s.RoundOver {
		r.twoKingsWin = true
		text := fmt.Sprintf("Double Jeopardy! A %s has been played, so whoever holds two now wins.", r.table().King())
		r.Tell(games.Event{Kind: games.Rule, Player: s.Player, Text: text})
	}
	if rung == ladder.Rungs-1 {
		if !s.RoundOver {
			r.ladders = slices.Delete(r.ladders, at, at+1)
		}
		r.Tell(games.Event{Kind: games.Clear, Player: s.Player, Text: r.Says(s.Player, "finish", "finishes") + " the ladder!"})
	}
	if len(r.hands[s.Player]) == 0 && !s.RoundOver {
		r.Tell(games.Event{Kind: games.Result, Player: s.Player, Text: r.Says(s.Player, "have no cards left, and are", "has no cards left, and is") + " safe."})
	}
}

// winningKings counts and words the cards that win at once.
func (r *renderer) winningKings() (count int, name string) {
	if count = 3; r.twoKingsWin {
		count = 2
	}
	return count, games.Several(count, r.table().King())
}

// lastMove returns the move that ended the game.
func (r *renderer) lastMove() env.Move { return r.view().History()[r.told-1] }

// oldMaid returns who was left holding cards at the end of Old Maid, or env.Nobody.
func (r *renderer) oldMaid() int {
	if r.phase != ladder.PhaseOver || !r.has("old-maid") || r.lastMove().Action == ladder.Claim {
		return env.Nobody
	}
	return slices.IndexFunc(r.hands, func(h games.Hand) bool { return len(h) > 0 })
}

func (r *renderer) Ending() string {
	last := r.lastMove()
	_, kings := r.winningKings()
	switch loser := r.oldMaid(); {
	case last.Action == ladder.Claim:
		return fmt.Sprintf("%s %s, and that wins the game at once.", r.Says(last.Player, "hold", "holds"), kings)
	case loser != env.Nobody:
		return fmt.Sprintf("%s the Old Maid, left with the last %s.",
			r.Says(loser, "are", "is"), strings.TrimPrefix(words.Plural(len(r.hands[loser]), "card"), "1 "))
	case !r.has("scored"):
		return r.Says(last.Player, "are", "is") + " the first to run out of cards."
	}
	out := r.Says(last.Player, "have", "has") + " run out of cards, which ends the game. "
	switch most := r.view().Taken(r.Leaders()[0]); {
	case most == 0:
		return out + "Nobody finished a ladder."
	case r.Tied():
		return out + fmt.Sprintf("Everybody finished %s.", words.Plural(most, "ladder"))
	default:
		return out + fmt.Sprintf("%s the most ladders: %d.", r.LeadersSay("finished", "finished"), most)
	}
}

func (r *renderer) Scene() games.Scene {
	view := r.view()
	middle := &games.Ladders{
		Rungs: r.table().rungs(), Open: append([][]games.Card{}, r.ladders...), Needed: r.needed(), Stock: len(r.stock),
		Heaven: r.has("jacob") && !r.has("down"),
	}
	scene := games.Scene{Heading: r.table().Heading(), Hand: r.faces(r.hands[r.Person]...), Trick: r.shown, Ladders: middle, Note: r.note()}
	if _, kings := r.winningKings(); r.twoKingsWin {
		scene.Banner = "Double Jeopardy: " + kings + " win"
	}
	for player, held := range r.hands {
		seat := games.Seat{Player: player, Cards: len(held)}
		if len(held) == 0 {
			seat.Status = "out"
		}
		if player == r.oldMaid() {
			seat.Title = "Old Maid"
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

// prompts has, for each phase, what to ask of a person who can play some cards.
var prompts = map[ladder.Phase]string{
	ladder.PhaseTurn:  "Your turn: play your %s.",
	ladder.PhaseDrawn: "That %s fits! Play it, or keep it.",
	ladder.PhaseRun:   "You may play your %s too.",
	ladder.PhaseRace:  "Quick, play your %s!",
}

func (r *renderer) Ask() games.Ask {
	view := r.view()
	ask := games.Ask{Race: view.Phase() == ladder.PhaseRace}
	lacking := "You have no " + games.List(r.needed(), "or")
	var playable []string
	for _, a := range view.Legal() {
		move := games.Move{Action: r.Game.ActionName(a), Label: passing[view.Phase()].label}
		switch rung, plays := ladder.Rung(a); {
		case plays:
			playable = append(playable, view.CardName(rung))
			move.Label, move.Rank, move.Count = "Play "+view.CardName(rung), view.Rank(rung).String(), 1
			ask.Prompt = fmt.Sprintf(prompts[view.Phase()], games.List(playable, "or"))
		case a == ladder.Draw:
			move.Label, ask.Prompt = "Draw", lacking+", so draw a card."
			if r.has("crazy") {
				ask.Prompt = lacking + ", so keep drawing until a card fits."
			}
		case a == ladder.Claim:
			_, kings := r.winningKings()
			move.Label, ask.Prompt = "Claim the win", fmt.Sprintf("You hold %s, and that wins!", kings)
		default:
			ask.Prompt = lacking + " and there is nothing left to draw, so pass."
		}
		ask.Moves = append(ask.Moves, move)
	}
	ask.Bar(r.faces(r.hands[r.Person]...), r.whyNot)
	return ask
}

// whyNot says why a card of the person's cannot be played now.
func (r *renderer) whyNot(card games.Card) string {
	view := r.view()
	switch rung, _ := ladder.Rung(view.Greedy()); {
	case view.Greedy() == ladder.Claim:
		return "You need not play, because you can claim the win."
	case view.Phase() == ladder.PhaseRun:
		return fmt.Sprintf("Only the %s carries your run on.", r.table().word(rung))
	}
	rank, _ := cards.ParseRank(card.Rank)
	return fmt.Sprintf("Your %s does not fit. The next card is %s.", r.table().word(r.rungOf[rank]), games.List(r.needed(), "or"))
}
