package endgame

import (
	"context"
	"slices"
	"sync"

	"github.com/rlcard/rlcard/agents/solver"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/ruler"
)

// rulerSolver takes over when two players alone hold cards.
type rulerSolver struct {
	budget  int
	solvers sync.Pool // small ones, for the many questions of a search
}

func newRuler(budget int) Solver {
	return &rulerSolver{budget, sync.Pool{New: func() any { return solver.New(solver.Options{Memory: 1 << 20, Budget: budget}) }}}
}

func (*rulerSolver) Open(view env.View) bool {
	_, open := solver.PositionOf(view)
	return open
}

func (*rulerSolver) Settled(view env.View) bool {
	return view.(*ruler.View).CardsLeft(view.Player()) == 0
}

func (r *rulerSolver) FirstWin(ctx context.Context, view env.View, actions []env.Action) int {
	s := r.solvers.Get().(*solver.Solver)
	defer r.solvers.Put(s)
	position, _ := solver.PositionOf(view)
	first, err := s.First(ctx, position, actions)
	if err != nil {
		return -1
	}
	return first
}

func (r *rulerSolver) Values(ctx context.Context, view env.View) (values []float64) {
	position, _ := solver.PositionOf(view)
	winning, err := solver.New(solver.Options{Budget: r.budget}).Winning(ctx, position)
	if err != nil {
		return nil
	}
	v := view.(*ruler.View)
	for _, action := range v.Legal() {
		place := v.Players() - 1
		if slices.Contains(winning, action) {
			place--
		}
		values = append(values, v.Points(place))
	}
	return values
}
