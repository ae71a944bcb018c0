// Package dmc is Deep Monte Carlo, the method of DouZero: the network estimates the
// return of each legal action, and is fitted to the returns that then came.
//
// An action's estimate is the value plus its score's lead over the best score.
// The value so learns what all the actions share, and the scores how they differ.
package dmc

import (
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/models"
	"github.com/rlcard/rlcard/train/rollout"
)

// DMC holds the settings of one update.
type DMC struct {
	Discount rollout.Discount
	Explore  float32
}

// Choose takes the best action or, with probability Explore, any action.
func (d DMC) Choose(scores []float32, value float32, rng *env.Rand) rollout.Choice {
	best := models.Best(scores)
	i := best
	if rng.Float64() < float64(d.Explore) {
		i = rng.IntN(len(scores))
	}
	return rollout.Choice{Index: i, Value: value + scores[i] - scores[best]}
}

// Prepare sums each decision's discounted rewards. Where the rollout
// cuts a game off, the last estimate stands in for the rest.
func (d DMC) Prepare(b *rollout.Buffer) { b.Estimate(d.Discount, 1) }

// Loss is the squared error of the chosen action's estimate.
func (DMC) Loss(b *rollout.Buffer, sums *rollout.Losses) models.Loss {
	return func(dScores []float32, row int, scores []float32, value float32) (loss, dValue float32) {
		s, best := &b.Samples[row], models.Best(scores)
		miss := value + scores[s.Index] - scores[best] - s.Return
		clear(dScores)
		dScores[s.Index] += 2 * miss
		dScores[best] -= 2 * miss
		sums.Samples++
		sums.Value += float64(miss * miss)
		return miss * miss, 2 * miss
	}
}
