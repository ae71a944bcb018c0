// Package dqn is deep Q-learning (Mnih et al. 2015), with a replay buffer and a target network.
// A player's next state is their own next decision, so the other seats are part of the environment.
//
// The estimates are those of [dmc.Q], a duelling network (arXiv 1511.06581), whose value is its highest Q.
package dqn

import (
	"fmt"
	"iter"
	"math"

	"github.com/rlcard/rlcard/models/nn"
	"github.com/rlcard/rlcard/train/algo"
	"github.com/rlcard/rlcard/train/algo/dmc"
	"github.com/rlcard/rlcard/train/rollout"
)

// Parameters are the arguments of "dqn:KEY=VALUE,…".
type Parameters struct {
	Replay int     `min:"1" max:"1e7"`    // transitions that the replay buffer holds
	Reuse  float64 `min:"0.01" max:"100"` // how many are drawn from it for each that is added
	Target int     `min:"1" max:"1e9"`    // steps of descent between copies to the target network
	Anneal float64 `min:"0" max:"1"`      // share of the schedule over which epsilon falls from 1 to the run's Explore
}

// Defaults returns the parameters of plain "dqn".
func Defaults() Parameters { return Parameters{Replay: 65_536, Reuse: 1, Target: 8, Anneal: 0.05} }

// DQN is the learner. Another may use it as a part, as NFSP does.
type DQN struct {
	Parameters
	Settings algo.Settings
	Network  string // the name of the network that it trains

	memory Memory
}

// Memory is what DQN keeps between updates.
type Memory struct {
	Replay []rollout.Transition // a ring
	Added  int
	Steps  int
}

// New is DQN's [algo.Maker].
func New(arguments string, settings algo.Settings) (algo.Algorithm, error) {
	d := &DQN{Parameters: Defaults(), Settings: settings, Network: algo.Model}
	return d, algo.ParseArguments(arguments, &d.Parameters)
}

// Traits describes it.
func (d *DQN) Traits() algo.Traits {
	traits := algo.Traits{Reads: []string{"explore"}, Scores: nn.ActionValues, Positions: 2 * d.Replay}
	if d.Replay < d.Settings.Minibatch {
		traits.Fault = fmt.Errorf("a replay buffer of %d cannot fill a minibatch of %d", d.Replay, d.Settings.Minibatch)
	}
	return traits
}

// State returns its Memory.
func (d *DQN) State() any { return &d.memory }

// Policies returns one, which is epsilon-greedy.
func (d *DQN) Policies(t algo.Trainer) []algo.Policy {
	epsilon := d.Settings.Explore
	if t.Progress() < d.Anneal {
		epsilon += (1 - epsilon) * (1 - t.Progress()/d.Anneal)
	}
	return []algo.Policy{dmc.EpsilonGreedy(t.Network(d.Network), epsilon)}
}

// Learn learns from the whole rollout.
func (d *DQN) Learn(t algo.Trainer) error { return d.LearnFrom(t, &d.memory, t.Transitions()) }

// LearnFrom adds transitions to a memory's replay buffer, and then learns from minibatches that it draws from there.
func (d *DQN) LearnFrom(t algo.Trainer, m *Memory, fresh []rollout.Transition) error {
	for _, transition := range fresh {
		if len(m.Replay) < d.Replay {
			m.Replay = append(m.Replay, transition)
		} else {
			m.Replay[m.Added%len(m.Replay)] = transition
		}
		m.Added++
	}
	online, target := t.Network(d.Network), t.Network("target")
	for minibatch := range d.Minibatches(t, m.Replay, len(fresh)) {
		if m.Steps%d.Target == 0 {
			copy(target.Weights(), online.Weights())
		}
		m.Steps++

		// The target is r + γ·max Q(s', a'), by the target network.
		var next []rollout.Position
		var rows []int
		for i := range minibatch {
			if minibatch[i].Return = minibatch[i].Reward; minibatch[i].Discount != 0 {
				next, rows = append(next, minibatch[i].NextPosition), append(rows, i)
			}
		}
		t.Evaluate(target, next, func(i int, _ []float32, maxQ float32) {
			s := &minibatch[rows[i]]
			s.Return += s.Discount * maxQ
		})
		if err := t.Descend(online, minibatch, dmc.SquaredError); err != nil {
			return err
		}
	}
	return nil
}

// Minibatches draws from a memory, with replacement, Reuse transitions for each of an update's decisions.
func (d *DQN) Minibatches(t algo.Trainer, memory []rollout.Transition, decisions int) iter.Seq[[]rollout.Transition] {
	return func(yield func([]rollout.Transition) bool) {
		minibatch := make([]rollout.Transition, min(d.Settings.Minibatch, len(memory)))
		for range max(int(math.Round(d.Reuse*float64(decisions)/float64(d.Settings.Minibatch))), 1) {
			for i := range minibatch {
				minibatch[i] = memory[t.Rand().IntN(len(memory))]
			}
			if !yield(minibatch) {
				return
			}
		}
	}
}
