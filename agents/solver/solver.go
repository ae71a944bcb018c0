package solver

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/ruler"
)

// ErrBudget is the error of a call that ran out of Options.Budget.
var ErrBudget = errors.New("the position is too large for the solver's budget")

// Options sets a Solver's limits. The zero value suits any position of one deck.
type Options struct {
	// Memory is the most bytes that remembered positions take: unless set, 4 MiB, or 32 under house rules.
	Memory int
	// Budget, if positive, is how many positions one call of Wins or Winning may
	// examine. Each call then forgets the earlier ones, so whether it gives up
	// depends on its position and these options alone. House rules make the search far
	// wider, so under them a call with no Budget gives up after 100 million positions.
	Budget int
}

// Solver solves positions, and remembers what it can for the next. It is not
// safe for concurrent use: give each goroutine its own.
type Solver struct {
	cache   cache
	options Options
	rules   ruler.HouseRules // of the positions in the cache

	ctx      context.Context // of the call in progress
	err      error           // why that call stopped; every answer since means nothing
	budget   int             // of that call; 0 for none
	examined int             // positions, in that call
	moves    []move          // a stack of the moves that wait at each depth
}

// New returns a Solver that knows nothing yet.
func New(options Options) *Solver {
	return &Solver{options: options}
}

// Wins reports whether the mover wins against the best defence. It fails if the
// position is impossible, the context ends or the budget runs out.
func (s *Solver) Wins(ctx context.Context, p Position) (bool, error) {
	if err := s.begin(ctx, p); err != nil {
		return false, err
	}
	won := s.wins(p)
	return won && s.err == nil, s.err
}

// Winning lists the legal actions that keep the win, in the order of the rules.
// There are none in a lost position. It fails as Wins does.
func (s *Solver) Winning(ctx context.Context, p Position) ([]env.Action, error) {
	if err := s.begin(ctx, p); err != nil {
		return nil, err
	}
	if !s.wins(p) {
		return nil, s.err
	}
	winning := slices.DeleteFunc(slices.Collect(p.legal), func(a env.Action) bool { return s.err != nil || !s.winsBy(p, a) })
	if s.err != nil {
		return nil, s.err
	}
	return winning, nil
}

func (s *Solver) begin(ctx context.Context, p Position) error {
	if err := p.Check(); err != nil {
		return err
	}
	memory, budget := 4<<20, 0
	if p.Rules.Has(searchedRules) {
		memory, budget = houseMemory, houseBudget
	}
	if s.cache.buckets == nil || s.rules != p.Rules {
		s.cache, s.rules = newCache(cmp.Or(max(s.options.Memory, 0), memory)), p.Rules
	} else if s.options.Budget > 0 {
		s.cache.forget()
	}
	s.budget = cmp.Or(max(s.options.Budget, 0), budget)
	s.ctx, s.err, s.examined = ctx, ctx.Err(), 0
	return s.err
}

// wins plays out a trade, or a trick that a third player began, and leaves the rest to the search.
func (s *Solver) wins(p Position) bool {
	if p.Gifts == 0 && !p.orphan {
		n := p.node()
		return s.searchHouse(&n)
	}
	for a := range p.legal {
		if s.winsBy(p, a) || s.err != nil {
			return true
		}
	}
	return false
}

func (s *Solver) winsBy(p Position, a env.Action) bool {
	if _, count := ruler.Cards(a); count == p.Hand.Len() {
		return true
	}
	next, again := p.after(a)
	return s.wins(next) == again
}
