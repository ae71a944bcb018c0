package train

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/job"
	"github.com/rlcard/rlcard/models/pretrained"
)

// roster finds a run's agents by name, and closes those that are not the caller's own.
type roster struct {
	Options
	pins     map[string]string // of those that a resumed run began with
	pinnedAt env.Game          // nil in a new run
	newest   int               // of a resumed mix, the version that it began with, since its first table's model may have outlasted that
	versions map[string]string // of the built-in models that it goes on with, by name, where those are no longer the newest
	opened   []agents.Agent
}

func (r *roster) find(name string, game env.Game) (agents.Agent, error) {
	if agent := r.Agents[name]; agent != nil {
		return agent, nil
	}
	agent, err := agents.New(r.asBegun(name), game, r.Catalog)
	if err == nil {
		r.opened = append(r.opened, agent)
	}
	return agent, err
}

// asBegun names the version of a built-in model that the run began with.
func (r *roster) asBegun(name string) string {
	if r.pinnedAt != nil {
		name = job.AsBegun(name, r.pinnedAt, r.pins[name])
	}
	if parsed := agents.ParseName(name); parsed.Model == "pretrained" && r.newest > 0 && r.newest < pretrained.Version() {
		return parsed.WithModel(fmt.Sprint("pretrained:v", r.newest))
	}
	return name
}

func (r *roster) close() { _ = agents.Close(r.opened...) } // their moves are all made

// pinAgents notes what each agent's name stands for, and says if that has changed since the checkpoint.
// A bot that is too slow to question is known by its files alone.
func pinAgents(ctx context.Context, r *run) error {
	const patience = 3 * time.Second
	c, game, before := &r.config, r.tasks[0].game, r.Digests
	r.Digests, r.agents.versions = map[string]string{}, map[string]string{}
	for _, name := range append([]string{c.EvalAgainst, c.Teacher}, c.Opponents...) {
		if _, done := r.Digests[name]; done || r.folder == nil || r.options.Agents[name] != nil || slices.Contains([]string{"", "past", "self"}, strings.ToLower(name)) {
			continue
		}
		playing := r.agents.asBegun(name)
		if playing != name {
			r.agents.versions[name] = playing
			r.options.notice("%s goes on as %s, which began this run", name, playing)
		}
		questioning, cancel := context.WithTimeout(ctx, patience)
		pin, err := job.Pin(questioning, playing, game, r.options.Catalog)
		if cancel(); err != nil { // a bot that fails does so again in play, where the error can name the game
			pin = agents.Digest(playing, game)
		}
		if r.Digests[name] = pin; r.Updates == 0 || job.Same(name, game, before[name], pin) {
			continue
		} else if r.options.sameOpponents {
			return fmt.Errorf("%s holds a response to an earlier version of %s: choose another folder", r.folder.Dir, name)
		}
		r.options.notice("%s has changed since the run last played it, so from %d decisions on it is another agent", name, r.Done.Decisions)
	}
	return nil
}
