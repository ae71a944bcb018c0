package tournament

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/internal/job"
	"github.com/rlcard/rlcard/internal/store"
)

// ChangedError is the error for agents that are not those that played a folder's games.
type ChangedError struct {
	Agents []string // as the result calls them
}

func (e ChangedError) Error() string {
	return strings.Join(e.Agents, " and ") + " has moved or changed, in its files or its play, since the tournament's games were played"
}

// settle makes the plan in a held folder the one that the entrants and the options ask for.
func settle(ctx context.Context, held *store.Folder, l *lineup, o Options) (*Folder, error) {
	old := &Folder{}
	plan, err := firstPlan(l.game, l.entrants, o)
	if held.Begun {
		if old, err = Open(held.Dir); err == nil {
			plan, err = old.Plan.amend(held, l, o)
		}
	}
	if err != nil {
		return nil, err
	}
	forget, err := old.Plan.find(o.Replay)
	if err != nil && held.Begun {
		forget, err = plan.find(o.Replay) // by a new label
	}
	if err == nil {
		plan.Pins, err = old.pin(ctx, l, plan, forget, o)
	}
	if err != nil {
		return nil, err
	}
	f, err := newFolder(held.Dir, plan)
	if err != nil || forget == nil && f.Plan.digest() == old.Plan.digest() {
		return f, err
	} else if held.Begun {
		err = old.forget(append(forget, plan.Dropped...))
	}
	if err != nil {
		return nil, err
	}
	return f, held.WritePlan(f.Plan) // last, so that until then the old plan holds, and lacks only games that were to be forgotten
}

// amend returns the plan for other entrants and options. The agents that it has keep their places.
func (p Plan) amend(held *store.Folder, l *lineup, o Options) (Plan, error) {
	fixed := func(table any, seed uint64) any { return map[string]any{"table": fmt.Sprint(table), "seed": seed} }
	if err := held.Compare(fixed(p.Table, p.Seed), fixed(l.game.Spec().Table, o.Seed)); err != nil {
		return p, err
	}
	dropped, err := p.find(o.Drop)
	if err != nil {
		return p, err
	}
	next, labels := p, p.labels()
	next.Agents, next.Labels, next.Gauntlet = slices.Clone(p.Agents), nil, o.Gauntlet
	next.Dropped = slices.Sorted(slices.Values(slices.Concat(p.Dropped, dropped)))
	at, rest := p.match(l.entrants, dropped)
	for agent := range p.Agents {
		label := p.label(agent)
		if dropped != nil && labels[agent] != p.Agents[agent] {
			label = cmp.Or(label, labels[agent]) // so that names which repeat keep their numbers
		}
		if at[agent] >= 0 {
			label = cmp.Or(l.entrants[at[agent]].Label, label)
		} else if next.plays(agent) {
			return p, fmt.Errorf("%s holds a tournament that also has %s: name it too, or --drop it", held.Dir, labels[agent])
		}
		next.Labels = append(next.Labels, label)
	}
	if o.Gauntlet && (!p.Gauntlet || at[0] != 0) {
		return p, fmt.Errorf("%s holds a tournament that is not a gauntlet of %s: choose another folder", held.Dir, l.entrants[0].Name)
	}
	for _, e := range rest {
		next.Agents, next.Labels = append(next.Agents, e.Name), append(next.Labels, e.Label)
	}
	if len(rest) > 0 {
		next.Grown = append(slices.Clone(p.Grown), len(p.Agents))
	}
	if sets := setsFor(o.Games, l.game); sets > p.Sets {
		next.Sets, next.Extended = sets, append(slices.Clone(p.Extended), p.Sets)
	} else if o.Games > 0 && sets < p.Sets {
		o.notice("the tournament in %s has %d games for each pair, and keeps them all", held.Dir, p.Sets*l.game.Spec().Players)
	}
	return next, next.check()
}

