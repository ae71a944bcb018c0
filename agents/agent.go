package agents

import (
	"context"
	"io"

	"github.com/rlcard/rlcard/env"
)

// Turn is a request for a move. Forced moves are never requested.
type Turn struct {
	View env.View  // valid until the call returns
	Rand *env.Rand // this seat's own source: using any other makes results unrepeatable
}

// Agent chooses moves. It is called from many goroutines at once, with turns from
// many games, and its choice must not depend on how they were batched.
// An agent that holds resources is also an io.Closer, and may be closed twice: see [Close].
type Agent interface {
	// Act writes a legal action to dst for each turn. An error stops the play.
	Act(ctx context.Context, dst []env.Action, turns []Turn) error
}

// TurnError is an error of Act that says which turn of the batch failed, so that
// an evaluation can name the game.
type TurnError struct {
	Turn Turn
	Err  error
}

func (e TurnError) Error() string { return e.Err.Error() }
func (e TurnError) Unwrap() error { return e.Err }

// Policy is an agent that can say how much it favours each action.
type Policy interface {
	Agent
	// Probabilities returns a probability for each legal action of each view.
	Probabilities(ctx context.Context, views []env.View) ([][]float32, error)
}

// Func is an agent that decides one move at a time, and cannot fail.
type Func func(view env.View, rng *env.Rand) env.Action

// Act calls the function for each turn.
func (f Func) Act(_ context.Context, dst []env.Action, turns []Turn) error {
	for i, turn := range turns {
		dst[i] = f(turn.View, turn.Rand)
	}
	return nil
}

// Close releases whatever the agents hold, and returns the first error.
func Close(all ...Agent) (first error) {
	for _, agent := range all {
		if closer, ok := agent.(io.Closer); ok {
			if err := closer.Close(); first == nil {
				first = err
			}
		}
	}
	return first
}

// Random returns the baseline that takes any legal action, all equally likely.
func Random() Agent {
	return Func(func(view env.View, rng *env.Rand) env.Action {
		legal := view.Legal()
		return legal[rng.IntN(len(legal))]
	})
}

// Greedy returns the baseline that each game defines.
func Greedy() Agent {
	return Func(func(view env.View, _ *env.Rand) env.Action { return view.Greedy() })
}
