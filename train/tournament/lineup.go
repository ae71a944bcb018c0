package tournament

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/job"
)

// lineup finds the agents of a plan: the entrants' own, or else one for each name.
type lineup struct {
	game     env.Game
	entrants []Entrant
	catalog  agents.Options
	base     string                  // if set, the folder that the agents' paths start from
	started  map[string]agents.Agent // by name
}

func newLineup(game env.Game, entrants []Entrant, catalog agents.Options) *lineup {
	return &lineup{game: game, entrants: entrants, catalog: catalog, started: map[string]agents.Agent{}}
}

func (l *lineup) close() { _ = agents.Close(slices.Collect(maps.Values(l.started))...) } // their moves are all made

// players starts the agents of a plan.
func (l *lineup) players(plan Plan, o Options) (players, error) {
	p := players{agents: make([]agents.Agent, len(plan.Agents)), workers: o.Workers, progress: o.Progress}
	at, _ := plan.match(l.entrants, nil)
	for agent, name := range plan.Agents {
		switch {
		case !plan.plays(agent):
			p.agents[agent] = agents.Greedy() // it is never asked
			continue
		case at[agent] >= 0 && l.entrants[at[agent]].Agent != nil:
			p.agents[agent] = l.entrants[at[agent]].Agent
			continue
		case !plan.fresh:
			name = job.AsBegun(name, l.game, plan.Pins[name])
		}
		if l.base != "" {
			name = job.Anchor(l.base, name)
		}
		if l.started[name] == nil {
			started, err := agents.New(name, l.game, l.catalog)
			if err != nil {
				return p, err
			}
			l.started[name] = started
		}
		p.agents[agent] = l.started[name]
	}
	return p, nil
}

// pin returns the pin of an entrant as it is today, where playing is its name with the version of any built-in model.
func (l *lineup) pin(ctx context.Context, name, playing string) (string, error) {
	if at := slices.IndexFunc(l.entrants, func(e Entrant) bool { return e.Name == name && e.Agent != nil }); at >= 0 {
		return job.PinAgent(ctx, playing, l.entrants[at].Agent, l.game)
	}
	quiet := l.catalog
	quiet.Notice = nil // the agent has its say when it is started to play
	return job.Pin(ctx, playing, l.game, quiet)
}

// checkFiles refuses the games of an agent whose files changed while it was playing, since it may have been started from either.
func (f *Folder) checkFiles() error {
	for agent, name := range f.Plan.Agents {
		pin := f.Plan.Pins[name]
		if f.Plan.plays(agent) && !job.Same(name, f.game, pin, agents.Digest(job.AsBegun(name, f.game, pin), f.game)) {
			return fmt.Errorf("while the tournament was being played, %w", ChangedError{[]string{f.Plan.labels()[agent]}})
		}
	}
	return nil
}
