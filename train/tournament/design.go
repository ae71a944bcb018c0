package tournament

import (
	"slices"

	"github.com/rlcard/rlcard/env"
)

const (
	maxMixed = 6 // different agents at one table: the choices to count double with each
	maxRings = 2 // of mixed tables that are drawn anew for each set
)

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
	// shuffled lists runs of the agents that change places among themselves for each set, so that each meets the same field.
	shuffled [][]int
}

// groupKey is a pair, the lower first, or else mixedGroup and how many agents the group has.
type groupKey struct{ a, b int }

const mixedGroup = -1

func (k groupKey) mixed() bool { return k.a == mixedGroup }

// design is all the seatings of a plan.
type design struct {
	players int
	seed    uint64
	groups  []*group
	// balanced reports that in the last mixed group every agent has as many seats, and meets the same field.
	balanced bool
}

func newDesign(plan Plan, players int) *design {
	d, before := &design{players: players, seed: plan.Seed}, 0
	for _, n := range append(slices.Clone(plan.Grown), len(plan.Agents)) {
		d.grow(plan, before, n)
		before = n
	}
	return d
}

// grow takes the seatings of a plan's first n agents, less those that have only the agents from before.
func (d *design) grow(plan Plan, before, n int) {
	playing := slices.DeleteFunc(upTo(n), func(agent int) bool { return !plan.plays(agent) })
	old, _ := slices.BinarySearch(playing, before)
	if old == len(playing) {
		return
	}
	shuffles := plan.Format > 1 && !symmetric(len(playing), d.players)
	pairs, mixed := d.pairSeatings(n), d.mixedSeatings(playing, shuffles)
	all, groups, offset := slices.Concat(pairs, mixed), map[groupKey]*group{}, 0
	if before > 0 {
		offset = int(env.Nth(env.Stream(d.seed, "added agents"), n))
	}
	whole := true // no mixed seating is left out
	for i, agents := range all {
		key := groupKey{mixedGroup, len(playing)}
		if i < len(pairs) {
			key = groupKey{slices.Min(agents), slices.Max(agents)}
		}
		if slices.Max(agents) < before || plan.Gauntlet && key.a != 0 || !key.mixed() && (!plan.plays(key.a) || !plan.plays(key.b)) {
			whole = whole && !key.mixed()
			continue
		}
		if groups[key] == nil {
			groups[key] = &group{groupKey: key, agents: []int{key.a, key.b}}
			if key.mixed() {
				groups[key].agents = playing
			}
			d.groups = append(d.groups, groups[key])
		}
		g := groups[key]
		g.seatings = append(g.seatings, seating{agents, g, offset + i, len(all)})
	}
	d.balanced = whole && (shuffles || symmetric(len(playing), d.players))
	if g := groups[groupKey{mixedGroup, len(playing)}]; g != nil && shuffles {
		if g.shuffled = [][]int{playing}; !whole { // each table must keep its newcomer
			g.shuffled = [][]int{playing[:old], playing[old:]}
		}
	}
}

// symmetric reports whether the windows on one ring of n agents have every two of them meet as often.
func symmetric(n, players int) bool { return n <= maxMixed && (players%n <= 1 || players%n == n-1) }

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
func (d *design) mixedSeatings(playing []int, shuffles bool) (seatings [][]int) {
	n := len(playing)
	if d.players == 2 || n < 2 || n == 2 && d.players == 3 { // every table is one against copies
		return nil
	}
	ring, rng, rings := slices.Clone(playing), env.NewRand(env.Stream(d.seed, "mixed tables")), (n+2)/4
	if shuffles {
		rings = min(rings, maxRings)
	}
	for range rings {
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
		s.group.substitute(dst, env.NewRand(env.Nth(env.Stream(d.seed, "field"), set)))
		rng := env.NewRand(env.Nth(env.Stream(d.seed, "seating"), s.first+set*s.step))
		env.Shuffle(dst, &rng)
	}
	slices.Reverse(dst) // three reversals rotate
	slices.Reverse(dst[:player])
	slices.Reverse(dst[player:])
}

// substitute puts each agent's stand-in for a set in its seats.
func (g *group) substitute(seats []int, rng env.Rand) {
	var standIn, order [maxAgents]int
	for _, run := range g.shuffled {
		env.Shuffle(order[:copy(order[:], run)], &rng)
		for i, agent := range run {
			standIn[agent] = order[i]
		}
	}
	for seat := 0; seat < len(seats) && g.shuffled != nil; seat++ {
		seats[seat] = standIn[seats[seat]]
	}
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
