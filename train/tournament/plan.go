package tournament

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/settings"
)

const (
	maxAgents = 128 // since the work grows with their square
	minSets   = 2   // one set says nothing of how sets differ
	maxSets   = 1 << 30
	maxShards = 128 // of the first sets, and of each extension
)

// ErrBadPlan is wrapped by the error for entrants or options that no tournament can have.
var ErrBadPlan = errors.New("bad tournament")

type planError struct{ error }

func (planError) Is(target error) bool { return target == ErrBadPlan }

func badPlan(format string, args ...any) error { return planError{fmt.Errorf(format, args...)} }

// Plan decides every game of a tournament.
type Plan struct {
	// Format also says which games the plan stands for: in format 1, the same agents share a mixed table in every set.
	Format int               `json:"format"`
	Table  env.Table         `json:"table"`
	Agents []string          `json:"agents"`
	Pins   map[string]string `json:"models,omitempty"` // by name, so that an agent that has changed is not taken for the same player
	Seed   uint64            `json:"seed"`
	Sets   int               `json:"sets"` // of deals; each is played at every table, from every seat

	// Labels has what the result calls the first agents. An empty one stands for the agent's name.
	Labels []string `json:"labels,omitempty"`
	// Gauntlet leaves out all games but those between the first agent and each of the rest.
	Gauntlet bool `json:"gauntlet,omitempty"`
	// Grown and Extended have how many agents, and how many sets, there were before each addition.
	Grown    []int `json:"grown,omitempty"`
	Extended []int `json:"extended,omitempty"`
	// Dropped lists the agents that have left. They keep their places in Agents, by which the shards know the others.
	Dropped []int `json:"dropped,omitempty"`

	fresh bool // it is in no folder yet
}

// NewPlan plans a tournament in which each agent plays some games against copies of each other one.
func NewPlan(game env.Game, agents []string, games int, seed uint64) Plan {
	return Plan{Format: planFormat, Table: game.Spec().Table, Agents: agents, Seed: seed, Sets: setsFor(games, game)}
}

func setsFor(games int, game env.Game) int { return max((games-1)/game.Spec().Players+1, minSets) }

// firstPlan is that of a tournament that has not begun.
func firstPlan(game env.Game, entrants []Entrant, o Options) (Plan, error) {
	p := NewPlan(game, nil, cmp.Or(o.Games, defaultGames(game.Spec(), len(entrants), o.Gauntlet)), o.Seed)
	for _, e := range entrants {
		p.Agents, p.Labels = append(p.Agents, e.Name), append(p.Labels, e.Label)
	}
	if p.Gauntlet, p.fresh = o.Gauntlet, true; len(o.Replay)+len(o.Drop) > 0 {
		return p, badPlan("only a tournament that has begun can replay or drop an agent: name its folder with --resume")
	}
	return p, p.check()
}

// defaultGames gives up to six pairs of agents an evaluation's games each way. More pairs share the same total, down to a floor.
func defaultGames(spec env.Spec, agents int, gauntlet bool) int {
	const fullPairs, floorSets = 6, 30
	full, pairs := settings.DefaultGames(spec), agents*(agents-1)/2
	if gauntlet {
		pairs = agents - 1
	}
	return min(full, max(full*fullPairs/max(pairs, 1), floorSets*spec.Players))
}

func (p Plan) check() error {
	rises := func(from int, steps []int, to int) bool {
		all := slices.Concat([]int{from}, steps, []int{to})
		return slices.IsSorted(all) && len(slices.Compact(all)) == len(steps)+2
	}
	switch n := len(p.Agents); {
	case n > maxAgents:
		return badPlan("a tournament takes from 2 to %d agents, not %d", maxAgents, n)
	case len(p.playing()) < 2:
		return badPlan("a tournament needs two or more agents")
	case p.Sets < minSets || p.Sets > maxSets:
		return badPlan("a tournament takes from %d to %d sets of deals, not %d", minSets, maxSets, p.Sets)
	case len(p.Labels) > n:
		return badPlan("there are %d labels for %d agents", len(p.Labels), n)
	case !rises(1, p.Grown, n), !rises(minSets-1, p.Extended, p.Sets), !rises(-1, p.Dropped, n):
		return badPlan("a tournament of %d agents and %d sets cannot have grown from %v and %v, and lost %v", n, p.Sets, p.Grown, p.Extended, p.Dropped)
	case p.Gauntlet && !p.plays(0):
		return badPlan("a gauntlet cannot lose its first agent")
	}
	seen := map[string]bool{}
	for _, agent := range p.playing() {
		if label := p.label(agent); label != "" && seen[label] {
			return badPlan("two agents have the label %.40q", label)
		}
		seen[p.label(agent)] = true
	}
	return nil
}

func (p Plan) digest() string {
	data, _ := json.Marshal(p) // all its fields can be
	return fmt.Sprintf("%.8x", sha256.Sum256(data))
}

// origin is the plan without all that may be amended.
func (p Plan) origin() Plan {
	first := func(before []int, now int) int { return append(slices.Clone(before), now)[0] }
	return Plan{Table: p.Table, Agents: p.Agents[:first(p.Grown, len(p.Agents))], Seed: p.Seed, Sets: first(p.Extended, p.Sets)}
}

func (p Plan) plays(agent int) bool { return !slices.Contains(p.Dropped, agent) }

// playing lists the agents that have not been dropped.
func (p Plan) playing() []int {
	return slices.DeleteFunc(upTo(len(p.Agents)), func(agent int) bool { return !p.plays(agent) })
}

// bounds returns the first set of each shard, and then the number of sets.
func (p Plan) bounds() []int {
	bounds := []int{0}
	for _, end := range append(slices.Clone(p.Extended), p.Sets) {
		first := bounds[len(bounds)-1]
		shards := int64(min(end-first, maxShards))
		for shard := range shards {
			bounds = append(bounds, first+int((shard+1)*int64(end-first)/shards))
		}
	}
	return bounds
}

func (p Plan) shards() int { return len(p.bounds()) - 1 }

func (p Plan) label(agent int) string {
	if agent < len(p.Labels) {
		return p.Labels[agent]
	}
	return ""
}

// labels returns each agent's label, or else its name, with a number on those that repeat. One that has been dropped has none.
func (p Plan) labels() []string {
	labels := make([]string, len(p.Agents))
	for _, agent := range p.playing() {
		name := cmp.Or(p.label(agent), p.Agents[agent])
		label := name
		for n := 2; slices.Contains(labels[:agent], label); n++ {
			label = fmt.Sprintf("%s (%d)", name, n)
		}
		labels[agent] = label
	}
	return labels
}
