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
	shed   float64 // for being rid of a card
	free   float64 // if the play uses up no turn: in a race or a run
	hurry  float64 // over the cards that the shortest opponent holds
	block  float64 // less this, times the chance that keeping the card stalls everyone else
	spare  float64 // for each other card of that rank in the hand
	finish float64 // in Scored Ladder, for finishing a ladder, and less this for offering one
	kings  float64 // in Double Jeopardy, less this for each king held, to play one
}

func newLadder() Player {
	return &ladderPlayer{shed: 1.5, free: 2.5, hurry: 6, block: 10, spare: 0.5, finish: 5, kings: 2}
}

func (p *ladderPlayer) parameters() []parameter {
	return []parameter{
		{"shed", &p.shed}, {"free", &p.free}, {"hurry", &p.hurry}, {"block", &p.block},
		{"spare", &p.spare}, {"finish", &p.finish}, {"kings", &p.kings},
	}
}

func (p *ladderPlayer) Choose(view env.View) env.Action {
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
		score := p.shed + p.hurry/float64(shortest) + p.spare*float64(hand[rung]-1)
		score -= p.block * math.Pow(inStock, float64(unseen[rung]))
		if v.Phase() == ladder.PhaseRace || v.Phase() == ladder.PhaseRun {
			score += p.free
		}
		if scored && rung == lastRung {
			score += p.finish
		} else if scored && rung == lastRung-1 && hand[lastRung] == 0 {
			score -= p.finish
		}
		if jeopardy && v.Rank(rung) == cards.King {
			score -= p.kings * float64(hand[rung])
		}
		return score
	})
}
