package ruler

import (
	"math/bits"

	"github.com/rlcard/rlcard/env/cards"
)

const featureCount = 24

// Features describes each legal action. A pass is all zeros, and a gift counts as one card.
func (v *View) Features(dst []float32) {
	legal := v.Legal()
	if len(legal) == 0 {
		return
	}
	p, hand, unseen := v.public, &v.own.hand, v.Unseen()
	others := p.holding &^ (1 << v.seat())
	held, left := hand.AtLeast(1), hand.Len()
	beatable := held &^ unbeatable(hand, &unseen)
	_, topCount := Cards(p.top)

	// How a set would fare in this trick, and in a later one that everybody is in.
	var later, thinned odds
	later.against(v, unseen, others)
	now := &later
	if p.passed&others != 0 {
		thinned.against(v, unseen, others&^p.passed)
		now = &thinned
	}
	fewest := uint8(255)
	for seats := others &^ p.passed; seats != 0; seats &= seats - 1 {
		fewest = min(fewest, p.seats[bits.TrailingZeros32(seats)].left)
	}
	var below [cards.Ranks + 1]float32 // unseen cards under each rank
	for rank, n := range unseen[:cards.Ranks] {
		below[rank+1] = below[rank] + float32(n)
	}
	perUnseen, perCopy := 1/max(below[cards.Ranks], 1), 2/float32(v.game.copies)

	for i, a := range legal {
		row := (*[featureCount]float32)(dst[i*featureCount:])
		if a == Pass {
			clear(row[:])
			continue
		}
		rank, count := Cards(a)
		count = max(count, 1)
		bit, have := uint16(1)<<rank, int(hand[rank])
		lower, higher, rest := bit-1, ^(bit<<1 - 1), have-count
		whole := flag(rest == 0)
		sameSize := hand.AtLeast(have) &^ hand.AtLeast(have+1)
		retakers := hand.AtLeast(count)&higher | hand.AtLeast(count+1)&^bit
		stands := now.stands(rank, count)
		setsAfter, beatableAfter, restStands := held&^bit, beatable&^bit, float32(0)
		if rest > 0 {
			setsAfter |= bit
			if restStands = later.stands(rank, rest); restStands < 1 {
				beatableAfter |= bit
			}
		}

		row[0] = 1
		row[1] = whole
		row[2] = float32(count) * perCopy
		row[3] = float32(rank) * (1.0 / 6)
		row[4] = flag(stands == 1)
		row[5] = stands
		row[6] = float32(bits.OnesCount16(held&lower)) / 4
		row[7] = flag(held&higher == 0)
		row[8] = flag(held&lower == 0)
		row[9] = whole * flag(sameSize&lower == 0)
		row[10] = whole * flag(sameSize&higher == 0)
		row[11] = float32(rest) * perCopy
		row[12] = flag(rest == 1)
		row[13] = flag(count == left)
		row[14] = stands * flag(setsAfter&(setsAfter-1) == 0)
		row[15] = stands * flag(beatableAfter&(beatableAfter-1) == 0)
		row[16] = later.stands(rank, have)
		row[17] = restStands
		row[18] = flag(count > max(topCount, 1))
		row[19] = flag(i == 0 || legal[i-1] == Pass)
		row[20] = float32(min(bits.OnesCount16(retakers), 4)) / 2
		row[21] = flag(count > int(fewest))
		row[22] = flag(count == 1)
		row[23] = 2 * below[rank] * perUnseen
	}
}
