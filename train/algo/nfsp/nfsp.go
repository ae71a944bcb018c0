// Package nfsp is neural fictitious self-play (arXiv 1603.01121). DQN learns a best response
// to the other players, and a second network learns the average of all those responses, by
// imitating them. That average policy is the run's model. With two players it tends to a
// Nash equilibrium, which is mixed: so the model draws its moves from that policy.
package nfsp

import (
	"errors"
	"fmt"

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
	traits.Scores, traits.Positions = nn.Mixture, traits.Positions+n.Reservoir
	switch settings := n.response.Settings; {
	case n.Eta == 0:
		traits.Fault = errors.New("with an eta of 0 the best response never plays, so there is nothing to average")
	case settings.Explore == 1:
		traits.Fault = errors.New("with an explore of 1 every move of the best response is random, so there is nothing to average")
	case n.Reservoir < settings.Minibatch:
		traits.Fault = fmt.Errorf("a reservoir of %d cannot fill a minibatch of %d", n.Reservoir, settings.Minibatch)
	}
	return traits
}

func (n *nfsp) State() any { return &n.memory }

func (n *nfsp) Policies(t algo.Trainer) []algo.Policy {
	response := n.response.Policies(t)[0]
	response.Share = n.Eta
	return []algo.Policy{averagePolicy: {Network: t.Network(algo.Model), Choose: algo.Sample}, bestResponse: response}
}

func (n *nfsp) Learn(t algo.Trainer) error {
	for _, b := range t.Rollouts() {
		b.GAE(1)
	}
	fresh, m := t.Transitions(), &n.memory
	if err := n.response.LearnFrom(t, &m.Response, fresh); err != nil {
		return err
	}
	for _, transition := range fresh {
		if transition.Policy != bestResponse || transition.Explored {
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
		imitated := len(minibatch)
		for range 1 + imitated/4 { // the value learns from the latest play, since the reservoir's returns are out of date
			transition := fresh[t.Rand().IntN(len(fresh))]
			transition.Policy = averagePolicy
			minibatch = append(minibatch, transition)
		}
		if err := t.Descend(t.Network(algo.Model), minibatch, averageLoss(float64(len(minibatch))/float64(max(imitated, 1)))); err != nil {
			return err
		}
	}
	return nil
}

// averageLoss is the cross-entropy of a move of the best response, and for any other sample the squared
// error of the value. The metrics count only the former, each with a weight that makes up for the rest.
func averageLoss(weight float64) algo.Loss {
	return func(dScores []float32, s *rollout.Sample, scores []float32, value float32, sums *algo.Sums) (loss, dValue float32) {
		if s.Policy != bestResponse {
			clear(dScores)
			return (value - s.Return) * (value - s.Return), 2 * (value - s.Return)
		}
		loss, entropy := algo.CrossEntropy(dScores, scores, s.Index)
		sums.PolicyLoss += weight * float64(loss)
		sums.Entropy += weight * float64(entropy)
		return loss, 0
	}
}
