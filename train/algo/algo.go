// Package algo is how a learner joins a training run. Implement [Algorithm], [Register]
// it, and "rlcard train --algo NAME" gives it the tables, the workers, the optimiser,
// the checkpoints and the learning curve. The built-in learners, in the folders below
// this one, use nothing else.
//
// Each update of a run asks the learner for its Policies, plays a rollout with them,
// and has it Learn. A network gives a score to each legal action, and a value to the
// position. The learner's [Traits] say what the scores mean, and so how its model is played.
package algo

import (
	"fmt"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/fields"
	"github.com/rlcard/rlcard/internal/registry"
	"github.com/rlcard/rlcard/models/nn"
	"github.com/rlcard/rlcard/train/rollout"
)

// Algorithm is a learner. One with state of its own, besides its networks, is also [Stateful].
type Algorithm interface {
	// Policies says how to play the next rollout. It returns as many each time, and changes no state.
	Policies(Trainer) []Policy
	// Learn learns from the rollout that has just been played.
	Learn(Trainer) error
}

// Stateful is a learner that remembers something between updates, such as a replay buffer.
type Stateful interface {
	// State returns a pointer to it. Each checkpoint holds it, encoded with encoding/gob,
	// and a resumed run replaces it whole before it calls anything else.
	State() any
}

// Described is a learner that says what it is. A run assumes nothing of one that does not.
type Described interface {
	Traits() Traits
}

// Traits is what a learner says of itself.
type Traits struct {
	// Reads names the settings that have an effect on it, as their flags do. Any learner may read "minibatch".
	Reads []string
	// Scores is what the scores of its model mean. The zero value is logits.
	Scores nn.Scores
	// Imitates reports that it learns the moves of a teacher or of records, and not from its own rewards.
	Imitates bool
	// Positions is the most that its State holds. A run whose checkpoint could not hold them is refused.
	Positions int
	// Fault, if not nil, is why it cannot learn with its settings. A new run is refused for that.
	Fault error
}

// TraitsOf returns a learner's traits, or false if it is not [Described].
func TraitsOf(learner Algorithm) (Traits, bool) {
	if described, ok := learner.(Described); ok {
		return described.Traits(), true
	}
	return Traits{}, false
}

// Policy is a way to play. Each of the learner's seats follows one for a whole game.
type Policy struct {
	Network *nn.Network // from Trainer.Network
	// Choose picks an action from the network's output, and may overwrite the scores.
	// It is called from many goroutines at once.
	Choose func(scores []float32, value float32, rng *env.Rand) rollout.Choice
	// Share is the chance that a seat follows this policy. The first has whatever the others leave.
	Share float64
}

// Model is the name of the network that a run saves and scores.
const Model = ""

// Trainer is what a run lends to its learner. It calls the functions that it is
// given from many goroutines at once. Only package train implements it, and it may gain methods.
type Trainer interface {
	// Network returns [Model], or else another network, which starts as a copy of the model
	// when it is first asked for. Each has an optimiser of its own, and is in the checkpoint.
	Network(name string) *nn.Network
	// Progress is how far the run's schedules have come, from 0 to 1.
	Progress() float64
	// Rand is the source for Learn. With any other, a run would not repeat.
	Rand() *env.Rand
	// Rollouts has each worker's part of the latest rollout. The next overwrites it.
	Rollouts() []*rollout.Buffer
	// Transitions returns a copy of the latest rollout's decisions, for a learner that keeps them.
	Transitions() []rollout.Transition

	// Fit trains the model on the rollout: after prepare has set the targets of
	// each part, it makes the run's epochs of minibatches.
	Fit(prepare func(*rollout.Buffer), loss Loss) error
	// Descend takes one step of a network's optimiser on the mean loss of a minibatch.
	Descend(network *nn.Network, minibatch []rollout.Transition, loss Loss) error
	// Evaluate runs a network on some positions, and hands use the output for each.
	Evaluate(network *nn.Network, positions []rollout.Position, use func(i int, scores []float32, value float32))
}

// Loss judges a network's output at one sample. It returns the loss and its derivative
// by the value, writes its derivative by each score to dScores, and adds what it measures to sums.
type Loss func(dScores []float32, s *rollout.Sample, scores []float32, value float32, sums *Sums) (loss, dValue float32)

// Sums adds up, over the samples of an update, the figures whose means are in the run's metrics.
type Sums struct {
	PolicyLoss, ValueLoss, Entropy, KL, Clipped float64
}

// Settings are those of the run's that a learner may need. train.Config explains them.
type Settings struct {
	Minibatch, Epochs                                         int
	Lambda, Clip, Entropy, FinalEntropy, ValueWeight, Explore float64
	TeacherWeight                                             float64 // 0 in a run with no teacher
}

// Maker sets up a learner. The arguments are what follows the colon in "name:arguments".
// It is also called just to check them, so it should leave large allocations until Learn.
type Maker func(arguments string, settings Settings) (Algorithm, error)

var makers = registry.Registry[Maker]{Kind: "learner"}

// Register adds a learner to those that [New] knows. It panics if the name is taken.
func Register(name string, maker Maker) { makers.Add(name, maker) }

// Names lists the registered learners.
func Names() []string { return makers.Names() }

// New sets up the learner "name" or "name:arguments".
func New(name string, settings Settings) (Algorithm, error) {
	name, arguments := registry.Split(name)
	maker, err := makers.Lookup(name)
	if err != nil {
		return nil, err
	}
	learner, err := maker(arguments, settings)
	if err != nil {
		return nil, fmt.Errorf("algo %s: %w", name, err)
	}
	return learner, nil
}

// ParseArguments lays arguments such as "replay=100k,reuse=2" over a pointer to a struct
// that holds their defaults. A field's tags can name it and bound it: `json:"reuse" min:"0" max:"10"`.
func ParseArguments(arguments string, parameters any) error {
	return fields.Parse(arguments, parameters)
}
