package solver

import (
	"math/bits"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler"
)

// hand is a player's cards, which the search changes in place. A set is all
// their cards of one rank.
type hand struct {
	counts  cards.Counts
	atLeast [maxCopies + 2]uint16 // for each size from 1, a bit for each rank with that many cards
}

func newHand(counts cards.Counts) hand {
	var h hand
	for rank, n := range counts[:cards.Ranks] {
		h.resize(cards.Rank(rank), int(n))
	}
	return h
}

// resize adds cards to a set, or removes them if change is negative.
func (h *hand) resize(rank cards.Rank, change int) {
	before := int(h.counts[rank])
	after := before + change
	h.counts[rank] = uint8(after)
	for size := min(before, after) + 1; size <= max(before, after); size++ {
		h.atLeast[size] ^= 1 << rank
	}
}

// sets returns the ranks of which the hand has exactly size cards.
func (h *hand) sets(size int) uint16 { return h.atLeast[size] &^ h.atLeast[size+1] }

// weakestOver returns the weakest play that beats another, or Pass if none does.
func (h *hand) weakestOver(top env.Action) env.Action {
	rank, count := ruler.Cards(top)
	if ranks := h.atLeast[count] & above(rank); ranks != 0 {
		return ruler.Play(lowest(ranks), count)
	}
	if ranks := h.atLeast[count+1]; ranks != 0 {
		return ruler.Play(lowest(ranks), count+1)
	}
	return ruler.Pass
}

// beaters counts the sets that beat a play, and the most plays that beat it if sets are split.
func (h *hand) beaters(rank cards.Rank, count int) (whole, split int) {
	higher := above(rank)
	whole = bits.OnesCount16(h.atLeast[count]&higher | h.atLeast[count+1])
	split = whole
	for times := 2; times*count <= maxCopies && h.atLeast[times*count] != 0; times++ {
		split += bits.OnesCount16(h.atLeast[times*count]&higher | h.atLeast[min(times*(count+1), maxCopies+1)])
	}
	return whole, split
}

func above(rank cards.Rank) uint16   { return 0xfffe << (rank & 15) }
func lowest(ranks uint16) cards.Rank { return cards.Rank(bits.TrailingZeros16(ranks)) }
