package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/arena"
)

// policy is an agent that lives in the client. It replies to the request in
// hand with rows of positions, and takes the next request for their answer.
type policy struct {
	*session
	rows     int // the most that it is asked at once
	opponent bool
	tables   []*arena.Table // those of the turns in hand, if they are the client's
}

var errBrokenOff = errors.New("the client did not answer")

func (p *policy) Act(ctx context.Context, dst []env.Action, turns []agents.Turn) error {
	p.client.asking.Lock()
	defer p.client.asking.Unlock()
	if ctx.Err() != nil { // the session may be closed
		return ctx.Err()
	}
	if err := p.needPositions(p.rows); err != nil {
		return err
	}
	for i, t := range p.tables {
		p.positions.tables[i] = int64(t.ID)
	}
	for some := range slices.Chunk(turns, p.rows) {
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

// namingTables has the policy's player tell the client at which table each row is.
func (p *policy) namingTables(player arena.Player) arena.Player {
	return arena.Player{Decide: func(ctx context.Context, dst []env.Action, tables []*arena.Table) error {
		p.tables = tables
		return player.Decide(ctx, dst, tables)
	}}
}

// ask gets a legal choice for each of the first rows. The client may try again after an illegal one.
func (p *policy) ask(ctx context.Context, dst []env.Action) error {
	question := reply{Rows: len(dst), Opponent: p.opponent}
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
