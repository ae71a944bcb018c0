package ruler

import (
	"math/bits"

	"github.com/rlcard/rlcard/env/cards"
)

// encodingVersion covers the action numbers, Observe and Features. Stored models
// depend on all three: docs/environment.md describes them, and a test pins them.
const encodingVersion = 1

const (
	phaseSize    = 6
	shapeSize    = 8
	seatSize     = 12
	opponentSize = cards.Ranks + len(seat{}.declined)
)

func (g *game) observationSize() int {
	return 2*cards.Ranks*g.copies + shapeSize + cards.Ranks + g.copies + phaseSize + g.players +
		2*cards.Ranks + g.players*seatSize + (g.players-1)*opponentSize
}

// Observe writes the player's observation.
func (v *View) Observe(dst []float32) {
	g, p, me := v.game, v.public, v.seat()
	hand, unseen := &v.own.hand, v.Unseen()
	dst = dst[:g.observationSize()]

	dst = putCards(dst, hand, g.decks)
	dst = putCards(dst, &unseen, g.decks)
	dst = putShape(dst, hand, &unseen)

	rank, count := Cards(p.top)
	dst = putSteps(dst, cards.Ranks, (int(rank)+1)*min(count, 1))
	dst = putSteps(dst, g.copies, count)

	trading := p.trading(g)
	*(*[phaseSize]float32)(dst) = [...]float32{
		flag(p.top == Pass && !trading), flag(trading), flag(trading && p.given == 0),
		flag(p.round == 0), flag(p.round+1 < g.rounds), flag(p.round+2 < g.rounds),
	}
	dst = dst[phaseSize:]
	clear(dst[:g.players])
	dst[me] = 1
	dst = dst[g.players:]

	known := v.withPartner()
	dst = putCounts(dst, &known, 1)
	dst = putCounts(dst, &v.own.got, 1)

	perCard := float32(g.players) / float32(len(g.deck))
	for i, s := 0, me; i < g.players; i, s = i+1, s+1 {
		if s == g.players {
			s = 0
		}
		seat := &p.seats[s]
		*(*[8]float32)(dst) = *(*[8]float32)(steps[maxCopies-min(seat.left, 8):])
		dst[8], dst[9] = float32(seat.left)*perCard, float32(p.passed>>s&1)
		dst[10], dst[11] = flag(p.top != Pass && p.owner == s), flag(p.turn == s)
		dst = dst[seatSize:]
		if i > 0 {
			dst = putCounts(dst, &seat.played, 0.5/float32(g.decks))
			for size, weakness := range seat.declined {
				dst[size] = float32(weakness) * (1.0 / cards.Ranks)
			}
			dst = dst[len(seat.declined):]
		}
	}
}

// steps holds ones, then zeros, so that a slice of it starts with any number of ones.
var steps = [2 * maxCopies]float32{1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}

// putSteps writes size floats of which the first n are 1. Like the other put
// functions, it returns the rest of dst.
func putSteps(dst []float32, size, n int) []float32 {
	copy(dst[:size], steps[maxCopies-n:])
	return dst[size:]
}

// putCards writes each rank's count in steps, deck by deck.
func putCards(dst []float32, counts *cards.Counts, decks int) []float32 {
	for deck := range decks {
		block := (*[cards.Ranks * cards.Suits]float32)(dst)
		for rank, n := range counts[:cards.Ranks] {
			*(*[cards.Suits]float32)(block[rank*cards.Suits:]) = *(*[cards.Suits]float32)(steps[maxCopies-int(n)+deck*cards.Suits:])
		}
		dst = dst[len(block):]
	}
	return dst
}

func putCounts(dst []float32, counts *cards.Counts, scale float32) []float32 {
	for rank := range dst[:cards.Ranks] {
		dst[rank] = float32(counts[rank]) * scale
	}
	return dst[cards.Ranks:]
}

// putShape sums a hand up: its sets by size, and how many of them can be beaten.
func putShape(dst []float32, hand, unseen *cards.Counts) []float32 {
	held := hand.AtLeast(1)
	sets, beatable := bits.OnesCount16(held), bits.OnesCount16(held&^unbeatable(hand, unseen))
	*(*[shapeSize]float32)(dst) = [...]float32{
		float32(sets) / 4,
		float32(bits.OnesCount16(hand.AtLeast(2))) / 2,
		float32(bits.OnesCount16(hand.AtLeast(3))) / 2,
		float32(sets-beatable) / 2,
		flag(sets <= 1), flag(sets <= 2), flag(beatable <= 1), flag(beatable <= 2),
	}
	return dst[shapeSize:]
}

// unbeatable returns the ranks whose whole set in hand no unseen cards can beat.
func unbeatable(hand, unseen *cards.Counts) uint16 {
	most := 0
	for unseen.AtLeast(most+1) != 0 {
		most++
	}
	if most == 0 {
		return hand.AtLeast(1)
	}
	return hand.AtLeast(most+1) | hand.AtLeast(most)&^(1<<highest(unseen.AtLeast(most))-1)
}

func flag(on bool) float32 {
	var n uint8 // an integer, so that the compiler needs no branch
	if on {
		n = 1
	}
	return float32(n)
}
