package ruler

import (
	"math/bits"
	"slices"

	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler/internal/vector"
)

// A set stands if no opponent can beat it. The chance of that is estimated by placing
// each unseen card with each player independently, by their share of those cards.
// It is 1 only when the set is certain to stand.

// chances has the chance that a set of one size stands, for each level.
type chances vector.Row

// shortage has, for each number of unseen cards of a rank, the chance that no
// opponent holds a given number of them. Its length spares a check of the index.
type shortage [32]float32

// estimate fills in the chances against the seats in opponents, for sets from one size up.
// The table is by size.
func (v *View) estimate(table []chances, from int, unseen *cards.Counts, opponents uint32) {
	var buffer [32]opponent
	count, perCard := uint(0), shareSteps/wholes[uint8(max(unseen.Len(), 1))]
	for ; opponents != 0; opponents, count = opponents&(opponents-1), count+1 {
		left := v.public.seats[bits.TrailingZeros32(opponents)].left
		share := uint8(float32(wholes[left]*perCard) + 0.5)
		buffer[count%32] = opponent{left, share + one(share == 0)}
	}
	g, list := v.game, buffer[:count]
	var first, second shortage
	same, larger := &first, &second
	same.fill(list, from, g.decks)
	for size := from; size < len(table); size++ {
		larger.fill(list, size+1, g.decks)
		if g.house != 0 {
			table[size].fillByHouseRules(g, size, *unseen, same, larger)
		} else {
			table[size].fill(unseen, same, larger)
		}
		same, larger = larger, same
	}
}

// opponent is the size of a hand, and its share of the unseen cards in shareSteps.
type opponent struct{ left, share uint8 }

func (s *shortage) fill(opponents []opponent, size, decks int) {
	s[0] = 1
	for deck := range uint(decks) {
		byShare, a, b, c, d := &fewerThan[size][deck%maxDecks], float32(1), float32(1), float32(1), float32(1)
		for _, o := range opponents {
			fewer := &byShare[o.share&-one(o.left >= uint8(size))%64]
			a, b, c, d = a*fewer[0], b*fewer[1], c*fewer[2], d*fewer[3]
		}
		out := (*quad)(s[deck%maxDecks*cards.Suits+1:])
		out[0], out[1], out[2], out[3] = a, b, c, d
	}
}

// fill works by the inventor's rules: a higher level needs as many cards, and any other needs
// one more. The products are written out, since Go unrolls no loop.
func (c *chances) fill(unseen *cards.Counts, same, larger *shortage) {
	chance := float32(1)
	down := func(level int) { c[level], chance = chance, chance*same[unseen[level]%32] }
	up := func(level int) { chance *= larger[unseen[level]%32]; c[level] *= chance }
	down(12)
	down(11)
	down(10)
	down(9)
	down(8)
	down(7)
	down(6)
	down(5)
	down(4)
	down(3)
	down(2)
	down(1)
	down(0)
	chance = 1
	up(0)
	up(1)
	up(2)
	up(3)
	up(4)
	up(5)
	up(6)
	up(7)
	up(8)
	up(9)
	up(10)
	up(11)
	up(12)
}

func (c *chances) fillByHouseRules(g *game, size int, unseen cards.Counts, same, larger *shortage) {
	if g.house.Has(SameSize) {
		larger = &noShortage
	}
	if g.reverses(size) { // it must be beaten in the other order
		slices.Reverse(unseen[:cards.Ranks])
	}
	c.fill(&unseen, same, larger)
	if g.house.Has(EqualSkips) { // each set fares as the next weaker would
		copy(c[1:cards.Ranks], c[:])
		c[0] = 1
		for _, n := range unseen[:cards.Ranks] {
			c[0] *= same[n]
		}
	}
	if g.reverses(size) {
		slices.Reverse(c[:cards.Ranks])
	}
	if g.house.Has(TopClears) {
		c[topLevel] = 1
	}
}

var noShortage = shortage(slices.Repeat([]float32{1}, len(shortage{})))

const shareSteps = 32

// fewerThan[size][i][share][j] is the binomial chance of getting fewer than size of 4i+j+1 cards,
// each with probability share/shareSteps. It is kept under 1 unless that is certain.
var fewerThan [maxCopies + 2][maxDecks][64]quad

func init() {
	for share := range shareSteps + 1 {
		p := float64(share) / shareSteps
		exactly := [maxCopies + 2]float64{1}
		for n := range maxCopies {
			for k := n + 1; k > 0; k-- {
				exactly[k] = float64(exactly[k]*(1-p)) + float64(exactly[k-1]*p)
			}
			exactly[0] *= 1 - p
			sum := 0.0
			for size := 1; size < len(fewerThan); size++ {
				sum += exactly[size-1]
				chance := &fewerThan[size][n/cards.Suits][share][n%cards.Suits]
				if *chance = float32(min(sum, 0.9999)); size > n+1 || share == 0 {
					*chance = 1
				}
			}
		}
	}
}

// unbeatable returns the levels whose whole set in hand no unseen cards can beat.
func (g *game) unbeatable(hand, unseen *cards.Counts) (levels uint16) {
	if g.house != 0 {
		return g.unbeatableByHouseRules(hand, unseen)
	}
	for most := g.copies; most > 0; most-- {
		if best := unseen.AtLeast(most); best != 0 {
			return hand.AtLeast(most+1) | hand.AtLeast(most)&^(1<<highest(best)-1)
		}
	}
	return hand.AtLeast(1)
}

func (g *game) unbeatableByHouseRules(hand, unseen *cards.Counts) (levels uint16) {
	for held := hand.AtLeast(1); held != 0; held &= held - 1 {
		level := lowest(held)
		size, bit := int(hand[level]), uint16(1)<<level
		beaters := ^(bit<<1 - 1)
		if g.reverses(size) {
			beaters = bit - 1
		}
		if g.house.Has(EqualSkips) {
			beaters |= bit
		}
		if g.house.Has(TopClears) && level == topLevel ||
			unseen.AtLeast(size)&beaters == 0 && (g.house.Has(SameSize) || unseen.AtLeast(size+1) == 0) {
			levels |= bit
		}
	}
	return levels
}
