package ruler

import (
	"encoding/binary"
	"math/bits"

	"github.com/rlcard/rlcard/env/cards"
)

// sharedFeatures is how many action features every encoding has. They are all of encoding 1's.
const sharedFeatures = 24

// mostFeature is the greatest value of any feature: twelve lower ranks held, over 4.
const mostFeature = 3

// sortedCards is a player's hand and the unseen cards, by level.
type sortedCards struct {
	hand, unseen cards.Counts
	atLeast      [33]uint16 // for each size, a bit for each level with that many cards in hand
	most         int        // the size of the largest set in hand
}

func (c *sortedCards) fill(v *View, levels *levels) {
	c.hand = v.own.hand
	v.unseen(&c.unseen)
	levels.sort(&c.hand)
	levels.sort(&c.unseen)
	most := 0
	for c.atLeast[1] = c.hand.AtLeast(1); c.atLeast[most+1] != 0; most++ {
		c.atLeast[most+2] = c.hand.AtLeast(most + 2)
	}
	c.most = most
}

// describe writes the shared features at the start of each legal action's row, with the chances of a fair deal.
func (v *View) describe(dst []float32, width int, levels *levels) {
	if v.game.decks == 1 { // the tables are as small as can be, since clearing them takes time
		var tables [2 * (cards.Suits + 1)]chances
		v.describeFairly(dst, width, levels, tables[:])
	} else {
		var tables [2 * (maxCopies + 1)]chances
		v.describeFairly(dst, width, levels, tables[:])
	}
}

func (v *View) describeFairly(dst []float32, width int, levels *levels, tables []chances) {
	var c sortedCards
	c.fill(v, levels)
	p := v.public
	others, topCount := p.holding&^(1<<v.seat()), int(levels.plays[uint8(p.top)].count)
	later, smallest := tables[:c.most+1], 1
	if topCount == c.most { // so no set is split
		smallest = c.most
	}
	v.estimate(later, smallest, &c.unseen, others)
	now := later
	if p.passed&others != 0 {
		now = tables[len(later):][:len(later)]
		v.estimate(now, topCount, &c.unseen, others&^p.passed)
	}
	v.describeWith(dst, width, levels, &c, now, later)
}

// describeWith takes, by size, how a set would fare in this trick and in a later one
// that everybody is in. A pass is all zeros, and a gift counts as one card.
func (v *View) describeWith(dst []float32, width int, levels *levels, c *sortedCards, now, later []chances) {
	plays := v.Legal()
	if len(plays) > 0 && plays[0] == Pass {
		*(*[sharedFeatures]float32)(dst) = [sharedFeatures]float32{}
		plays, dst = plays[1:], dst[width:]
	}
	if len(plays) == 0 {
		return
	}
	g, p, hand, unseen, atLeast := v.game, v.public, &c.hand, &c.unseen, &c.atLeast
	held, others := atLeast[1], p.holding&^(1<<v.seat())
	beatable := held &^ g.unbeatable(hand, unseen)
	ending, topCount := ones(beatable) <= 2, levels.plays[uint8(p.top)].count
	fewest := uint8(255)
	for seats := others &^ p.passed; seats != 0; seats &= seats - 1 {
		fewest = min(fewest, p.seats[bits.TrailingZeros32(seats)].left)
	}
	below := unseenBelow(unseen)
	perUnseen, perCopy := 2/max(wholes[below[cards.Ranks]], 1), 2/wholes[uint8(g.copies)]

	for i, a := range plays {
		row := (*[sharedFeatures]float32)(dst[i*width:])
		play := levels.plays[uint8(a)]
		level, count := play.level%16, play.count%32
		have := hand[level] % 32
		rest, bit := have-count, uint16(1)<<level
		lower, higher := bit-1, -(bit << 1)
		stands := now[count][level]

		row[0] = 1
		row[2] = wholes[count] * perCopy
		row[3] = wholes[level] * (1.0 / 6)
		row[4] = flag(stands >= 1)
		row[5] = stands
		row[6] = wholes[ones(held&lower)] / 4
		row[7] = flag(held&higher == 0)
		row[8] = flag(held&lower == 0)
		row[16] = later[have][level]
		row[18] = flag(count > topCount)
		row[20] = halvesToTwo[ones(atLeast[count]&higher|atLeast[count+1]&^bit)%16]
		row[21] = flag(count > fewest)
		row[22] = flag(count == 1)
		row[23] = wholes[below[level]] * perUnseen

		restStands, kept := later[rest][level], bit&-uint16(one(rest > 0))
		alike := atLeast[have] &^ atLeast[have+1]
		row[1] = flag(rest == 0)
		row[9] = flag(alike&lower|kept == 0)
		row[10] = flag(alike&higher|kept == 0)
		row[11] = wholes[rest] * perCopy
		row[12] = flag(rest == 1)
		row[17] = restStands

		row[13], row[14], row[15], row[19] = 0, 0, 0, 0
		if ending { // else at least two beatable sets are left, whatever is played
			setsAfter, beatableAfter := held&^bit|kept, beatable&^bit|kept&-uint16(one(restStands < 1))
			row[13] = flag(setsAfter == 0)
			row[14] = stands * flag(setsAfter&(setsAfter-1) == 0)
			row[15] = stands * flag(beatableAfter&(beatableAfter-1) == 0)
		}
	}
	dst[19] = 1 // the weakest play
}

// halvesToTwo is min(n, 4)/2, without a branch.
var halvesToTwo = [16]float32{0, 0.5, 1, 1.5, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2}

// unseenBelow returns how many of some cards are under each level.
func unseenBelow(unseen *cards.Counts) (below cards.Counts) {
	const eachByte = 0x0101010101010101
	low, high := binary.LittleEndian.Uint64(unseen[:]), binary.LittleEndian.Uint64(unseen[8:])
	binary.LittleEndian.PutUint64(below[:], low*eachByte<<8)
	binary.LittleEndian.PutUint64(below[8:], (high<<8+low*eachByte>>56)*eachByte)
	return below
}
