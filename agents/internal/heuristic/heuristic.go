// Package heuristic holds a rule-based player for each game. Each gives every legal
// action a score, by rules whose weights are its parameters, and takes the best.
package heuristic

import (
	"math"

	"github.com/rlcard/rlcard/env"
)

// Player chooses a move from a view of its game. It is safe for concurrent use,
// and points to a struct whose fields are its parameters.
type Player interface {
	Choose(env.View, *env.Rand) env.Action
}

// best returns the action with the highest score, and of several, the first.
func best(legal []env.Action, score func(env.Action) float64) env.Action {
	choice, highest := legal[0], math.Inf(-1)
	for _, action := range legal {
		if s := score(action); s > highest {
			choice, highest = action, s
		}
	}
	return choice
}
