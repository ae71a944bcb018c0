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
	dealt  []*arena.Table // those whose games began in this step
}

func (g *group) step(ctx context.Context) error {
	for _, t := range g.tables {
		switch choice := g.actions[t.ID]; {
		case t.Done: // with next-step autoreset, this step only deals
		case !allows(g.mask(t.ID), choice):
			t.forfeit(g.Rounds)
		case !t.idle:
			if err := t.Step(env.Action(choice)); err != nil {
				return err
			}
		}
	}
	if err := g.arena.Play(ctx, g.games); err != nil {
		return err
	}
	g.dealt = g.dealt[:0]
	for _, t := range g.tables {
		g.pay(t)
		due := t.Done
		t.Steps++
		g.done[t.ID], g.truncated[t.ID] = !due && t.Over(), !due && t.Steps == g.options.MaxSteps
		if t.Done = g.done[t.ID] || g.truncated[t.ID]; t.Done && g.options.Autoreset && !g.options.NextStep {
			g.showFinal(t)
			due = true
		}
		if due {
			g.deal(t, nil)
			g.dealt = append(g.dealt, t.Table)
		}
	}
	return g.playAndShow(ctx, g.dealt)
}

// pay writes the rewards that the client's seats have had since its last step.
func (g *group) pay(t *table) {
	from, to := t.Player, t.Player+1
	if g.selfPlay {
		from, to = 0, g.Players
	}
	rewards, paid := row(g.rewards, t.ID, to-from), t.Paid[from:to]
	for i, total := range t.Returns[from:to] {
		rewards[i], paid[i] = float32(total-paid[i]), total
	}
}

// nextTurn gives the client the mover's view, in self-play, and lists what it may do.
func (g *group) nextTurn(t *table) []env.Action {
	allowed := t.allowed()
	if g.selfPlay && !t.idle {
		t.Player = t.Env.Player()
	}
	return allowed
}

// showFinal writes the last that the client sees of a game, before the same step deals the next.
func (g *group) showFinal(t *table) {
	allowed := g.nextTurn(t)
	if t.idle {
		allowed = nil
	}
	g.finalPlayers[t.ID] = int64(t.Player)
	g.encoder.Observe(row(g.finals, t.ID, g.Observation), t.Env.View(t.Player))
	env.Mask(row(g.finalMasks, t.ID, len(g.Actions)), allowed)
}

// playAndShow takes some new games up to the client's first move, and writes what it sees at every table.
func (g *group) playAndShow(ctx context.Context, dealt []*arena.Table) error {
	if err := g.arena.Play(ctx, dealt); err != nil {
		return err
	}
	for _, t := range g.tables {
		allowed := g.nextTurn(t)
		t.Random = allowed[t.Source.IntN(len(allowed))]
		g.show(t, allowed)
	}
	return nil
}
