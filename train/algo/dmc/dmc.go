// Package dmc is Deep Monte Carlo, the method of DouZero (arXiv 2106.06135): the network
// estimates the return of each legal action, and is fitted to the returns that then came.
package dmc

import (
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/models/nn"
	"github.com/rlcard/rlcard/train/algo"
	"github.com/rlcard/rlcard/train/rollout"
)

type dmc struct{ explore float64 }

// New is DMC's [algo.Maker]. It takes no arguments, since its settings are the run's.
func New(arguments string, settings algo.Settings) (algo.Algorithm, error) {
	return dmc{settings.Explore}, algo.ParseArguments(arguments, &struct{}{})
}

func (dmc) Traits() algo.Traits {
	return algo.Traits{Reads: []string{"epochs", "explore"}, Scores: nn.ActionValues}
}

func (d dmc) Policies(t algo.Trainer) []algo.Policy {
	return []algo.Policy{EpsilonGreedy(t.Network(algo.Model), d.explore)}
}

// Learn fits each decision's discounted rewards. Where the rollout
// cuts a game off, the last estimate stands in for the rest.
func (dmc) Learn(t algo.Trainer) error {
	return t.Fit(func(b *rollout.Buffer) { b.GAE(1) }, SquaredError)
}

// Q is the estimate of an action's return: the value, less the action's gap to the best
// score. The value so learns what all the actions share, and the scores how they differ.
func Q(scores []float32, value float32, action int) float32 {
	return value + scores[action] - scores[nn.Best(scores)]
}

// EpsilonGreedy takes the action with the highest Q or, with probability epsilon, any action.
func EpsilonGreedy(network *nn.Network, epsilon float64) algo.Policy {
	return algo.Policy{Network: network, Choose: func(scores []float32, value float32, rng *env.Rand) rollout.Choice {
		i, explored := nn.Best(scores), rng.Float64() < epsilon
		if explored {
			i = rng.IntN(len(scores))
		}
		return rollout.Choice{Index: i, Value: Q(scores, value, i), Explored: explored}
	}}
}

// SquaredError is the [algo.Loss] between the chosen action's Q and the sample's Return.
func SquaredError(dScores []float32, s *rollout.Sample, scores []float32, value float32, sums *algo.Sums) (loss, dValue float32) {
	valueError := Q(scores, value, s.Index) - s.Return
	clear(dScores)
	dScores[s.Index] += 2 * valueError
	dScores[nn.Best(scores)] -= 2 * valueError
	sums.ValueLoss += float64(valueError * valueError)
	return valueError * valueError, 2 * valueError
}
