package tournament

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/rlcard/rlcard/env"
)

const (
	// MaxAgents bounds a tournament, whose work grows with the square of its agents.
	MaxAgents = 128

	minSets   = 2 // one set says nothing of how sets differ
	maxSets   = 1 << 30
	maxShards = 128
)

// Plan decides every game of a tournament.
type Plan struct {
	Format int       `json:"format"`
	Table  env.Table `json:"table"`
	Agents []string  `json:"agents"`
	// Digests has the [agents.Digest] of each name, if the caller knows them, so that
	// a model or a bot which has changed since is not taken for the same player.
	Digests map[string]string `json:"models,omitempty"`
	Seed    uint64            `json:"seed"`
	Sets    int               `json:"sets"` // of deals; each is played at every table, from every seat

	// Labels has what the result calls the first agents. An empty one stands for the agent's name.
	Labels []string `json:"labels,omitempty"`
	// Gauntlet leaves out all games but those between the first agent and each of the rest.
	Gauntlet bool `json:"gauntlet,omitempty"`
	// Grown has how many agents there were before each addition. [Create] keeps it.
	Grown []int `json:"grown,omitempty"`
}

// NewPlan plans a tournament in which each agent plays some games against copies
// of each other agent. They are rounded up to whole sets, and to at least two.
func NewPlan(game env.Game, agents []string, games int, seed uint64) (Plan, error) {
	spec := game.Spec()
	plan := Plan{Format: format, Table: spec.Table, Agents: agents, Seed: seed, Sets: max((games+spec.Players-1)/spec.Players, minSets)}
	return plan, plan.Check()
}

// Check reports why [Create] would refuse the plan.
func (p Plan) Check() error {
	if n := len(p.Agents); n < 2 || n > MaxAgents {
		return fmt.Errorf("a tournament takes from 2 to %d agents, not %d", MaxAgents, n)
	}
	if p.Sets < minSets || p.Sets > maxSets {
		return fmt.Errorf("a tournament takes from %d to %d sets of deals, not %d", minSets, maxSets, p.Sets)
	}
	if len(p.Labels) > len(p.Agents) {
		return fmt.Errorf("there are %d labels for %d agents", len(p.Labels), len(p.Agents))
	}
	for i, label := range p.Labels {
		if label != "" && slices.Contains(p.Labels[:i], label) {
			return fmt.Errorf("two agents have the label %.40q", label)
		}
	}
	before := 1
	for _, n := range p.Grown {
		if n <= before || n >= len(p.Agents) {
			return fmt.Errorf("a tournament of %d agents cannot have grown from %v", len(p.Agents), p.Grown)
		}
		before = n
	}
	return nil
}

func (p Plan) digest() string {
	data, _ := json.Marshal(p) // all its fields can be
	return fmt.Sprintf("%.8x", sha256.Sum256(data))
}

// origin is the plan without all that may be amended.
func (p Plan) origin() Plan {
	founders := append(slices.Clone(p.Grown), len(p.Agents))[0]
	return Plan{Table: p.Table, Agents: p.Agents[:founders], Seed: p.Seed, Sets: p.Sets}
}

// Shards returns how many shards there are. They are numbered from 0.
func (p Plan) Shards() int { return min(p.Sets, maxShards) }

// span returns a shard's sets: from first to just before end.
func (p Plan) span(shard int) (first, end int) {
	at := func(shard int) int { return int(int64(shard) * int64(p.Sets) / int64(p.Shards())) }
	return at(shard), at(shard + 1)
}

func (p Plan) label(agent int) string {
	if agent < len(p.Labels) {
		return p.Labels[agent]
	}
	return ""
}

// labels returns each agent's label, or else its name, with a number on those that repeat.
func (p Plan) labels() []string {
	labels := make([]string, 0, len(p.Agents))
	for agent, name := range p.Agents {
		name = cmp.Or(p.label(agent), name)
		label := name
		for n := 2; slices.Contains(labels, label); n++ {
			label = fmt.Sprintf("%s (%d)", name, n)
		}
		labels = append(labels, label)
	}
	return labels
}
