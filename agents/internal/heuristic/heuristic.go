// Package heuristic holds a rule-based player for each game. Each gives every legal
// action a score, by rules whose weights are its parameters, and takes the best.
package heuristic

import (
	"math"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/ruler"
)

// Player chooses a move from a view of its game. It is safe for concurrent use,
// and points to a struct whose fields are its parameters.
type Player interface {
	Choose(env.View, *env.Rand) env.Action
}

// New returns a game's player with its default parameters, or nil if the game has none.
func New(game env.Game) Player {
	switch game.Spec().Table.Game {
	case "ruler":
		return newRuler()
	case "ladder":
		return newLadder()
	}
	return nil
}

// NewExpert is New for a game's best player. Ladder has none better than its heuristic.
func NewExpert(game env.Game) Player {
	if view, ok := game.New().View(0).(*ruler.View); ok {
		return newExpert(view.Has(ruler.SameSize), game.Spec().Table.Options.Int("decks"))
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
