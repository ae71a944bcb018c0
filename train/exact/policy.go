package exact

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
)

// ErrRandom is the error for an agent whose moves cannot be weighed.
var ErrRandom = errors.New("the agent plays at random, and does not give its probabilities")

// branch is a move, and how likely it is to be made.
type branch struct {
	action      env.Action
	probability float64
}

// branches returns the moves that the agent may make in each view. An agent that leaves its
// random source alone is taken at its word, whatever probabilities it could give.
func branches(ctx context.Context, agent agents.Agent, views []env.View) ([][]branch, error) {
	var source env.Rand
	turns, actions := make([]agents.Turn, len(views)), make([]env.Action, len(views))
	sources := make([]env.Rand, len(views))
	for i, view := range views {
		turns[i] = agents.Turn{View: view, Rand: &sources[i]}
	}
	if err := agent.Act(ctx, actions, turns); err != nil {
		return nil, err
	}
	all := make([][]branch, len(views))
	var drawn []env.View
	for i, view := range views {
		if sources[i] == source {
			all[i] = []branch{{actions[i], 1}}
		} else {
			drawn = append(drawn, view)
		}
	}
	if len(drawn) == 0 {
		return all, nil
	}
	policy, ok := agent.(agents.Policy)
	if !ok {
		return nil, ErrRandom
	}
	probabilities, err := policy.Probabilities(ctx, drawn)
	if err != nil {
		return nil, err
	}
	for i, view := range views {
		if all[i] != nil {
			continue
		}
		for j, p := range probabilities[0] {
			if p > 0 {
				all[i] = append(all[i], branch{view.Legal()[j], float64(p)})
			}
		}
		if probabilities = probabilities[1:]; all[i] == nil {
			return nil, fmt.Errorf("the agent gives no action any probability in this view:\n%v", view)
		}
	}
	return all, nil
}

// estimatePositions sizes the search by Knuth's method: it follows random paths, and supposes
// that the branches not taken are like those taken. On the way it asks each question twice,
// which shows up a bot that has a random source of its own.
func estimatePositions(ctx context.Context, game env.Game, agent agents.Agent, deals []deal) (float64, error) {
	const paths = 1000
	e, rng, players, total := game.New(), env.NewRand(0), game.Spec().Players, 0.0
	for path := range paths {
		deals[rng.IntN(len(deals))].start(e)
		for width := 1.0; e.Player() != env.Nobody; total += width {
			moves := e.Legal()
			if len(moves) > 1 && e.Player() != path%players {
				view := e.View(e.Player())
				twice, err := branches(ctx, agent, []env.View{view, view})
				if err != nil {
					return 0, err
				}
				if !slices.Equal(twice[0], twice[1]) {
					return 0, ErrRandom
				}
				moves = nil
				for _, b := range twice[0] {
					moves = append(moves, b.action)
				}
			}
			width *= float64(len(moves))
			if _, err := e.Step(moves[rng.IntN(len(moves))]); err != nil {
				return 0, fmt.Errorf("the agent chose an %w", err)
			}
		}
	}
	return total / paths * float64(players*len(deals)), nil
}

// Uniform is agents.Random with its probabilities, so that it can be responded to.
func Uniform() agents.Policy { return uniform{agents.Random()} }

type uniform struct{ agents.Agent }

func (uniform) Probabilities(_ context.Context, views []env.View) ([][]float32, error) {
	all := make([][]float32, len(views))
	for i, view := range views {
		n := len(view.Legal())
		all[i] = slices.Repeat([]float32{1 / float32(n)}, n)
	}
	return all, nil
}
