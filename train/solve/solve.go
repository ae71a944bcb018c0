// Package solve measures two-player Ruler against perfect play: what leading
// the first round is worth, and how often an agent throws away a won position.
package solve

import (
	"cmp"
	"context"
	"math/big"

	"github.com/rlcard/rlcard/agents/solver"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/eval"
)

// Value is the leader's mean score in a first round. Low to High is its 95% interval.
type Value struct {
	Value float64  `json:"value"`
	Low   float64  `json:"low"`
	High  float64  `json:"high"`
	Exact bool     `json:"exact"`
	Won   *big.Int `json:"won"`
	Deals *big.Int `json:"deals"`
}

// Options adjusts FirstRound. The zero value is ready to use.
type Options struct {
	Deals    int // random deals to solve; 0 for all, unless they are too many
	Seed     uint64
	Progress func(stage string, fraction float64)
}

// FirstRound returns the value of a table's first round, with perfect play.
func FirstRound(ctx context.Context, opening solver.Opening, options Options) (Value, error) {
	s, mostPositions, samples := solver.New(solver.Options{}), int64(1_000_000), 20_000
	if opening.Slow() {
		mostPositions, samples = 2000, 200
	}
	if options.Deals == 0 && opening.Positions() <= mostPositions {
		tally, err := s.Tally(ctx, opening)
		if err != nil {
			return Value{}, err
		}
		return Value{tally.Value(), tally.Value(), tally.Value(), true, tally.Won, tally.Deals}, nil
	}
	rng, deals := env.NewRand(env.Stream(options.Seed, "solve")), cmp.Or(options.Deals, samples)
	var scores eval.Tally
	var won int64
	for done := range deals {
		wins, err := s.Wins(ctx, opening.Sample(&rng))
		if err != nil {
			return Value{}, err
		}
		score := -1.0
		if wins {
			score, won = 1, won+1
		}
		if scores.Add(score, 1); options.Progress != nil {
			options.Progress("solving", float64(done+1)/float64(deals))
		}
	}
	value := scores.Interval(-1, 1)
	return Value{value.Mean, value.Low, value.High, false, big.NewInt(won), big.NewInt(int64(deals))}, nil
}
