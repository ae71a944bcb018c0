package engine

import (
	"context"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/arena"
)

// worker plays one goroutine's share of the tables.
type worker struct {
	*vectorEnv
	share   []*table
	arena   arena.Arena
	playing []*arena.Table // those that may have moves which are not the client's
}

func (w *worker) reset(ctx context.Context, group []*table) error {
	w.playing = w.playing[:0]
	for _, t := range group {
		t.Dealt = 0
		w.deal(t)
		w.playing = append(w.playing, t.Table)
	}
	return w.playAndShow(ctx, group)
}

func (w *worker) step(ctx context.Context, group []*table) error {
	w.playing = w.playing[:0]
	for _, t := range group {
		if choice := w.actions[t.ID]; !allows(w.mask(t.ID), choice) {
			t.forfeit(w.Rounds)
		} else if !t.Over() {
			if err := t.Step(env.Action(choice)); err != nil {
				return err
			}
			w.playing = append(w.playing, t.Table)
		}
	}
	if err := w.arena.Play(ctx, w.playing); err != nil {
		return err
	}
	w.playing = w.playing[:0]
	for _, t := range group {
		w.pay(t)
		if w.done[t.ID] = t.Over(); w.done[t.ID] && w.options.Autoreset {
			w.encoder.Observe(row(w.finals, t.ID, w.Observation), t.Env.View(t.player))
			w.deal(t)
			w.playing = append(w.playing, t.Table)
		}
	}
	return w.playAndShow(ctx, group)
}

// pay writes the rewards that the client's seats have had since its last step.
func (w *worker) pay(t *table) {
	from, to := t.player, t.player+1
	if w.selfPlay {
		from, to = 0, w.Players
	}
	for i, total := range t.Returns[from:to] {
		w.rewards[t.ID*(to-from)+i], t.paid[from+i] = float32(total-t.paid[from+i]), total
	}
}

// playAndShow makes the moves up to the client's, and writes what it sees there.
func (w *worker) playAndShow(ctx context.Context, group []*table) error {
	if err := w.arena.Play(ctx, w.playing); err != nil {
		return err
	}
	for _, t := range group {
		legal := t.Env.Legal()
		if len(legal) == 0 {
			legal = []env.Action{0}
		} else if w.selfPlay {
			t.player = t.Env.Player()
		}
		w.players[t.ID] = int64(t.player)
		w.encoder.Observe(row(w.observations, t.ID, w.Observation), t.Env.View(t.player))
		env.Mask(w.mask(t.ID), legal)
		w.randomActions[t.ID] = int64(legal[t.rng.IntN(len(legal))])
	}
	return nil
}
