package engine

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
)

const (
	maxTables = 1 << 16
	// groupSize tables go through a step together: few enough to stay in the cache,
	// and enough to make a batch for a network.
	groupSize = 128
	// selfPlayShare is the fewest tables without opponents that repay the waking of a thread.
	selfPlayShare = 512
)

// room is the tables at which the client plays: every seat or, against an agent, one.
//
// Each game takes at least one step. One that ends before the client has anything
// to do is shown as it ended, with action 0 alone allowed, so that its reward is not lost.
type room struct {
	memory
	game    env.Game
	spec    env.Spec
	against agents.Agent // or nil
	options request

	tables  []*table
	workers []*worker
	seed    uint64
	state   roomState

	actions, players     []int64
	randomActions        []int64 // drawn here, where it costs a tenth of what it would in NumPy
	observations, finals []float32
	masks, done          []bool
	rewards              []float32 // for each seat that the client plays
}

type roomState int

const (
	undealt roomState = iota // or left in the middle of a step by an agent's failure
	playing
	ended
)

func newRoom(game env.Game, against agents.Agent, options *request) (*room, error) {
	spec, n := game.Spec(), options.Tables
	switch seat := options.Seat; {
	case n < 1 || n > maxTables:
		return nil, usagef("there can be 1 to %d tables, not %d", maxTables, n)
	case n > 1 && !options.Autoreset:
		return nil, usagef("several tables need autoreset")
	case seat != nil && against == nil:
		return nil, usagef("a seat needs an agent to play against")
	case seat != nil && (*seat < 0 || *seat >= spec.Players):
		return nil, usagef("seat must be from 0 to %d, not %d", spec.Players-1, *seat)
	}
	r := &room{game: game, spec: spec, against: against, options: *options}
	for i := range n {
		r.tables = append(r.tables, &table{
			Env: game.New(), index: i,
			rands: make([]env.Rand, spec.Players), owed: make([]float64, spec.Players), returns: make([]float64, spec.Players),
		})
	}
	workers, rewards := options.Workers, []int{n}
	if against == nil {
		workers, rewards = min(workers, max(n/selfPlayShare, 1)), []int{n, spec.Players}
	}
	for share := range slices.Chunk(r.tables, (n+workers-1)/workers) {
		r.workers = append(r.workers, &worker{room: r, share: share})
	}
	declare(&r.memory, &r.actions, "actions", n)
	declare(&r.memory, &r.randomActions, "random_actions", n)
	declare(&r.memory, &r.players, "players", n)
	declare(&r.memory, &r.observations, "observations", n, spec.Observation)
	declare(&r.memory, &r.finals, "final_observations", n, spec.Observation)
	declare(&r.memory, &r.masks, "masks", n, spec.Actions)
	declare(&r.memory, &r.rewards, "rewards", rewards...)
	declare(&r.memory, &r.done, "done", n)
	if err := r.create(); err != nil {
		return nil, err
	}
	return r, nil
}

func (r *room) mask(i int) []bool { return row(r.masks, i, r.spec.Actions) }

func (r *room) reset(ctx context.Context, seed uint64) error {
	r.seed = seed
	return r.each(ctx, (*worker).reset)
}

// step takes the actions in the shared array. If it refuses any, no table changes.
func (r *room) step(ctx context.Context) error {
	if r.state != playing {
		return usagef("no game is in progress: call reset")
	}
	for i, choice := range r.actions {
		if mask := r.mask(i); !allows(mask, choice) && (!r.options.Forfeit || !inRange(mask, choice)) {
			return illegal(r.game, "table", i, mask, choice)
		}
	}
	err := r.each(ctx, (*worker).step)
	if err == nil && r.done[0] && !r.options.Autoreset {
		r.state = ended
		clear(r.masks)
	}
	return err
}

// each has the workers do a job on every group of tables.
func (r *room) each(ctx context.Context, job func(*worker, context.Context, []*table) error) (err error) {
	work := func(ctx context.Context, w *worker) error {
		for group := range slices.Chunk(w.share, groupSize) {
			if err := job(w, ctx, group); err != nil {
				return err
			}
		}
		return nil
	}
	if len(r.workers) == 1 {
		err = work(ctx, r.workers[0])
	} else {
		crew, ctx := errgroup.WithContext(ctx)
		for _, w := range r.workers {
			crew.Go(func() error { return work(ctx, w) })
		}
		err = crew.Wait()
	}
	r.state = playing
	if err != nil {
		r.state = undealt
	}
	return err
}

// view returns a player's view of a table: by default, the one that the client has.
func (r *room) view(index int, player *int) (env.View, error) {
	switch {
	case r.state == undealt:
		return nil, usagef("no game is in progress: call reset")
	case index < 0 || index >= len(r.tables):
		return nil, usagef("the tables are 0 to %d, and there is no table %d", len(r.tables)-1, index)
	case player == nil:
		return r.tables[index].View(r.tables[index].player), nil
	case r.against != nil || *player < 0 || *player >= r.spec.Players:
		return nil, usagef("player %d is not a seat of yours", *player)
	}
	return r.tables[index].View(*player), nil
}

// observe writes a position for each table.
func (r *room) observe(dst *positions, player *int) error {
	for i, t := range r.tables {
		view, err := r.view(i, player)
		if err != nil {
			return err
		}
		if t.over() {
			view = finished{view}
		}
		dst.put(i, view)
		if view.Player() == t.player {
			copy(row(dst.masks, i, r.spec.Actions), r.mask(i))
		}
	}
	return nil
}

// finished is a view of a game that is over, if only by forfeit.
type finished struct{ env.View }

func (finished) Legal() []env.Action { return nil }
