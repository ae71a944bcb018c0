package ruler

import (
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/internal/common"
	"github.com/rlcard/rlcard/env/ruler/internal/vector"
)

// encoding3 is encoding 2 with the belief. Every chance of standing comes from it, and more floats follow.
type encoding3 struct{}

const (
	prospectSize = 3
	profileSize  = 5

	features3 = features2 + 8
)

var blocks3 = slices.Concat(blocks2, []env.Block{
	flags("stands", cards.Ranks), {Name: "prospect", Size: 1, High: cards.Ranks / 4.0}, flags("prospect", prospectSize-1),
	{Name: "belief", Size: nearSeats * profileSize, High: maxCopies},
})

var observation3 = common.Size(blocks3)

func (encoding3) Encoding() env.Encoding {
	return env.Encoding{
		Name: "v3", Version: 3, Observation: observation3, Features: features3,
		Blocks: slices.Clone(blocks3), FeatureHigh: mostFeature,
	}
}

func (encoding3) Observe(dst []float32, view env.View) {
	v := view.(*View)
	v.observe2(dst)
	dst = dst[observation2:observation3]
	clear(dst)
	o := v.outlook()
	defer v.game.outlooks.Put(o)

	for held := o.atLeast[1]; held != 0; held &= held - 1 {
		level := lowest(held) % 16
		dst[level] = o.later[o.hand[level]][level]
	}
	dst = dst[cards.Ranks:]
	dst[0] = o.losers() / 4
	dst[1], dst[2] = o.runsOut(0, 0)
	dst = dst[prospectSize:]
	for i, h := range o.near {
		o.putProfile((*[profileSize]float32)(dst[i*profileSize:]), h)
	}
}

// losers returns how many of the player's sets are expected to be beaten.
func (o *outlook) losers() (sum float32) {
	for held := o.atLeast[1]; held != 0; held &= held - 1 {
		level := lowest(held) % 16
		sum += 1 - o.later[o.hand[level]][level]
	}
	return sum
}

// runsOut returns the chances that all but one, and all but two, of the player's sets stand, once some cards of a level are gone.
func (o *outlook) runsOut(played, count uint8) (butOne, butTwo float32) {
	weakest, second, rest := float32(1), float32(1), float32(1)
	for held := o.atLeast[1]; held != 0; held &= held - 1 {
		level := uint8(lowest(held) % 16)
		if size := o.hand[level] - count*one(level == played); size > 0 {
			stands := o.later[size][level]
			if stands < weakest {
				stands, weakest = weakest, stands
			}
			if stands < second {
				stands, second = second, stands
			}
			rest *= stands
		}
	}
	return rest * second, rest
}

// putProfile sums up what a hand is expected to hold: its singles, its pairs, its larger
// sets, the cards of it that would stand alone, and how high its cards are.
func (o *outlook) putProfile(dst *[profileSize]float32, h *hiddenHand) {
	var strong, height float32
	for level, mean := range h.Mean[:cards.Ranks] {
		strong, height = strong+float32(mean*o.later[1][level]), height+float32(mean*wholes[level])
	}
	*dst = [...]float32{(h.Sets[0] - h.Sets[1]) / 4, (h.Sets[1] - h.Sets[2]) / 2, h.Sets[2], strong / 2, height / (6 * wholes[h.free+h.known.Len()])}
}

func (encoding3) Features(dst []float32, view env.View) {
	v := view.(*View)
	o := v.outlook()
	defer v.game.outlooks.Put(o)
	g, p, levels := v.game, v.public, v.levels()
	v.describeWith(dst, features3, levels, &o.sortedCards, o.now, o.later)
	v.describeLevels(dst, features3)

	var a answers
	ending := o.losers() < 3.5
	for i, action := range v.Legal() {
		row := (*[features3 - features2]float32)(dst[i*features3+features2:])
		clear(row[:])
		if action == Pass {
			continue
		}
		play := levels.plays[uint8(action)]
		level, count := play.level%16, play.count%32
		if int(count) != a.size { // the actions come by size
			a.fill(g, p, o, int(count))
		}
		for i := range o.near {
			row[i], row[3+i] = 1-a.cannot[i][level], 1-a.noWhole[i][level]
		}
		row[6] = min(a.goOut[level], 1)
		if higher := o.atLeast[count] & -(2 << level); higher != 0 {
			row[7] = o.now[count][highest(higher)]
		}
		if ending {
			butOne, _ := o.runsOut(level, count)
			dst[i*features3+15] = o.now[count][level] * butOne
		}
	}
}

// answers says, by level, what the opponents in the trick can do about a play of one size.
type answers struct {
	size    int
	cannot  [nearSeats]chances    // the chance that a near opponent cannot beat it
	noWhole [nearSeats]vector.Row // the chance that they have no higher set of just that size
	goOut   chances               // the chance that anyone can beat it with all their cards
}

func (a *answers) fill(g *game, p *public, o *outlook, size int) {
	a.size, a.goOut = size, chances{}
	for i, h := range o.near {
		if p.passed>>h.seat&1 != 0 {
			a.cannot[i], a.noWhole[i] = chances(vector.Ones), vector.Ones
			continue
		}
		same, larger := &h.fewer[size], &h.fewer[size+1]
		a.cannot[i].fillByLevel(g, size, same, larger)
		vector.Offset(&a.noWhole[i], &vector.Ones, same, larger)
		vector.Products(&a.noWhole[i], &a.noWhole[i], &vector.Ones)
	}
	for i := range o.hands {
		h := &o.hands[i]
		left := int(p.seats[h.seat].left)
		if p.passed>>h.seat&1 != 0 || left < size || left > min(size+2, g.copies) || left > size && g.house.Has(SameSize) {
			continue
		}
		fewer, chance := &h.fewer[left], float32(0) // that the hand is one set, which beats the play
		for level := 0; level <= topLevel && left > size; level++ {
			chance += 1 - fewer[level]
		}
		for level := topLevel; level >= 0; level-- {
			a.goOut[level] += chance
			chance += float32((1 - fewer[level]) * flag(left == size))
		}
	}
}
