// Package tournament ranks agents on shared deals. [Run] plays one in a single call.
//
// To spread the work, keep its [Plan] in a [Folder]. The plan is cut into shards, each a range
// of whole sets of deals. Any process may play any shard, in any order and any number of
// times, and gets the same file. Merging the shards gives the [Result].
package tournament

import (
	"context"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
)

// Entrant is an agent in a tournament.
type Entrant struct {
	Name  string
	Label string // if set, what the result calls it
	Agent agents.Agent
}

// Options adjusts Run.
type Options struct {
	Games   int // of each agent against copies of each other; see [NewPlan]
	Seed    uint64
	Workers int // 0 for every core; it changes no result
	// Gauntlet plays only the games between the first entrant and each of the rest.
	Gauntlet bool
	// Dir, if set, is a folder to keep the games and the result in. A later call, which may
	// have more entrants, plays only what the folder lacks. It knows entrants by their names.
	Dir string
	// Replay names entrants whose games in Dir are to be played again, because they have changed.
	Replay []string
	// Progress, if set, is called after each game with how many of the whole tournament's are done.
	Progress func(done, total int)
}

// Run plays each entrant among copies of each other one, and at mixed tables.
func Run(ctx context.Context, game env.Game, entrants []Entrant, options Options) (*Result, error) {
	var names, labels []string
	players := Players{Workers: options.Workers, Progress: options.Progress}
	for _, e := range entrants {
		names, labels, players.Agents = append(names, e.Name), append(labels, e.Label), append(players.Agents, e.Agent)
	}
	plan, _ := NewPlan(game, names, options.Games, options.Seed)
	plan.Labels, plan.Gauntlet = labels, options.Gauntlet
	if err := plan.Check(); err != nil {
		return nil, err
	}
	if options.Dir == "" {
		return runInMemory(ctx, game, plan, players)
	}
	_, plan.Digests = Plan{}.Resolve(game, names)
	folder, err := Create(options.Dir, plan, options.Replay...)
	if err != nil {
		return nil, err
	}
	order, _ := match(folder.Plan.Agents, names)
	for agent, at := range order {
		players.Agents[agent] = entrants[at].Agent
	}
	return folder.Finish(ctx, players)
}

func runInMemory(ctx context.Context, game env.Game, plan Plan, players Players) (*Result, error) {
	a := agenda{plan: plan, design: newDesign(plan, game.Spec().Players)}
	for number := range plan.Shards() {
		a.add(number, a.design.groups)
	}
	sums := newTotals(plan, a.design)
	if err := a.play(ctx, game, players, func(_ int, parts []*part) error {
		var s shard
		s.add(parts)
		sums.add(&s)
		return nil
	}); err != nil {
		return nil, err
	}
	return sums.result(ctx)
}
