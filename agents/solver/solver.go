// Package solver plays Ruler perfectly once two players alone hold cards, when
// nothing is hidden. To win is to go out before the other player.
//
// A [Solver] answers for a [Position], which is written out or taken from a
// player's view with [PositionOf]. docs/ruler.md explains the method.
package solver

import (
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
	// Memory is the most bytes that remembered positions take: 4 MiB unless set.
	Memory int
	// Budget, if positive, is how many positions one call of Wins or Winning may
	// examine. Each call then forgets the earlier ones, so whether it gives up
	// depends on its position and these options alone.
	Budget int
}

// Solver solves positions, and remembers what it can for the next. It is not
// safe for concurrent use: give each goroutine its own.
type Solver struct {
	cache  cache
	budget int

	ctx      context.Context // of the call in progress
	err      error           // why that call stopped; every answer since means nothing
	examined int             // positions, in that call
	moves    []move          // a stack of the moves that wait at each depth
}

// New returns a Solver that knows nothing yet.
func New(options Options) *Solver {
	if options.Memory <= 0 {
		options.Memory = 4 << 20
	}
	return &Solver{cache: newCache(options.Memory), budget: options.Budget}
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
	if s.budget > 0 {
		s.cache.forget()
	}
	s.ctx, s.err, s.examined = ctx, ctx.Err(), 0
	return s.err
}

// wins plays out a trade, or a trick that a third player began, and leaves the rest to the search.
func (s *Solver) wins(p Position) bool {
	if p.Gifts == 0 && !p.orphan {
		mover, other := newHand(p.Hand), newHand(p.Other)
		return s.solve(&mover, &other, p.Top)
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
