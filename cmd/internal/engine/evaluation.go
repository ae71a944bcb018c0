package engine

import (
	"context"
	"slices"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/eval"
)

// policyRows is the most positions that a policy gets at once.
const policyRows = 256

// evaluation measures the client's policy. It runs in the background, with
// itself as the agent, and waits whenever it needs the policy's moves.
type evaluation struct {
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

func startEvaluation(ctx context.Context, game env.Game, against agents.Agent, p *positions, options eval.Options) *evaluation {
	e := &evaluation{game: game, positions: p, questions: make(chan question), ended: make(chan struct{})}
	ctx, e.cancel = context.WithCancel(ctx)
	go func() {
		defer close(e.ended)
		e.result, e.err = eval.Run(ctx, game, e, against, options)
	}()
	return e
}

// Act puts the turns to the client.
func (e *evaluation) Act(ctx context.Context, dst []env.Action, turns []agents.Turn) error {
	for some := range slices.Chunk(turns, policyRows) {
		q := question{some, make(chan []env.Action, 1)}
		select {
		case e.questions <- q:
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
func (e *evaluation) next(ctx context.Context) (reply, error) {
	select {
	case q := <-e.questions:
		for i, turn := range q.turns {
			e.positions.put(i, turn.View)
		}
		e.asked = &q
		return reply{Rows: len(q.turns)}, nil
	case <-e.ended:
		if e.err != nil {
			return reply{}, e.err
		}
		return reply{Result: e.result}, nil
	case <-ctx.Done():
		return reply{}, ctx.Err()
	}
}

// answer takes the policy's choices, and goes on.
func (e *evaluation) answer(ctx context.Context) (reply, error) {
	if e.asked == nil {
		return reply{}, usagef("there are no positions to answer")
	}
	answers := make([]env.Action, len(e.asked.turns))
	for i := range answers {
		choice, mask := e.positions.choices[i], row(e.positions.masks, i, e.positions.spec.Actions)
		if !allows(mask, choice) {
			return reply{}, illegal(e.game, "the policy's row", i, mask, choice)
		}
		answers[i] = env.Action(choice)
	}
	e.asked.answers <- answers
	e.asked = nil
	return e.next(ctx)
}

func (e *evaluation) stop() {
	e.cancel()
	<-e.ended
}
