// Package nfsp is neural fictitious self-play (arXiv 1603.01121). DQN learns a best response
// to the other players, and a second network learns the average of all those responses, by
// imitating them. That average policy is the run's model. With two players it tends to a
// Nash equilibrium, which is mixed: name the model as "RUN?sample" to play it so.
package nfsp

import (
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/models/nn"
	"github.com/rlcard/rlcard/train/algo"
	"github.com/rlcard/rlcard/train/algo/dqn"
	"github.com/rlcard/rlcard/train/rollout"
)

// parameters are the arguments of "nfsp:KEY=VALUE,…".
type parameters struct {
	dqn.Parameters
	Eta       float64 `min:"0" max:"1"`   // the chance that a seat plays a game by the best response
	Reservoir int     `min:"1" max:"1e7"` // how many of the best response's decisions are kept
}

// The places of the two policies in Policies.
const (
	averagePolicy = iota
	bestResponse
)

type nfsp struct {
	parameters
	response dqn.DQN
	memory   struct {
		Response  dqn.Memory
		Reservoir []rollout.Transition // a uniform sample of all that were offered
		Offered   int
	}
}

// New is NFSP's [algo.Maker].
func New(arguments string, settings algo.Settings) (algo.Algorithm, error) {
	p := parameters{Parameters: dqn.Defaults(), Eta: 0.1, Reservoir: 131_072}
	err := algo.ParseArguments(arguments, &p)
	return &nfsp{parameters: p, response: dqn.DQN{Parameters: p.Parameters, Settings: settings, Network: "response"}}, err
}

func (n *nfsp) Traits() algo.Traits {
	traits := n.response.Traits()
	traits.Scores = nn.Mixture
	return traits
}

func (n *nfsp) State() any { return &n.memory }

func (n *nfsp) Policies(t algo.Trainer) []algo.Policy {
	response := n.response.Policies(t)[0]
	response.Share = n.Eta
	return []algo.Policy{averagePolicy: {Network: t.Network(algo.Model), Choose: sample}, bestResponse: response}
}

func sample(scores []float32, _ float32, rng *env.Rand) rollout.Choice {
	nn.Softmax(scores, scores)
	return rollout.Choice{Index: rng.Pick(scores)}
}

func (n *nfsp) Learn(t algo.Trainer) error {
	fresh, m := t.Transitions(), &n.memory
	if err := n.response.LearnFrom(t, &m.Response, fresh); err != nil {
		return err
	}
	for _, transition := range fresh {
		if transition.Policy != bestResponse {
			continue
		}
		transition.NextPosition = nil
		if m.Offered++; len(m.Reservoir) < n.Reservoir {
			m.Reservoir = append(m.Reservoir, transition)
		} else if i := t.Rand().IntN(m.Offered); i < len(m.Reservoir) {
			m.Reservoir[i] = transition
		}
	}
	for minibatch := range n.response.Minibatches(t, m.Reservoir, len(fresh)) {
		if err := t.Descend(t.Network(algo.Model), minibatch, crossEntropy); err != nil {
			return err
		}
	}
	return nil
}

// crossEntropy is the negative log probability of the action that the best response took.
func crossEntropy(dScores []float32, s *rollout.Sample, scores []float32, _ float32, sums *algo.Sums) (loss, dValue float32) {
	logSum := nn.Softmax(dScores, scores)
	for i, probability := range dScores {
		sums.Entropy -= float64(probability * (scores[i] - logSum))
	}
	dScores[s.Index]--
	loss = logSum - scores[s.Index]
	sums.PolicyLoss += float64(loss)
	return loss, 0
}
