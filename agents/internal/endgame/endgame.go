// Package endgame is what search and advice know of a game's exact play. A game that has
// no solver still works with both.
package endgame

import (
	"context"

	"github.com/rlcard/rlcard/env"
)

// Solver judges the positions of a game in which nothing is hidden. It is safe for concurrent use.
type Solver interface {
	// Open reports whether nothing is hidden from a player who is to move.
	Open(env.View) bool
	// Settled reports whether a player's reward is fixed, although the round goes on.
	Settled(env.View) bool
	// FirstWin returns the index of the first of some actions that forces a win in an open
	// position. It returns -1 if none does, or the budget runs out.
	FirstWin(ctx context.Context, view env.View, actions []env.Action) int
	// Values returns the reward of perfect play after each legal action of an open
	// position, or nil if the budget runs out.
	Values(ctx context.Context, view env.View) []float64
}

// New returns a game's Solver, which examines up to budget positions for an answer.
func New(game env.Game, budget int) Solver {
	if game.Spec().Table.Game == "ruler" {
		return newRuler(budget)
	}
	return none{}
}

type none struct{ Solver }

func (none) Open(env.View) bool    { return false }
func (none) Settled(env.View) bool { return false }
