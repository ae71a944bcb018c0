package engine

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
)

// policy is an agent that lives in the client. It replies to the request in
// hand with rows of positions, and takes the next request for their answer.
type policy struct {
	client    *client
	positions *positions
	oneAtOnce sync.Mutex
}

var errBrokenOff = errors.New("the client did not answer")

func (p *policy) Act(ctx context.Context, dst []env.Action, turns []agents.Turn) error {
	p.oneAtOnce.Lock()
	defer p.oneAtOnce.Unlock()
	for some := range slices.Chunk(turns, len(p.positions.choices)) {
		for i, turn := range some {
			p.positions.put(i, turn.View, turn.View.Legal())
		}
		if err := p.ask(ctx, dst[:len(some)]); err != nil {
			return err
		}
		dst = dst[len(some):]
	}
	return nil
}

// ask gets a legal choice for each of the first rows. The client may try again after an illegal one.
func (p *policy) ask(ctx context.Context, dst []env.Action) error {
	question := reply{Rows: len(dst)}
	for p.client.next == nil && ctx.Err() == nil {
		if r := p.client.exchange(ctx, question); r == nil || r.Op != "answer" {
			p.client.next = r
			break
		}
		err := p.positions.take(dst)
		if err == nil {
			return nil
		}
		question = failure(err)
	}
	return errBrokenOff
}
