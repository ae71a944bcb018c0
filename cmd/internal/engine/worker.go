package engine

import (
	"context"
	"slices"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
)

// worker plays one goroutine's share of a room's tables.
type worker struct {
	*room
	share []*table

	dealt, waiting []*table
	turns          []agents.Turn
	answers        []env.Action
}

func (w *worker) reset(ctx context.Context, group []*table) error {
	for _, t := range group {
		t.games = 0
		t.deal(w.seed, w.options.Seat)
	}
	if err := w.playOn(ctx, group); err != nil {
		return err
	}
	w.show(group)
	return nil
}

func (w *worker) step(ctx context.Context, group []*table) error {
	for _, t := range group {
		if choice := w.actions[t.index]; !allows(w.mask(t.index), choice) {
			t.forfeit(w.spec.Rounds)
		} else if !t.over() {
			if err := t.move(env.Action(choice)); err != nil {
				return err
			}
		}
	}
	if err := w.playOn(ctx, group); err != nil {
		return err
	}
	w.dealt = w.dealt[:0]
	for _, t := range group {
		w.pay(t)
		w.done[t.index] = t.over()
		if w.done[t.index] && w.options.Autoreset {
			t.Observe(row(w.finals, t.index, w.spec.Observation), t.player)
			t.deal(w.seed, w.options.Seat)
			w.dealt = append(w.dealt, t)
		}
	}
	if err := w.playOn(ctx, w.dealt); err != nil {
		return err
	}
	w.show(group)
	return nil
}

// playOn makes the moves that are not the client's, and asks the opponent for its own in batches.
func (w *worker) playOn(ctx context.Context, tables []*table) error {
	for {
		w.waiting, w.turns = w.waiting[:0], w.turns[:0] // filters tables in place, after the first pass
		for _, t := range tables {
			opponent, err := w.advance(t)
			if err != nil {
				return err
			}
			if opponent != env.Nobody {
				w.waiting, w.turns = append(w.waiting, t), append(w.turns, agents.Turn{View: t.View(opponent), Rand: &t.rands[opponent]})
			}
		}
		if tables = w.waiting; len(tables) == 0 {
			return nil
		}
		w.answers = slices.Grow(w.answers[:0], len(tables))[:len(tables)]
		if err := w.against.Act(ctx, w.answers, w.turns); err != nil {
			return err
		}
		for i, t := range tables {
			if err := t.move(w.answers[i]); err != nil {
				return err
			}
		}
	}
}

// advance makes forced moves up to the next decision, and returns the opponent whose it is, if any.
func (w *worker) advance(t *table) (opponent int, err error) {
	for mover := t.Player(); mover != env.Nobody && !t.forfeited; mover = t.Player() {
		clients := w.against == nil || mover == t.player
		if clients {
			t.player = mover
			if !w.options.SkipForced {
				break
			}
		}
		legal := t.Legal()
		if len(legal) > 1 && clients {
			break
		} else if len(legal) > 1 {
			return mover, nil
		}
		if err := t.move(legal[0]); err != nil {
			return env.Nobody, err
		}
	}
	return env.Nobody, nil
}

func (w *worker) pay(t *table) {
	owed := t.owed
	if w.against != nil {
		owed = owed[t.player:][:1]
	}
	for i, reward := range owed {
		w.rewards[t.index*len(owed)+i], owed[i] = float32(reward), 0
	}
}

func (w *worker) show(group []*table) {
	for _, t := range group {
		w.players[t.index] = int64(t.player)
		t.Observe(row(w.observations, t.index, w.spec.Observation), t.player)
		legal := t.Legal()
		if len(legal) == 0 {
			legal = []env.Action{0}
		}
		env.Mask(w.mask(t.index), legal)
		w.randomActions[t.index] = int64(legal[t.rng.IntN(len(legal))])
	}
}
