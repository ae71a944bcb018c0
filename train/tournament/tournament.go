// Package tournament ranks agents on shared deals. [Run] plays one in a single call.
//
// Each set of deals is played, from every seat, with each agent among copies of each other one, and at mixed tables.
// Ratings come from the Plackett-Luce model, fitted to every round. It supposes that each place in turn goes to one of the
// players left, with a chance in proportion to 10^(rating/400); k who tie count as 1/k of a win each. Every agent also
// gets one imaginary win and one imaginary loss against a rating of 0, which keeps the rating of an unbeaten agent finite.
// The intervals come from 200 more fits, each to shards drawn with replacement and with random weights on the imaginary games.
//
// # The folder
//
// tournament.json is the [Plan]. That is cut into shards, each a range of whole sets of deals. Any process may play any
// shard, in any order and any number of times, and gets the same file in shards/. Merging the shards gives the [Result].
// A shard has a part for each pair of agents and for the mixed tables, so that one agent's games can be forgotten.
// In its first format it had a single part, and there forgetting one agent's games forgets them all.
package tournament

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
)

// Entrant is an agent in a tournament.
type Entrant struct {
	Name  string
	Label string       // if set, what the result calls it
	Agent agents.Agent // if nil, it is made from the name
}

// Options adjusts Run and Resume.
type Options struct {
	// Games is how many each agent plays against copies of each other one, rounded up to two or more whole sets. 0 is as
	// many as Dir has, or else as many as an evaluation plays, and fewer with many agents. A larger number extends the tournament in Dir.
	Games   int
	Seed    uint64
	Workers int // 0 for every core; it changes no result
	// Gauntlet plays only the games between the first entrant and each of the rest.
	Gauntlet bool
	// Dir, if set, is a folder to keep the games and the result in. A later call, which
	// may have more entrants, plays only what the folder lacks.
	Dir string
	// Replay and Drop have the names or labels of agents in Dir whose games are to be forgotten. The first play them again, and the second leave.
	Replay, Drop []string

	// Catalog makes the agents. Its Notice gets the tournament's notices too.
	Catalog agents.Options
	// Progress, if set, is told at the start and after each game how much of the whole tournament is done.
	Progress func(stage string, fraction float64)
	// Distribute, if set, has other processes play the shards of Dir, as a [Job].
	Distribute func(context.Context) error
}

func (o Options) notice(format string, args ...any) {
	if o.Catalog.Notice != nil {
		o.Catalog.Notice(fmt.Sprintf(format, args...))
	}
}

// ErrUnfinished is wrapped by the error that stopped the play of a tournament that can be resumed.
var ErrUnfinished = errors.New("the games so far are saved")

// Run plays each entrant among copies of each other one, and at mixed tables.
func Run(ctx context.Context, game env.Game, entrants []Entrant, o Options) (*Result, error) {
	l := newLineup(game, entrants, o.Catalog)
	defer l.close()
	if o.Dir == "" || !Exists(o.Dir) { // a mistake is found before there is a folder, and so leaves no trace
		plan, err := firstPlan(game, entrants, o)
		if err != nil {
			return nil, err
		}
		players, err := l.players(plan, o)
		if err != nil {
			return nil, err
		} else if o.Dir == "" {
			return runInMemory(ctx, game, plan, players)
		}
	}
	return runIn(ctx, l, o)
}

// Resume is Run for the tournament in o.Dir, with its own table, seed and agents. The entrants join it.
func Resume(ctx context.Context, entrants []Entrant, o Options) (*Result, error) {
	f, err := Open(o.Dir)
	if err != nil {
		return nil, err
	}
	if len(entrants)+len(o.Replay)+len(o.Drop)+o.Games == 0 && f.Pending() == nil { // no agent need be started
		return f.mergeAlone(ctx)
	}
	o.Seed, o.Gauntlet = f.Plan.Seed, f.Plan.Gauntlet
	dropped, err := f.Plan.find(o.Drop)
	if err != nil {
		return nil, err
	}
	var all []Entrant
	at, rest := f.Plan.match(entrants, dropped)
	for agent, name := range f.Plan.Agents {
		if at[agent] >= 0 {
			all = append(all, entrants[at[agent]])
		} else if f.Plan.plays(agent) && !slices.Contains(dropped, agent) {
			all = append(all, Entrant{Name: name, Label: f.Plan.label(agent)})
		}
	}
	return Run(ctx, f.game, append(all, rest...), o)
}

// runIn starts, amends or continues the tournament in o.Dir, and holds the folder until it is merged.
func runIn(ctx context.Context, l *lineup, o Options) (*Result, error) {
	held, err := kind.Open(o.Dir)
	if err != nil {
		return nil, err
	}
	defer held.Close()
	f, err := settle(ctx, held, l, o)
	if err != nil {
		return nil, err
	}
	players, err := l.players(f.Plan, o)
	if err == nil && o.Distribute != nil && f.Pending() != nil {
		err = o.Distribute(ctx)
	}
	if err == nil {
		err = f.play(ctx, upTo(f.Plan.shards()), players)
	}
	if ctx.Err() != nil {
		return nil, cmp.Or(err, ctx.Err())
	} else if err != nil {
		return nil, f.withdraw(held, err)
	} else if err := f.checkFiles(); err != nil {
		return nil, err
	}
	return f.Merge(ctx)
}

func runInMemory(ctx context.Context, game env.Game, plan Plan, p players) (*Result, error) {
	q := queue{plan: plan, design: newDesign(plan, game.Spec().Players)}
	for number := range plan.shards() {
		q.add(number, q.design.groups)
	}
	sums := newTotals(plan, q.design)
	if err := q.play(ctx, game, p, func(_ int, parts []*part) error {
		var s shard
		s.add(parts)
		sums.add(&s)
		return nil
	}); err != nil {
		return nil, err
	}
	return sums.result(ctx)
}
