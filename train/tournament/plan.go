package tournament

import (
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
	maxMixed  = 6 // different agents at one table: the choices to count double with each
)

// Plan decides every game of a tournament.
type Plan struct {
	Format int       `json:"format"`
	Table  env.Table `json:"table"`
	Agents []string  `json:"agents"`
	// Models has a digest for each agent that is a model file, if the caller knows
	// them, so that a model which has changed since is not taken for the same player.
	Models map[string]string `json:"models,omitempty"`
	Seed   uint64            `json:"seed"`
	Sets   int               `json:"sets"` // of deals; each is played at every table, from every seat
}

// NewPlan plans a tournament in which each agent plays some games against copies
// of each other agent. They are rounded up to whole sets, and to at least two.
func NewPlan(game env.Game, agents []string, games int, seed uint64) (Plan, error) {
	spec := game.Spec()
	plan := Plan{Format: format, Table: spec.Table, Agents: agents, Seed: seed, Sets: max((games+spec.Players-1)/spec.Players, minSets)}
	return plan, plan.check()
}

func (p Plan) check() error {
	if n := len(p.Agents); n < 2 || n > MaxAgents {
		return fmt.Errorf("a tournament takes from 2 to %d agents, not %d", MaxAgents, n)
	}
	if p.Sets < minSets || p.Sets > maxSets {
		return fmt.Errorf("a tournament takes from %d to %d sets of deals, not %d", minSets, maxSets, p.Sets)
	}
	return nil
}

// Shards returns how many shards there are. They are numbered from 0.
func (p Plan) Shards() int { return min(p.Sets, maxShards) }

// span returns a shard's sets: from first to just before end.
func (p Plan) span(shard int) (first, end int) {
	at := func(shard int) int { return int(int64(shard) * int64(p.Sets) / int64(p.Shards())) }
	return at(shard), at(shard + 1)
}

// labels returns the agents' names, with a number on those that repeat.
func (p Plan) labels() []string {
	labels := make([]string, 0, len(p.Agents))
	for _, name := range p.Agents {
		label := name
		for n := 2; slices.Contains(labels, label); n++ {
			label = fmt.Sprintf("%s (%d)", name, n)
		}
		labels = append(labels, label)
	}
	return labels
}

// design is the tables at which each set of deals is played.
type design struct {
	players int
	tables  [][]int // an agent for each seat
	pairs   int     // the first tables, where the agent in seat 0 meets copies of one other
	seed    uint64
}

func newDesign(agents, players int, seed uint64) *design {
	d := &design{players: players, seed: env.Stream(seed, "seating")}
	for a := range agents {
		for b := range agents {
			if a < b || a > b && players > 2 { // with two players, one table serves both
				d.tables = append(d.tables, append([]int{a}, slices.Repeat([]int{b}, players-1)...))
			}
		}
	}
	d.pairs = len(d.tables)
	if players == 2 || agents == 2 && players == 3 { // every table is one against copies
		return d
	}

	// A mixed table is a window on a shuffled ring of the agents, so all get as many seats.
	ring, rng := make([]int, agents), env.NewRand(env.Stream(seed, "mixed tables"))
	for a := range ring {
		ring[a] = a
	}
	for range (agents + 2) / 4 {
		env.Shuffle(ring, &rng)
		for start := range ring {
			table := make([]int, players)
			for seat := range table {
				table[seat] = ring[(start+seat%min(agents, maxMixed))%agents]
			}
			d.tables = append(d.tables, table)
		}
	}
	return d
}

func (d *design) gamesPerSet() int { return len(d.tables) * d.players }

// locate splits a game's number.
func (d *design) locate(game int) (set, table, rotation int) {
	return game / d.gamesPerSet(), game / d.players % len(d.tables), game % d.players
}

// seat is an eval.Schedule's Seat. A mixed table takes a new order for each set,
// because it matters who plays after whom.
func (d *design) seat(dst []int, game int) (deals int) {
	set, table, rotation := d.locate(game)
	copy(dst, d.tables[table])
	if table >= d.pairs {
		rng := env.NewRand(env.Nth(d.seed, game/d.players))
		env.Shuffle(dst, &rng)
	}
	slices.Reverse(dst) // three reversals rotate
	slices.Reverse(dst[:rotation])
	slices.Reverse(dst[rotation:])
	return set
}
