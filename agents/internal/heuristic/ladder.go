package heuristic

import (
	"math"
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ladder"
)

// ladderPlayer scores each play against a pass, which is worth 0.
type ladderPlayer struct {
	Shed   float64 `min:"-1000" max:"1000" tune:"0:6" help:"a play's gain for being rid of a card"`
	Free   float64 `min:"-1000" max:"1000" tune:"0:8" help:"its gain if it uses up no turn: in a race or a run"`
	Hurry  float64 `min:"-1000" max:"1000" tune:"0:18" help:"its gain, over the cards that the shortest opponent holds"`
	Block  float64 `min:"-1000" max:"1000" tune:"0:30" help:"its cost, times the chance that keeping the card stalls everyone else"`
	Spare  float64 `min:"-1000" max:"1000" tune:"0:3" help:"its gain for each other card of that rank in the hand"`
	Finish float64 `min:"-1000" max:"1000" tune:"0:15" help:"in scored: the gain of finishing a ladder, and the cost of offering one"`
	Kings  float64 `min:"-1000" max:"1000" tune:"0:8" help:"in double-jeopardy: the cost of playing a king, for each king held"`
}

// Ladder returns that game's heuristic.
func Ladder() Player {
	return &ladderPlayer{Shed: 1.5, Free: 2.5, Hurry: 6, Block: 10, Spare: 0.5, Finish: 5, Kings: 2}
}

func (p *ladderPlayer) Choose(view env.View, _ *env.Rand) env.Action {
	const lastRung = ladder.Rungs - 1
	v := view.(*ladder.View)
	hand, unseen, variants := v.Hand(), v.Unseen(), v.Variants()
	scored, jeopardy := slices.Contains(variants, "scored"), slices.Contains(variants, "double-jeopardy")
	theirs, shortest, mostTaken := 0, math.MaxInt, 0
	for player := range v.Players() {
		if held := v.CardsLeft(player); player != v.Player() && held > 0 {
			theirs, shortest, mostTaken = theirs+held, min(shortest, held), max(mostTaken, v.Taken(player))
		}
	}
	inStock := float64(v.Stock()) / float64(v.Stock()+theirs) // the chance for each unseen card

	return best(v.Legal(), func(action env.Action) float64 {
		rung, plays := ladder.Rung(action)
		switch {
		case !plays:
			return 0
		case v.CardsLeft(v.Player()) == 1 && scored && rung != lastRung && v.Taken(v.Player()) < mostTaken:
			return -1 // going out would lose
		case v.CardsLeft(v.Player()) == 1:
			return math.Inf(1)
		}
		score := p.Shed + p.Hurry/float64(shortest) + p.Spare*float64(hand[rung]-1)
		score -= p.Block * math.Pow(inStock, float64(unseen[rung]))
		if v.Phase() == ladder.PhaseRace || v.Phase() == ladder.PhaseRun {
			score += p.Free
		}
		if scored && rung == lastRung {
			score += p.Finish
		} else if scored && rung == lastRung-1 && hand[lastRung] == 0 {
			score -= p.Finish
		}
		if jeopardy && v.Rank(rung) == cards.King {
			score -= p.Kings * float64(hand[rung])
		}
		return score
	})
}
