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
	Agent agents.Agent
}

// Options adjusts Run.
type Options struct {
	Games   int // of each agent against copies of each other; see [NewPlan]
	Seed    uint64
	Workers int // 0 for every core; it changes no result
	// Dir, if set, is a folder to keep the games and the result in. A later call plays only what it lacks.
	Dir string
	// Progress, if set, is called after each game with how many of the whole tournament's are done.
	Progress func(done, total int)
}

// Run plays each entrant among copies of each other one, and at mixed tables.
func Run(ctx context.Context, game env.Game, entrants []Entrant, options Options) (*Result, error) {
	var names []string
	players := Players{Workers: options.Workers, Progress: options.Progress}
	for _, e := range entrants {
		names, players.Agents = append(names, e.Name), append(players.Agents, e.Agent)
	}
	plan, err := NewPlan(game, names, options.Games, options.Seed)
	if err != nil {
		return nil, err
	}
	if options.Dir == "" {
		d := newDesign(len(names), game.Spec().Players, plan.Seed)
		played := players.counter(0, plan.Sets*d.gamesPerSet())
		return merge(ctx, plan, d, func(number int) (*shard, error) { return playShard(ctx, game, plan, d, number, players, played) })
	}
	folder, err := Create(options.Dir, plan)
	if err == nil {
		err = folder.Play(ctx, folder.Pending(), players)
	}
	if err != nil {
		return nil, err
	}
	return folder.Merge(ctx)
}
