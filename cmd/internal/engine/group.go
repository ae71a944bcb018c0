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

func (g *group) reset(ctx context.Context) error {
	for _, t := range g.tables {
		t.Dealt = 0
		g.deal(t)
	}
	return g.playAndShow(ctx)
}

func (g *group) step(ctx context.Context) error {
	for _, t := range g.tables {
		if choice := g.actions[t.ID]; !allows(g.mask(t.ID), choice) {
			t.forfeit(g.Rounds)
		} else if !t.Over() {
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
		if g.done[t.ID] = t.Over(); g.done[t.ID] && g.options.Autoreset {
			g.encoder.Observe(row(g.finals, t.ID, g.Observation), t.Env.View(t.player))
			g.deal(t)
		}
	}
	return g.playAndShow(ctx)
}

// pay writes the rewards that the client's seats have had since its last step.
func (g *group) pay(t *table) {
	from, to := t.player, t.player+1
	if g.selfPlay {
		from, to = 0, g.Players
	}
	for i, total := range t.Returns[from:to] {
		g.rewards[t.ID*(to-from)+i], t.paid[from+i] = float32(total-t.paid[from+i]), total
	}
}

// playAndShow makes the moves up to the client's, and writes what it sees there.
func (g *group) playAndShow(ctx context.Context) error {
	if err := g.arena.Play(ctx, g.games); err != nil {
		return err
	}
	for _, t := range g.tables {
		legal := t.Env.Legal()
		if len(legal) == 0 {
			legal = []env.Action{0}
		} else if g.selfPlay {
			t.player = t.Env.Player()
		}
		g.players[t.ID] = int64(t.player)
		g.encoder.Observe(row(g.observations, t.ID, g.Observation), t.Env.View(t.player))
		env.Mask(g.mask(t.ID), legal)
		g.randomActions[t.ID] = int64(legal[t.rng.IntN(len(legal))])
	}
	return nil
}
