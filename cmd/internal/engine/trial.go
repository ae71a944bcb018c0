package engine

import (
	"context"
	"slices"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/eval"
)

// trialRows is the most positions that a policy gets at once.
const trialRows = 256

// trial is an evaluation of the client's policy. It runs in the background, with
// itself as the agent, and waits whenever it needs the policy's moves.
type trial struct {
	game      env.Game
	positions *positions
	questions chan question
	asked     *question // the one that the client has

	cancel context.CancelFunc
	ended  chan struct{}
	result eval.Result
	err    error
}

type question struct {
	turns   []agents.Turn
	answers chan []env.Action
}

func startTrial(ctx context.Context, game env.Game, against agents.Agent, p *positions, options eval.Options) *trial {
	t := &trial{game: game, positions: p, questions: make(chan question), ended: make(chan struct{})}
	ctx, t.cancel = context.WithCancel(ctx)
	go func() {
		defer close(t.ended)
		t.result, t.err = eval.Run(ctx, game, t, against, options)
	}()
	return t
}

// Act puts the turns to the client.
func (t *trial) Act(ctx context.Context, dst []env.Action, turns []agents.Turn) error {
	for some := range slices.Chunk(turns, trialRows) {
		q := question{some, make(chan []env.Action, 1)}
		select {
		case t.questions <- q:
		case <-ctx.Done():
			return ctx.Err()
		}
		select {
		case answers := <-q.answers:
			dst = dst[copy(dst, answers):]
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// next waits for more positions, or for the result.
func (t *trial) next(ctx context.Context) (reply, error) {
	select {
	case q := <-t.questions:
		for i, turn := range q.turns {
			t.positions.put(i, turn.View)
		}
		t.asked = &q
		return reply{Rows: len(q.turns)}, nil
	case <-t.ended:
		if t.err != nil {
			return reply{}, t.err
		}
		return reply{Result: t.result}, nil
	case <-ctx.Done():
		return reply{}, ctx.Err()
	}
}

// answer takes the policy's choices, and goes on.
func (t *trial) answer(ctx context.Context) (reply, error) {
	if t.asked == nil {
		return reply{}, usagef("there are no positions to answer")
	}
	answers := make([]env.Action, len(t.asked.turns))
	for i := range answers {
		choice, mask := t.positions.choices[i], row(t.positions.masks, i, t.positions.spec.Actions)
		if !allows(mask, choice) {
			return reply{}, illegal(t.game, "the policy's row", i, mask, choice)
		}
		answers[i] = env.Action(choice)
	}
	t.asked.answers <- answers
	t.asked = nil
	return t.next(ctx)
}

func (t *trial) stop() {
	t.cancel()
	<-t.ended
}
