package ruler

import (
	"math/bits"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
)

// encodingVersion covers the action numbers, Observe and Features. Stored models
// depend on all three: docs/ruler.md describes them, and a test pins them.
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
	hand := &v.own.hand
	var unseen, known cards.Counts
	v.unseen(&unseen)
	v.withPartner(&known)
	dst = dst[:g.observationSize()]

	dst = putCards(dst, hand, g.decks)
	dst = putCards(dst, &unseen, g.decks)
	dst = putShape(dst, hand, &unseen)

	rank, count := Cards(p.top)
	dst = putSteps(dst, cards.Ranks, (int(rank)+1)*min(count, 1))
	dst = putSteps(dst, g.copies, count)

	trading, phase := p.trading(g), (*[phaseSize]float32)(dst)
	phase[0], phase[1], phase[2] = flag(p.top == Pass)-flag(trading), flag(trading), flag(p.given == 0)
	phase[3], phase[4], phase[5] = flag(p.round == 0), flag(p.round+1 < g.rounds), flag(p.round+2 < g.rounds)
	dst = dst[phaseSize:]
	clear(dst[:g.players])
	dst[me] = 1
	dst = dst[g.players:]

	dst = putCounts(dst, &known, &wholes)
	dst = putCounts(dst, &v.own.got, &wholes)

	perCard, owners := float32(g.players)/float32(len(g.deck)), uint32(min(count, 1))<<p.owner
	for i, s := 0, me; i < g.players; i, s = i+1, s+1 {
		if s == g.players {
			s = 0
		}
		seat, out := &p.seats[s], (*[seatSize]float32)(dst)
		*(*quad)(out[:]), *(*quad)(out[4:]) = quads[0][seat.left], quads[1][seat.left]
		out[8], out[9], out[10], out[11] = wholes[seat.left]*perCard, wholes[p.passed>>s&1], wholes[owners>>s&1], flag(p.turn == s)
		dst = dst[seatSize:]
		if i > 0 {
			dst = putCounts(dst, &seat.played, &halves[g.decks-1])
			for size, weakness := range seat.declined {
				dst[size] = wholes[weakness] * (1.0 / cards.Ranks)
			}
			dst = dst[len(seat.declined):]
		}
	}
}

// quad is four floats, which the CPU moves as one.
type quad = [cards.Suits]float32

// Looking floats up is quicker than converting integers. For a count n:
var (
	wholes [256]float32           // n
	halves [maxDecks][256]float32 // n/2 for each deck in play
	quads  [maxDecks][256]quad    // steps: quads[i][n][j] is 1 if n exceeds 4i+j
)

func init() {
	for n := range wholes {
		wholes[n] = float32(n)
		for deck := range maxDecks {
			halves[deck][n] = float32(n) / float32(2*(deck+1))
			for j := range min(n-deck*cards.Suits, cards.Suits) {
				quads[deck][n][j] = 1
			}
		}
	}
}

// putSteps writes size floats of which the first n are 1. Like the other put
// functions, it returns the rest of dst. It may scribble on the next three floats.
func putSteps(dst []float32, size, n int) []float32 {
	for i := 0; i*cards.Suits < size; i++ {
		*(*quad)(dst[i*cards.Suits:]) = quads[i][uint8(n)]
	}
	return dst[size:]
}

// putCards writes each rank's count in steps, deck by deck.
func putCards(dst []float32, counts *cards.Counts, decks int) []float32 {
	for deck := range decks {
		out, steps := (*[cards.Ranks * cards.Suits]float32)(dst), &quads[deck]
		for rank := range cards.Ranks {
			*(*quad)(out[rank*cards.Suits:]) = steps[counts[rank]]
		}
		dst = dst[len(out):]
	}
	return dst
}

func putCounts(dst []float32, c *cards.Counts, floats *[256]float32) []float32 {
	out := (*[cards.Ranks]float32)(dst)
	out[0], out[1], out[2], out[3], out[4] = floats[c[0]], floats[c[1]], floats[c[2]], floats[c[3]], floats[c[4]]
	out[5], out[6], out[7], out[8] = floats[c[5]], floats[c[6]], floats[c[7]], floats[c[8]]
	out[9], out[10], out[11], out[12] = floats[c[9]], floats[c[10]], floats[c[11]], floats[c[12]]
	return dst[cards.Ranks:]
}

// putShape sums a hand up: its sets by size, and how many of them can be beaten.
func putShape(dst []float32, hand, unseen *cards.Counts) []float32 {
	held, out := hand.AtLeast(1), (*[shapeSize]float32)(dst)
	sets, beatable := bits.OnesCount16(held), bits.OnesCount16(held&^unbeatable(hand, unseen))
	out[0], out[1] = wholes[sets]/4, wholes[bits.OnesCount16(hand.AtLeast(2))]/2
	out[2], out[3] = wholes[bits.OnesCount16(hand.AtLeast(3))]/2, wholes[sets-beatable]/2
	out[4], out[5], out[6], out[7] = flag(sets <= 1), flag(sets <= 2), flag(beatable <= 1), flag(beatable <= 2)
	return dst[shapeSize:]
}

// unbeatable returns the ranks whose whole set in hand no unseen cards can beat.
func unbeatable(hand, unseen *cards.Counts) uint16 {
	var best env.Action // the strongest play that they hold
	for rank, n := range unseen[:cards.Ranks] {
		best = max(best, Play(cards.Rank(rank), int(n)))
	}
	rank, most := Cards(best)
	if most == 0 {
		return hand.AtLeast(1)
	}
	return hand.AtLeast(most+1) | hand.AtLeast(most)&^(1<<rank-1)
}

func flag(on bool) float32 {
	var n uint8 // an integer, so that the compiler needs no branch
	if on {
		n = 1
	}
	return wholes[n]
}
