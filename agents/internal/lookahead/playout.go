package lookahead

import (
	"context"
	"math"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/arena"
)

// batch is how many playouts run together: enough to fill a network's batches, and few enough to stay in the cache.
const batch = 192

// Play makes each action on each deal, which it leaves unchanged, and has the player play the round
// out. It returns the mover's rewards, by action and then by deal. The playouts of one deal
// draw the same random numbers.
func (b Belief) Play(ctx context.Context, actions []env.Action, player arena.Player, rng *env.Rand) ([][]float64, error) {
	rewards := make([][]float64, len(actions))
	var loop arena.Arena
	loop.Add(player)
	var tables []*arena.Table
	seed, total := rng.Uint64(), len(b)*len(actions)
	for first := 0; first < total; first += batch {
		size := min(batch, total-first)
		for i := range size {
			g, a := (first+i)/len(actions), (first+i)%len(actions)
			game := b[g].Game.Clone()
			result, err := game.Step(actions[a])
			if err != nil {
				return nil, err
			}
			if first == 0 {
				tables = append(tables, arena.NewTable(i, nil, len(result.Rewards)))
			}
			t := tables[i]
			t.OneRound, t.Rands = true, append(t.Rands[:0], env.NewRand(env.Nth(seed, g)))
			t.Start(game)
			t.Stopped = result.RoundOver
			copy(t.Returns, result.Rewards)
		}
		if err := loop.Play(ctx, tables[:size]); err != nil {
			return nil, err
		}
		for i, t := range tables[:size] {
			a := (first + i) % len(actions)
			rewards[a] = append(rewards[a], t.Returns[b[0].Game.Player()])
		}
	}
	return rewards, nil
}

// Mean returns the weighted mean of a value for each of the first deals, less its baseline, which
// may be nil, and the standard error of that mean. A single value has an infinite error.
func (b Belief) Mean(values, baseline []float64) (mean, standardError float64) {
	at := func(i int) float64 {
		if baseline == nil {
			return values[i]
		}
		return values[i] - baseline[i]
	}
	var total, squares, residuals float64
	for i, d := range b[:len(values)] {
		mean, total, squares = mean+d.Weight*at(i), total+d.Weight, squares+d.Weight*d.Weight
	}
	mean /= total
	for i, d := range b[:len(values)] {
		residuals += d.Weight * d.Weight * (at(i) - mean) * (at(i) - mean)
	}
	if total*total <= squares {
		return mean, math.Inf(1)
	}
	return mean, math.Sqrt(residuals / (total*total - squares))
}
