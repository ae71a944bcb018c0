// Package lookahead plays sampled deals out. Package playout and the search agent are both built on it.
package lookahead

import (
	"context"
	"math"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/arena"
)

// batch is how many playouts run together: enough to fill a network's batches, and few enough to stay in the cache.
const batch = 192

// Play samples n deals, makes each action on each, and has the player play the round out. It returns
// the mover's rewards, by action and then by deal. The playouts of one deal draw the same random numbers.
func Play(ctx context.Context, sample func(*env.Rand) env.Env, n int, actions []env.Action, player arena.Player, rng *env.Rand) ([][]float64, error) {
	rewards := make([][]float64, len(actions))
	var loop arena.Arena
	loop.Add(player)
	var tables []*arena.Table
	var deal env.Env
	var mover int
	var seed uint64
	for first, total := 0, n*len(actions); first < total; first += batch {
		size := min(batch, total-first)
		for i := range size {
			a := (first + i) % len(actions)
			if a == 0 {
				deal, seed = sample(rng), rng.Uint64()
				mover = deal.Player()
			}
			game := deal
			if a < len(actions)-1 {
				game = deal.Clone()
			}
			result, err := game.Step(actions[a])
			if err != nil {
				return nil, err
			}
			if first == 0 {
				tables = append(tables, arena.NewTable(i, nil, len(result.Rewards)))
			}
			t := tables[i]
			t.OneRound, t.Rands = true, append(t.Rands[:0], env.NewRand(seed))
			t.Start(game)
			t.Stopped = result.RoundOver
			copy(t.Returns, result.Rewards)
		}
		if err := loop.Play(ctx, tables[:size]); err != nil {
			return nil, err
		}
		for i, t := range tables[:size] {
			a := (first + i) % len(actions)
			rewards[a] = append(rewards[a], t.Returns[mover])
		}
	}
	return rewards, nil
}

// Mean returns the mean of some values, each less its baseline unless that is nil, and
// the standard error of that mean. A single value has an infinite error.
func Mean(values, baseline []float64) (mean, standardError float64) {
	var squares float64
	for i, value := range values { // by Welford's method
		if baseline != nil {
			value -= baseline[i]
		}
		before := mean
		mean += (value - mean) / float64(i+1)
		squares += (value - before) * (value - mean)
	}
	n := float64(len(values))
	if n < 2 {
		return mean, math.Inf(1)
	}
	return mean, math.Sqrt(squares / n / (n - 1))
}
