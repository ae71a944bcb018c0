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

// New returns a game's player with its default parameters, or nil if the game has none.
func New(game string) Player {
	switch game {
	case "ruler":
		return newRuler()
	case "ladder":
		return newLadder()
	}
	return nil
}

// NewExpert is New for a game's best player. Ladder has none better than its heuristic.
func NewExpert(game string) Player {
	if game == "ruler" {
		return newExpert()
	}
	return New(game)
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
