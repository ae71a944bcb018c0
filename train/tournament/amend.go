package tournament

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/internal/store"
)

// ChangedError is the error for agents whose files are not those that played a folder's games.
type ChangedError struct {
	Agents []string // as the result calls them
}

func (e ChangedError) Error() string {
	return fmt.Sprintf("the files of %s have moved or changed since the tournament's games were played", strings.Join(e.Agents, " and "))
}

// ErrWithdrawn is wrapped by the error for added agents whose play failed before any of it was saved.
var ErrWithdrawn = errors.New("did not join, and the tournament is as it was")

// amend makes the folder's plan a wanted one, which may have more agents, and forgets the games of the agents to replay.
func (f *Folder) amend(wanted Plan, replay []string) (*Folder, error) {
	plan, err := f.Plan.grow(wanted)
	if err != nil {
		return nil, fmt.Errorf("%s holds a tournament %w", f.Dir, err)
	}
	next, err := newFolder(f.Dir, plan)
	if err != nil {
		return nil, err
	}
	forget, err := plan.find(replay)
	if err != nil {
		return nil, err
	}
	var changed []string
	for _, agent := range f.Plan.Changed(f.Game, plan.Digests) {
		if !slices.Contains(forget, agent) && f.hasGamesOf(agent) {
			changed = append(changed, plan.labels()[agent])
		}
	}
	if changed != nil {
		return nil, ChangedError{changed}
	}
	// A finished tournament is not rewritten just to learn digests that it has never had.
	known := next.Plan
	known.Digests = f.Plan.Digests
	if forget == nil && (next.Plan.digest() == f.Plan.digest() || known.digest() == f.Plan.digest() && f.Pending() == nil) {
		return f, nil
	}
	return next, f.rewrite(next.Plan, forget)
}

// rewrite saves each shard in today's format, without the games of some agents, and then the plan.
// If it is cut short, the old plan holds, and lacks only games that were to be forgotten.
func (f *Folder) rewrite(plan Plan, forget []int) error {
	unlock, err := store.Lock(f.Dir)
	if err != nil {
		return err
	}
	defer unlock()
	if forget != nil {
		_ = os.Remove(f.path(resultFile)) // there is none if it was not finished
	}
	for number := range f.Plan.Shards() {
		s, err := f.readShard(number)
		if err != nil {
			return err
		}
		had := len(s.Parts)
		s.Parts = slices.DeleteFunc(s.Parts, func(p *part) bool { return p.hasAny(forget...) })
		if len(s.Parts) < had || s.Format < shardFormat {
			if err := f.writeShard(s); err != nil {
				return err
			}
		}
	}
	return store.WriteJSON(f.path(planFile), plan, "  ")
}

func (p *part) hasAny(agents ...int) bool {
	return slices.ContainsFunc(agents, func(agent int) bool { return slices.Contains(p.Agents, agent) })
}

// hasGamesOf reports whether any shard may hold games of any of some agents.
func (f *Folder) hasGamesOf(agents ...int) bool {
	for number := range f.Plan.Shards() {
		if s, err := f.readShard(number); err != nil || slices.ContainsFunc(s.Parts, func(p *part) bool { return p.hasAny(agents...) }) {
			return true
		}
	}
	return false
}

// withdraw undoes the last addition of agents if none of its games was saved, so that a mistyped
// command does not block the tournament. It returns the error that stopped the play.
func (f *Folder) withdraw(cause error) error {
	plan, last := f.Plan, len(f.Plan.Grown)-1
	if last < 0 || f.hasGamesOf(upTo(len(plan.Agents))[plan.Grown[last]:]...) {
		return cause
	}
	n := plan.Grown[last]
	added := plan.labels()[n:]
	plan.Agents, plan.Labels, plan.Grown = plan.Agents[:n], plan.Labels[:min(n, len(plan.Labels))], plan.Grown[:last]
	if err := store.WriteJSON(f.path(planFile), plan, "  "); err != nil {
		return errors.Join(cause, err)
	}
	return fmt.Errorf("%w\n%s %w", cause, strings.Join(added, " and "), ErrWithdrawn)
}

// grow returns the plan with what another one adds to it. The agents that it has keep their places.
// An error follows the words "holds a tournament".
func (p Plan) grow(wanted Plan) (Plan, error) {
	const way = ": choose another folder"
	switch {
	case p.Table.String() != wanted.Table.String():
		return p, fmt.Errorf("at %v"+way, p.Table)
	case p.Seed != wanted.Seed || p.Sets != wanted.Sets:
		return p, fmt.Errorf("on %d sets of deals from seed %d"+way, p.Sets, p.Seed)
	case wanted.Gauntlet && (!p.Gauntlet || p.Agents[0] != wanted.Agents[0]):
		return p, fmt.Errorf("that is not a gauntlet of %s"+way, wanted.Agents[0])
	}
	order, missing := match(p.Agents, wanted.Agents)
	if missing != nil {
		return p, fmt.Errorf("that also has %s: name all its agents, or choose another folder", strings.Join(missing, " and "))
	}
	next := p
	next.Agents, next.Labels, next.Digests, next.Gauntlet = nil, nil, wanted.Digests, wanted.Gauntlet
	for agent, at := range order {
		next.Agents = append(next.Agents, wanted.Agents[at])
		next.Labels = append(next.Labels, cmp.Or(wanted.label(at), p.label(agent)))
	}
	if len(order) > len(p.Agents) {
		next.Grown = append(slices.Clone(p.Grown), len(p.Agents))
	}
	return next, nil
}

// match orders a list of names so that it begins as an older one does. It returns
// their indices in that order, and those of the older names that it lacks.
func match(older, names []string) (order []int, missing []string) {
	rest := upTo(len(names))
	for _, name := range older {
		if at := slices.IndexFunc(rest, func(i int) bool { return names[i] == name }); at >= 0 {
			order, rest = append(order, rest[at]), slices.Delete(rest, at, at+1)
		} else {
			missing = append(missing, name)
		}
	}
	return append(order, rest...), missing
}

// find returns the agents that some names or labels stand for. Those with one name go together.
func (p Plan) find(names []string) (found []int, err error) {
	labels := p.labels()
	for _, name := range names {
		at := slices.Index(labels, name)
		if at < 0 {
			at = slices.Index(p.Agents, name)
		}
		if at < 0 {
			return nil, fmt.Errorf("%w %.60q: those of the tournament are %s", agents.ErrBadName, name, strings.Join(labels, ", "))
		}
		for agent := range p.Agents {
			if p.Agents[agent] == p.Agents[at] {
				found = append(found, agent)
			}
		}
	}
	return found, nil
}
