package main

import (
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/models/nn"
	"github.com/rlcard/rlcard/train/algo"
	"github.com/rlcard/rlcard/train/rollout"
)

// reinforce makes each action likelier in proportion to the return that followed it.
type reinforce struct{}

func newReinforce(string, algo.Settings) (algo.Algorithm, error) { return reinforce{}, nil }

// Policies has every seat draw its action from the softmax of the model's scores.
func (reinforce) Policies(t algo.Trainer) []algo.Policy {
	choose := func(scores []float32, _ float32, rng *env.Rand) rollout.Choice {
		nn.Softmax(scores, scores)
		return rollout.Choice{Index: rng.Pick(scores)}
	}
	return []algo.Policy{{Network: t.Network(algo.Model), Choose: choose}}
}

// Learn sums each decision's rewards into its return, and descends the loss.
func (reinforce) Learn(t algo.Trainer) error {
	return t.Fit(func(b *rollout.Buffer) { b.GAE(1) }, loss)
}

// loss is minus the return times the log probability of the chosen action.
func loss(dScores []float32, s *rollout.Sample, scores []float32, _ float32, _ *algo.Sums) (loss, dValue float32) {
	logSum := nn.Softmax(dScores, scores)
	for i := range dScores {
		dScores[i] *= s.Return
	}
	dScores[s.Index] -= s.Return
	return -s.Return * (scores[s.Index] - logSum), 0
}
