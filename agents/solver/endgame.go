package solver

import (
	"context"
	"slices"
	"sync"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/ruler"
)

// Endgame takes over a larger table when two players alone hold cards. It is
// an agents.Endgame, and safe for concurrent use.
type Endgame struct {
	budget  int
	solvers sync.Pool // small ones, for the many questions of a search
}

// NewEndgame returns an Endgame that examines up to budget positions for an answer.
func NewEndgame(budget int) *Endgame {
	return &Endgame{budget, sync.Pool{New: func() any { return New(Options{Memory: 1 << 20, Budget: budget}) }}}
}

// Open reports whether the player is to move, and has one opponent left.
func (*Endgame) Open(view env.View) bool {
	_, open := PositionOf(view)
	return open
}

// Settled reports whether the player is out of cards.
func (*Endgame) Settled(view env.View) bool {
	return view.(*ruler.View).CardsLeft(view.Player()) == 0
}

// FirstWin is [Solver.First] for an open position, or -1 if the budget runs out.
func (e *Endgame) FirstWin(ctx context.Context, view env.View, actions []env.Action) int {
	s := e.solvers.Get().(*Solver)
	defer e.solvers.Put(s)
	position, _ := PositionOf(view)
	first, err := s.First(ctx, position, actions)
	if err != nil {
		return -1
	}
	return first
}

// Values returns the points of each legal action in an open position, or nil if the budget runs out.
func (e *Endgame) Values(ctx context.Context, view env.View) (values []float64) {
	position, _ := PositionOf(view)
	winning, err := New(Options{Budget: e.budget}).Winning(ctx, position)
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
