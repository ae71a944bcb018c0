package env

import (
	"fmt"
	"slices"

	"github.com/rlcard/rlcard/env/cards"
)

// Chance decides a game's random events. It is a value, kept in the game's state.
// Deals and races have separate streams, so the play never changes a later deal.
type Chance struct {
	deals, races Rand
	script       *Script
}

// Seeded returns the Chance of Env.Reset.
func Seeded(seed uint64) Chance {
	return Chance{deals: NewRand(Nth(seed, 0)), races: NewRand(Nth(seed, 1))}
}

// Deal shuffles a deck. Its first card is then the top one.
func (c *Chance) Deal(deck []cards.Card) {
	Shuffle(deck, &c.deals)
	if s := c.script; s != nil && !follow(deck, &s.Deals, &s.dealt) && !s.recording {
		s.fail(fmt.Errorf("deal %d is missing, or is not the %d cards of this table", s.dealt, len(deck)))
	}
}

// Race puts two or more players in the order in which they are asked.
func (c *Chance) Race(players []int) {
	Shuffle(players, &c.races)
	if s := c.script; s != nil && !follow(players, &s.Races, &s.raced) && !s.recording {
		s.fail(fmt.Errorf("race %d is missing, or is not among players %v", s.raced, slices.Sorted(slices.Values(players))))
	}
}

// Script is a game's random events, written out. It serves one Env, and not its clones.
type Script struct {
	Deals [][]cards.Card
	Races [][]int

	recording    bool
	dealt, raced int
	err          error
}

// Record returns Seeded(seed), with each event written to the script as it happens.
func (s *Script) Record(seed uint64) Chance {
	*s = Script{recording: true}
	chance := Seeded(seed)
	chance.script = s
	return chance
}

// Replay returns a Chance that follows the script. Check Err after each step.
func (s *Script) Replay() Chance {
	*s = Script{Deals: s.Deals, Races: s.Races}
	return Chance{script: s}
}

// Err reports the first event that a replayed script could not supply.
func (s *Script) Err() error { return s.err }

// Unused counts the events that have not happened yet.
func (s *Script) Unused() (deals, races int) { return len(s.Deals) - s.dealt, len(s.Races) - s.raced }

func (s *Script) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

// follow puts items in the next written order, and reports whether there was
// one that fits. Past the last order, it writes down theirs.
func follow[T cards.Card | int](items []T, orders *[][]T, used *int) bool {
	*used++
	if *used > len(*orders) {
		*orders = append(*orders, slices.Clone(items))
		return false
	}
	order := (*orders)[*used-1]
	if !slices.Equal(slices.Sorted(slices.Values(order)), slices.Sorted(slices.Values(items))) {
		return false
	}
	copy(items, order)
	return true
}
