package agents

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/rlcard/rlcard/agents/solver"
	"github.com/rlcard/rlcard/env"
)

// perfect plays each round of two-player Ruler without a mistake.
type perfect struct{ solvers sync.Pool }

func newPerfect(arguments string, game env.Game, options Options) (Agent, error) {
	if err := options.ParseArguments(arguments, &struct{}{}); err != nil {
		return nil, err
	}
	if _, err := solver.OpeningOf(game); err != nil {
		return nil, badName("%w: use --game ruler --players 2, or the agent search", err)
	}
	return &perfect{sync.Pool{New: func() any { return solver.New(solver.Options{}) }}}, nil
}

func (p *perfect) Act(ctx context.Context, dst []env.Action, turns []Turn) (err error) {
	s := p.solvers.Get().(*solver.Solver)
	defer p.solvers.Put(s)
	for i, turn := range turns {
		position, ok := solver.PositionOf(turn.View)
		if !ok {
			return errors.New("the solver cannot play where cards are hidden")
		}
		if dst[i], err = s.Best(ctx, position); errors.Is(err, solver.ErrBudget) {
			return fmt.Errorf("%w: under these house rules, use fewer --ranks, or the agent search", err)
		} else if err != nil {
			return err
		}
	}
	return nil
}
