package search

import (
	"context"
	"errors"

	"github.com/rlcard/rlcard/agents/solver"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/ruler"
)

// positionsPerPlayout is how many positions the solver examines in about the time of a playout.
const positionsPerPlayout = 512

// solve reports whether nothing is hidden from a view. If so, it returns the first
// of the ranked actions that forces a win, unless none does or the budget runs out.
func (s *Search) solve(ctx context.Context, view env.View, ranked []candidate) (win *candidate, open bool, err error) {
	position, open := solver.PositionOf(view)
	if !open {
		return nil, false, nil
	}
	exact, ok := s.solvers.Get().(*solver.Solver)
	if !ok {
		exact = solver.New(solver.Options{Memory: 1 << 20, Budget: positionsPerPlayout * s.limits.Playouts})
	}
	defer s.solvers.Put(exact)
	first, err := exact.First(ctx, position, actionsOf(view, ranked))
	switch {
	case errors.Is(err, solver.ErrBudget):
		return nil, true, nil
	case first < 0:
		return nil, true, err
	}
	return &candidate{index: ranked[first].index}, true, nil
}

// finished reports whether a player's reward is settled before the round ends.
func finished(view env.View) bool {
	v, ok := view.(*ruler.View)
	return ok && v.CardsLeft(v.Player()) == 0
}
