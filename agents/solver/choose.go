package solver

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/ruler"
)

// First returns the index of the first of some legal actions that keeps the win,
// or -1 if none does. It is quicker than Winning, and fails as Wins does.
func (s *Solver) First(ctx context.Context, p Position, actions []env.Action) (int, error) {
	if err := s.begin(ctx, p); err != nil {
		return -1, err
	}
	legal := slices.Collect(p.legal)
	for _, a := range actions {
		if !slices.Contains(legal, a) {
			return -1, fmt.Errorf("%w #%d", env.ErrIllegal, a)
		}
	}
	first := -1
	if s.wins(p) {
		first = slices.IndexFunc(actions, func(a env.Action) bool { return s.err != nil || s.winsBy(p, a) })
	}
	if s.err != nil {
		return -1, s.err
	}
	return first, nil
}

// Best returns an action that keeps the win or, in a lost position, the one that
// leaves the opponent the least margin. It fails as Wins does.
func (s *Solver) Best(ctx context.Context, p Position) (env.Action, error) {
	if err := p.Check(); err != nil {
		return 0, err
	}
	actions := slices.SortedStableFunc(p.legal, func(a, b env.Action) int { return cmp.Compare(p.risk(a), p.risk(b)) })
	first, err := s.First(ctx, p, actions)
	return actions[max(first, 0)], err
}

// risk is greater the likelier an action is to lose. Among equals, shedding a set is safer.
func (p Position) risk(a env.Action) int {
	rank, count := ruler.Cards(a)
	if count == p.Hand.Len() {
		return math.MinInt
	}
	next, again := p.after(a)
	n := next.node()
	risk := 2 * boundsOf(&n.mover, &n.other, n.top).margin()
	if again {
		risk = -risk
	}
	if a == ruler.Pass || int(p.Hand[rank]) > max(count, 1) {
		risk++
	}
	return risk
}
