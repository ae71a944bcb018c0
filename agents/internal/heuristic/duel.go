package heuristic

import (
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler"
)

// set is some cards of one rank. The zero set is a lead, which anything beats.
type set struct {
	size int
	rank cards.Rank
}

// setsOf lists a hand's whole sets, weakest first.
func setsOf(hand cards.Counts) (sets []set) {
	for size := 1; hand.AtLeast(size) != 0; size++ {
		for rank, n := range hand[:cards.Ranks] {
			if int(n) == size {
				sets = append(sets, set{size, cards.Rank(rank)})
			}
		}
	}
	return sets
}

// margin judges an action against the last opponent, whose hand is the unseen cards. Whoever
// has more answers to the other's sets wins the race to go out, so 0 or more promises a win. Each
// hand's weakest set needs no answer, since it goes last.
func (c *count) margin(action env.Action) float64 {
	mine, theirs, top := setsOf(c.hand), setsOf(c.unseen), set{}
	if action != ruler.Pass {
		rank, size, rest := c.split(action)
		mine, top = setsOf(rest), set{size, rank}
	}
	if len(mine) == 0 {
		return 0
	}
	return float64(c.answers(mine, theirs[1:]) - c.answers(theirs, append(slices.Clone(mine[1:]), top)))
}

// answers counts the targets that some sets can beat, each with a different one.
func (c *count) answers(sets, targets []set) (n int) {
	sets = slices.Clone(sets)
	for _, target := range targets {
		if i := slices.IndexFunc(sets, func(s set) bool { return c.beats(s, target) }); i >= 0 {
			sets, n = slices.Delete(sets, i, i+1), n+1
		}
	}
	return n
}

func (c *count) beats(s, top set) bool {
	switch {
	case top.size == 0:
		return true
	case s.size < top.size || c.clearing>>top.rank&1 == 1:
		return false
	}
	return s.rank > top.rank || s.rank == top.rank && c.equalBeats || s.size > top.size && !c.sameSize
}