// pin returns the pins for the folder's next plan. It refuses an agent that is not the one that played
// the games that are kept. The zero Folder has played nothing.
func (f *Folder) pin(ctx context.Context, l *lineup, next Plan, forget []int, o Options) (map[string]string, error) {
	pins, labels := map[string]string{}, f.Plan.labels()
	var changed []string
	for agent, name := range next.Agents {
		if !next.plays(agent) {
			continue
		}
		kept, then, playing := agent < len(labels) && !slices.Contains(forget, agent), f.Plan.Pins[name], name
		if kept {
			playing = job.AsBegun(name, l.game, then)
		}
		now, done := pins[name]
		if !done {
			var err error
			if now, err = l.pin(ctx, name, playing); err != nil && kept && !job.Same(name, l.game, then, agents.Digest(playing, l.game)) {
				return nil, fmt.Errorf("%s has moved or changed since the tournament began: %w", labels[agent], err)
			} else if err != nil {
				return nil, err
			}
			pins[name] = now
		}
		if !kept || !f.hasGamesOf(agent) {
			continue
		}
		switch renamed := next.label(agent) != "" && next.label(agent) != labels[agent]; {
		case !job.Same(name, l.game, then, now):
			changed = append(changed, labels[agent])
		case renamed && !job.Certain(name, then):
			return nil, fmt.Errorf("%s would take over the games of %s, and a change in that bot's play could go unseen: "+
				"keep its label, or --replay it", next.label(agent), labels[agent])
		case renamed:
			o.notice("%s is the agent that has played as %s, and takes over its games", next.label(agent), labels[agent])
		}
		if playing != name {
			o.notice("%s goes on as %s, which began this tournament; --replay would play the newest", name, playing)
		}
		if len(then) >= len(now) || job.Certain(name, then) && then != "" { // or else slight changes could add up
			pins[name] = then
		}
	}
	if changed != nil {
		return nil, ChangedError{changed}
	}
	maps.DeleteFunc(pins, func(_, pin string) bool { return pin == "" })
	return pins, nil
}

// forget saves each shard in today's format, without the games of some agents.
func (f *Folder) forget(agents []int) error {
	_ = os.Remove(f.path(resultFile)) // there is none if it was not finished
	for number := range f.Plan.shards() {
		s, err := f.readShard(number)
		if err != nil {
			return err
		}
		had := len(s.Parts)
		s.Parts = slices.DeleteFunc(s.Parts, func(p *part) bool { return p.hasAny(agents...) })
		if len(s.Parts) < had || s.Format < shardFormat {
			if err := f.writeShard(s); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *part) hasAny(agents ...int) bool {
	return slices.ContainsFunc(agents, func(agent int) bool { return slices.Contains(p.Agents, agent) })
}

// hasGamesOf reports whether any shard may hold games of any of some agents.
func (f *Folder) hasGamesOf(agents ...int) bool {
	for number := range f.Plan.shards() {
		if s, err := f.readShard(number); err != nil || slices.ContainsFunc(s.Parts, func(p *part) bool { return p.hasAny(agents...) }) {
			return true
		}
	}
	return false
}

// withdraw undoes the last addition of agents if none of its games was saved, so that a faulty
// newcomer does not block the tournament. It returns the error that stopped the play.
func (f *Folder) withdraw(held *store.Folder, cause error) error {
	if last := len(f.Plan.Grown) - 1; last >= 0 {
		plan, n := f.Plan, f.Plan.Grown[last]
		plan.Agents, plan.Labels, plan.Grown = plan.Agents[:n], plan.Labels[:min(n, len(plan.Labels))], plan.Grown[:last]
		if plan.check() == nil && !f.hasGamesOf(upTo(len(f.Plan.Agents))[n:]...) {
			return errors.Join(cause, cmp.Or(held.WritePlan(plan), fmt.Errorf("%s did not join the tournament", strings.Join(f.Plan.labels()[n:], " and "))))
		}
	}
	if f.Pending() == nil {
		return cause
	}
	return errors.Join(cause, ErrUnfinished)
}

// match finds each agent's entrant, by name, or -1 if it has none or is leaving. It also returns the entrants that are left over.
func (p Plan) match(entrants []Entrant, leaving []int) (at []int, rest []Entrant) {
	at = slices.Repeat([]int{-1}, len(p.Agents))
	for _, byLabel := range []bool{true, false} { // so that agents with one name keep their labels
		for i, e := range entrants {
			for agent, name := range p.Agents {
				if name == e.Name && at[agent] < 0 && p.plays(agent) && !slices.Contains(leaving, agent) &&
					!slices.Contains(at, i) && (!byLabel || p.label(agent) == e.Label) {
					at[agent] = i
				}
			}
			if !byLabel && !slices.Contains(at, i) {
				rest = append(rest, e)
			}
		}
	}
	return at, rest
}

// find returns the agents that some labels or names stand for. It passes over one that has been dropped.
func (p Plan) find(names []string) (found []int, err error) {
	labels := p.labels()
	for _, name := range names {
		if !slices.Contains(labels, name) && !slices.Contains(p.Agents, name) && !slices.Contains(p.Labels, name) {
			return nil, badPlan("the tournament has no agent %.60q: it has %s", name, strings.Join(slices.DeleteFunc(labels, isEmpty), ", "))
		}
		for _, agent := range p.playing() {
			if (labels[agent] == name || p.Agents[agent] == name && !slices.Contains(labels, name)) && !slices.Contains(found, agent) {
				found = append(found, agent)
			}
		}
	}
	return found, nil
}

func isEmpty(s string) bool { return s == "" }
