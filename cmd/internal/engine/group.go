package engine

import (
	"context"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/arena"
)

// group is some tables that go through a step together, on one goroutine.
type group struct {
	*vectorEnv
	tables []*table
	games  []*arena.Table // those of the tables
	arena  arena.Arena
}

func (g *group) step(ctx context.Context) error {
	for _, t := range g.tables {
		switch choice := g.actions[t.ID]; {
		case t.Done: // with next-step autoreset, this step only deals
		case !allows(g.mask(t.ID), choice):
			t.forfeit(g.Rounds)
		case !t.Over():
			if err := t.Step(env.Action(choice)); err != nil {
				return err
			}
		}
	}
	if err := g.arena.Play(ctx, g.games); err != nil {
		return err
	}
	for _, t := range g.tables {
		g.pay(t)
		due := t.Done
		t.Done = !due && t.Over()
		if g.done[t.ID] = t.Done; t.Done && g.options.Autoreset && !g.options.NextStep {
			g.encoder.Observe(row(g.finals, t.ID, g.Observation), t.Env.View(t.Player))
			g.finalPlayers[t.ID], due = int64(t.Player), true
		}
		if due {
			g.deal(t, nil)
		}
	}
	return g.playAndShow(ctx)
}

// pay writes the rewards that the client's seats have had since its last step.
func (g *group) pay(t *table) {
	from, to := t.Player, t.Player+1
	if g.selfPlay {
		from, to = 0, g.Players
	}
	for i, total := range t.Returns[from:to] {
		g.rewards[t.ID*(to-from)+i], t.Paid[from+i] = float32(total-t.Paid[from+i]), total
	}
}

// playAndShow makes the moves up to the client's, and writes what it sees there.
func (g *group) playAndShow(ctx context.Context) error {
	if err := g.arena.Play(ctx, g.games); err != nil {
		return err
	}
	for _, t := range g.tables {
		if g.selfPlay && !t.Over() {
			t.Player = t.Env.Player()
		}
		allowed := t.allowed()
		t.Random = allowed[t.Source.IntN(len(allowed))]
		g.show(t)
	}
	return nil
}
