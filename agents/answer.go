package agents

import (
	"context"

	"github.com/rlcard/rlcard/env"
)

// Answer returns an agent's move in one position, which may be forced. Chance follows the
// seed and the position, so that the order in which positions are asked changes no answer.
func Answer(ctx context.Context, agent Agent, view env.View, seed uint64) (env.Action, error) {
	move := []env.Action{view.Legal()[0]}
	if len(view.Legal()) == 1 {
		return move[0], nil
	}
	position, err := view.MarshalJSON()
	if err != nil {
		return 0, err
	}
	rng := env.NewRand(env.Stream(env.Nth(seed, view.Player()), string(position)))
	err = agent.Act(ctx, move, []Turn{{View: view, Rand: &rng}})
	return move[0], err
}
