package ruler

import (
	"math/bits"
	"strings"

	"github.com/rlcard/rlcard/env/cards"
)

// Order says which ranks beat which. The zero value is the inventor's, from 2 up
// to the ace. The house rules twos-high and revolution bring three more.
type Order struct{ twosHigh, reversed bool }

// Strength returns a rank's place in the order, from 0 for the weakest to 12.
func (o Order) Strength(rank cards.Rank) int {
	strength := int(rank)
	if o.twosHigh {
		strength = (strength + cards.Ranks - 1) % cards.Ranks
	}
	if o.reversed {
		return cards.Ranks - 1 - strength
	}
	return strength
}

// Rank returns the rank that has a strength.
func (o Order) Rank(strength int) cards.Rank {
	if o.reversed {
		strength = cards.Ranks - 1 - strength
	}
	if o.twosHigh {
		strength = (strength + 1) % cards.Ranks
	}
	return cards.Rank(strength)
}

// Sort returns a hand's counts by strength, in place of by rank.
func (o Order) Sort(hand cards.Counts) (sorted cards.Counts) {
	if o == (Order{}) {
		return hand
	}
	for rank := range cards.Rank(cards.Ranks) {
		sorted[o.Strength(rank)] = hand[rank]
	}
	return sorted
}

// List returns one rank for each card of a hand, weakest first.
func (o Order) List(hand cards.Counts) []cards.Rank {
	list := o.Sort(hand).List()
	for i, strength := range list {
		list[i] = o.Rank(int(strength))
	}
	return list
}

// names returns List as text. It is never nil.
func (o Order) names(hand cards.Counts) []string {
	names := []string{}
	for _, rank := range o.List(hand) {
		names = append(names, rank.String())
	}
	return names
}

// Show words a hand for people, weakest first.
func (o Order) Show(hand cards.Counts) string { return strings.Join(o.names(hand), " ") }

// strengths turns a bit for each rank into a bit for each strength.
func (o Order) strengths(ranks uint16) uint16 {
	if o.twosHigh {
		ranks = ranks>>1 | ranks&1<<(cards.Ranks-1)
	}
	if o.reversed {
		return bits.Reverse16(ranks) >> (16 - cards.Ranks)
	}
	return ranks
}

// weakest and strongest return a rank of a hand that is not empty.
func (o Order) weakest(hand *cards.Counts) cards.Rank {
	return o.Rank(int(lowest(o.strengths(hand.AtLeast(1)))))
}

func (o Order) strongest(hand *cards.Counts) cards.Rank {
	return o.Rank(int(highest(o.strengths(hand.AtLeast(1)))))
}

// between returns the cards of a hand whose strengths are from low to high.
func (o Order) between(hand cards.Counts, low, high int) cards.Counts {
	for strength := range low {
		hand[o.Rank(strength)] = 0
	}
	for strength := high + 1; strength < cards.Ranks; strength++ {
		hand[o.Rank(strength)] = 0
	}
	return hand
}

func lowest(ranks uint16) cards.Rank  { return cards.Rank(bits.TrailingZeros16(ranks)) }
func highest(ranks uint16) cards.Rank { return cards.Rank(bits.Len16(ranks) - 1) }
