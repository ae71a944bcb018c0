package tournament

import (
	"slices"

	"github.com/rlcard/rlcard/env"
)

const maxMixed = 6 // different agents at one table: the choices to count double with each

// seating is who sits at one table. Each set of deals is played there once from every seat.
type seating struct {
	agents []int // by seat
	group  *group
	// Its random choices in set s are numbered first + s × step, which no later addition changes.
	first, step int
}

// group is the seatings whose games are stored together: the two of a pair of agents,
// each among copies of the other, or all the mixed ones that were planned at once.
type group struct {
	groupKey
	agents   []int // ascending
	seatings []seating
}

// groupKey is a pair, the lower first, or else mixedGroup and how many agents there were.
type groupKey struct{ a, b int }

const mixedGroup = -1

func (k groupKey) mixed() bool { return k.a == mixedGroup }

// design is all the seatings of a plan.
type design struct {
	players int
	seed    uint64
	groups  []*group
	// balanced reports that the last mixed group gives every agent as many seats.
	balanced bool
}

func newDesign(plan Plan, players int) *design {
	d, before := &design{players: players, seed: plan.Seed}, 0
	for _, n := range append(slices.Clone(plan.Grown), len(plan.Agents)) {
		d.grow(before, n, plan.Gauntlet)
		before = n
	}
	return d
}

// grow takes the seatings of a tournament of n agents, less those that have only the agents from before.
func (d *design) grow(before, n int, gauntlet bool) {
	pairs, mixed := d.pairSeatings(n), d.mixedSeatings(n)
	all, groups, offset := slices.Concat(pairs, mixed), map[groupKey]*group{}, 0
	if before > 0 {
		offset = int(env.Nth(env.Stream(d.seed, "added agents"), n))
	}
	d.balanced = true
	for i, agents := range all {
		key := groupKey{mixedGroup, n}
		if i < len(pairs) {
			key = groupKey{slices.Min(agents), slices.Max(agents)}
		}
		if slices.Max(agents) < before || gauntlet && key.a != 0 {
			d.balanced = d.balanced && !key.mixed()
			continue
		}
		if groups[key] == nil {
			groups[key] = &group{groupKey: key, agents: []int{key.a, key.b}}
			if key.mixed() {
				groups[key].agents = upTo(n)
			}
			d.groups = append(d.groups, groups[key])
		}
		g := groups[key]
		g.seatings = append(g.seatings, seating{agents, g, offset + i, len(all)})
	}
}

// pairSeatings puts each agent in seat 0, among copies of each other one.
func (d *design) pairSeatings(n int) (seatings [][]int) {
	for a := range n {
		for b := range n {
			if a < b || a > b && d.players > 2 { // with two players, one table serves both
				seatings = append(seatings, append([]int{a}, slices.Repeat([]int{b}, d.players-1)...))
			}
		}
	}
	return seatings
}

// mixedSeatings are windows on a shuffled ring of the agents, so all get as many seats.
func (d *design) mixedSeatings(n int) (seatings [][]int) {
	if d.players == 2 || n == 2 && d.players == 3 { // every table is one against copies
		return nil
	}
	ring, rng := upTo(n), env.NewRand(env.Stream(d.seed, "mixed tables"))
	for range (n + 2) / 4 {
		env.Shuffle(ring, &rng)
		for start := range ring {
			agents := make([]int, d.players)
			for seat := range agents {
				agents[seat] = ring[(start+seat%min(n, maxMixed))%n]
			}
			seatings = append(seatings, agents)
		}
	}
	return seatings
}

// seat writes the agents of a game, with seat 0 moved to a player. A mixed
// seating takes a new order for each set, because it matters who plays after whom.
func (d *design) seat(dst []int, s seating, set, player int) {
	copy(dst, s.agents)
	if s.group.mixed() {
		rng := env.NewRand(env.Nth(env.Stream(d.seed, "seating"), s.first+set*s.step))
		env.Shuffle(dst, &rng)
	}
	slices.Reverse(dst) // three reversals rotate
	slices.Reverse(dst[:player])
	slices.Reverse(dst[player:])
}

// games returns how many games some groups play on one set of deals.
func (d *design) games(groups []*group) (games int) {
	for _, g := range groups {
		games += len(g.seatings) * d.players
	}
	return games
}

func upTo(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}
