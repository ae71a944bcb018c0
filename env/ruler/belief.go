package ruler

import (
	"math"
	"sync"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler/internal/vector"
)

// belief is the game's [env.Belief]. Each move multiplies the weights of its player's hand by some rows
// of a fitted table (belief_table.go, evidence.go). The weights give the odds of each count (marginals.go) and
// whole deals (sample.go). belief_fit.go fits the table, and encoding3.go shows the odds to a network.
type belief struct {
	view *View
	marginals
	gains  [][16]gains // by hand and level
	solved sync.Once
}

// Belief makes the view an [env.Believer]. It reads the titles, the player's own trade, and each move of the round.
func (v *View) Belief() env.Belief {
	e := newEvidence(v.game, fittedTable())
	e.begin(v.game, v.public)
	e.catchUp(v.game, *v.history)
	b := &belief{view: v, marginals: newMarginals(v.game)}
	b.weigh(v, &e)
	b.gains = make([][16]gains, len(b.hands))
	for i := range b.hands {
		for level := range cards.Ranks {
			weights := sharpen(b.hands[i].weights.At(level))
			b.hands[i].weights.Set(level, weights)
			b.gains[i][level] = gainsOf(weights)
		}
	}
	return b
}

// sharpen raises weights to the power 1.2. The table is fitted on weak players too, and so
// reads too little into the moves of the good ones that advice and search are up against.
func sharpen(weights vector.Terms) vector.Terms {
	for i, w := range weights {
		if w > 0 { // else the trade rules the count out
			weights[i] = min(max(float32(math.Pow(float64(w), 1.2)), vector.Least), vector.Most)
		}
	}
	return weights
}

func (b *belief) Odds(player int) []env.Odds {
	const passes = 60
	b.solved.Do(func() { b.solve(passes) })
	v, g := b.view, b.view.game
	odds := make([]env.Odds, g.ranks)
	for strength := range odds {
		rank := g.order.Rank(strength)
		counts := make([]float64, g.copies+1)
		switch {
		case player == v.player:
			counts[v.own.hand[rank]] = 1
		case v.CardsLeft(player) == 0:
			counts[0] = 1
		case v.public.turn == env.Nobody: // the last hand is all the unseen cards
			counts[v.Unseen()[rank]] = 1
		default:
			for count := range counts {
				counts[count] = float64(b.at(v.Seat(player)).odds(int(v.levels().of[rank]), count))
			}
		}
		odds[strength] = env.Odds{Rank: rank.String(), Counts: counts}
	}
	return odds
}

// gains has the factor by which one more card changes a hand's weight, for each count that it holds.
type gains [cards.Suits + 1]float32

func gainsOf(w vector.Terms) gains {
	if w[0] == 0 {
		return gains{}
	}
	return gains{w[0], w[1] / w[0], w[2] / w[1], w[3] / w[2], 1}
}
