package engine

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/arena"
)

const (
	maxTables = 1 << 16
	// groupSize tables go through a step together: few enough to stay in the cache,
	// and enough to make a batch for a network.
	groupSize = 128
	// selfPlayShare is the fewest tables without opponents that repay the waking of a thread.
	selfPlayShare = 512
)

// vectorEnv is the tables at which the client plays: every seat or, against an agent, one.
//
// Each game takes at least one step. One that ends before the client has anything
// to do is shown as it ended, with action 0 alone allowed, so that its reward is not lost.
type vectorEnv struct {
	memory
	*spec
	options  request
	selfPlay bool

	all    []*table
	groups []*group
	dealt  bool // and not left in the middle of a step by an agent's failure

	actions               []int64
	players, finalPlayers []int64
	randomActions         []int64 // drawn here, where it costs a tenth of what it would in NumPy
	observations, finals  []float32
	masks, finalMasks     []bool
	done, truncated       []bool
	rewards               []float32 // for each seat that the client plays
}

var errNoGame = usagef("no game is in progress: call reset")

func newVectorEnv(s *spec, against agents.Agent, options *request) (*vectorEnv, error) {
	n := options.Tables
	v := &vectorEnv{spec: s, options: *options, selfPlay: against == nil}
	if n < 1 || n > maxTables {
		return nil, usagef("there can be 1 to %d tables, not %d", maxTables, n)
	} else if err := v.checkSeat(options.Seat); err != nil {
		return nil, err
	}
	rewards := []int{n}
	if v.selfPlay {
		v.options.Workers, rewards = min(options.Workers, max(n/selfPlayShare, 1)), []int{n, s.Players}
	}
	var g *group
	size := min(groupSize, (n-1)/v.options.Workers+1)
	inClient, _ := against.(*policy)
	if inClient != nil { // it answers one batch at a time, and the larger the better
		size = n
	}
	for i := range n {
		if i%size == 0 {
			g = &group{vectorEnv: v, arena: arena.Arena{LeaveForced: !options.SkipForced}}
			if opponent := arena.Agent[agents.Func](against); inClient == nil {
				g.arena.Add(opponent)
			} else {
				g.arena.Add(inClient.namingTables(opponent))
			}
			v.groups = append(v.groups, g)
		}
		t := &table{Table: arena.NewTable(i, s.game.New(), s.Players), tableState: tableState{Paid: make([]float64, s.Players)}}
		if v.selfPlay && options.SkipForced {
			t.Env = lastMover{t.Env, &t.Player}
		}
		v.all, g.tables, g.games = append(v.all, t), append(g.tables, t), append(g.games, t.Table)
	}
	declare(&v.memory, &v.actions, "actions", n)
	declare(&v.memory, &v.randomActions, "random_actions", n)
	declare(&v.memory, &v.players, "players", n)
	declare(&v.memory, &v.observations, "observations", n, s.Observation)
	declare(&v.memory, &v.finals, "final_observations", n, s.Observation)
	declare(&v.memory, &v.finalPlayers, "final_players", n)
	declare(&v.memory, &v.masks, "masks", n, len(s.Actions))
	declare(&v.memory, &v.rewards, "rewards", rewards...)
	declare(&v.memory, &v.done, "done", n)
	declare(&v.memory, &v.truncated, "truncated", n)
	declare(&v.memory, &v.finalMasks, "final_masks", n, len(s.Actions))
	if err := v.create(); err != nil {
		return nil, err
	}
	return v, nil
}

func (v *vectorEnv) mask(i int) []bool { return row(v.masks, i, len(v.Actions)) }

// ended reports that a table's game is over, and that no other follows.
func (v *vectorEnv) ended(t *table) bool { return t.Done && !v.options.Autoreset }

// show writes what the client sees of a table.
func (v *vectorEnv) show(t *table, allowed []env.Action) {
	v.players[t.ID], v.randomActions[t.ID] = int64(t.Player), int64(t.Random)
	v.encoder.Observe(row(v.observations, t.ID, v.Observation), t.Env.View(t.Player))
	if env.Mask(v.mask(t.ID), allowed); v.ended(t) && t.idle {
		clear(v.mask(t.ID))
	}
}

// step takes the actions in the shared array. If it refuses any, no table changes.
func (v *vectorEnv) step(ctx context.Context) error {
	if !v.dealt {
		return errNoGame
	} else if i := slices.IndexFunc(v.all, v.ended); i >= 0 {
		if len(v.all) == 1 {
			return errNoGame
		}
		return usagef("no game is in progress at table %d: call reset, with a reset_mask", i)
	}
	for i, choice := range v.actions {
		if mask := v.mask(i); !allows(mask, choice) && !v.all[i].Done && (!v.options.Forfeit || !inRange(mask, choice)) {
			return v.illegal("table", i, mask, choice)
		}
	}
	return v.each(ctx, (*group).step)
}

// each does a job on every group, sharing them among the workers.
func (v *vectorEnv) each(ctx context.Context, job func(*group, context.Context) error) error {
	pool, ctx := errgroup.WithContext(ctx)
	work := func(worker int) (err error) {
		for i := worker; i < len(v.groups) && err == nil; i += v.options.Workers {
			err = job(v.groups[i], ctx)
		}
		return err
	}
	for worker := 1; worker < min(v.options.Workers, len(v.groups)); worker++ {
		pool.Go(func() error { return work(worker) })
	}
	first := work(0)
	err := cmp.Or(pool.Wait(), first)
	v.dealt = err == nil
	return err
}

// view returns a player's view of a table: by default, the one that the client has.
func (v *vectorEnv) view(index int, player *int) (env.View, error) {
	switch {
	case !v.dealt:
		return nil, errNoGame
	case index < 0 || index >= len(v.all):
		return nil, usagef("the tables are 0 to %d, and there is no table %d", len(v.all)-1, index)
	case player == nil:
		player = &v.all[index].Player
	case !v.selfPlay || *player < 0 || *player >= v.Players:
		return nil, usagef("player %d is not a seat of yours", *player)
	}
	return v.all[index].Env.View(*player), nil
}

// observe writes a position for each table.
func (v *vectorEnv) observe(dst *positions, player *int) error {
	for i, t := range v.all {
		view, err := v.view(i, player)
		if err != nil {
			return err
		}
		legal := view.Legal()
		if t.Stopped {
			legal = nil
		}
		if dst.put(i, view, legal); view.Player() == t.Player {
			copy(dst.mask(i), v.mask(i))
		}
	}
	return nil
}
