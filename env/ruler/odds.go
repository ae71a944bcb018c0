package ruler

import (
	"math/bits"

	"github.com/rlcard/rlcard/env/cards"
)

// odds estimates whether any of some opponents can beat a set. It takes each
// unseen card to lie with a player independently, by their share of those cards.
type odds struct {
	view      *View
	unseen    cards.Counts
	opponents uint32
	perCard   float32
	// Both tables are filled on demand, one size of set at a time.
	haveShort, haveStands uint32
	short                 [maxCopies + 2][maxCopies + 1]float32 // [size][n]: no opponent has size of n unseen cards
	standing              [maxCopies + 1][cards.Ranks]float32   // [size][rank]: no opponent beats that set
}

func (o *odds) against(v *View, unseen cards.Counts, opponents uint32) {
	o.view, o.unseen, o.opponents = v, unseen, opponents
	o.perCard = shareSteps / float32(max(unseen.Len(), 1))
}

// stands returns the chance that no opponent can beat size cards of a rank.
// It is 1 only when that is certain.
func (o *odds) stands(rank cards.Rank, size int) float32 {
	if o.haveStands>>size&1 == 0 {
		o.fill(size)
	}
	return o.standing[size][rank]
}

func (o *odds) fill(size int) {
	o.haveStands |= 1 << size
	same, larger, row := o.shortOf(size), o.shortOf(size+1), &o.standing[size]
	chance := float32(1)
	for rank := cards.Ranks - 1; rank >= 0; rank-- { // higher ranks need as many cards
		row[rank] = chance
		chance *= same[o.unseen[rank]]
	}
	chance = 1
	for rank := range row { // the rest need one more
		chance *= larger[o.unseen[rank]]
		row[rank] *= chance
	}
}

func (o *odds) shortOf(size int) *[maxCopies + 1]float32 {
	row := &o.short[size]
	if o.haveShort>>size&1 == 1 {
		return row
	}
	o.haveShort |= 1 << size
	copies := o.view.game.copies
	for n := range copies + 1 {
		row[n] = 1
	}
	for seats := o.opponents; seats != 0; seats &= seats - 1 {
		if left := int(o.view.public.seats[bits.TrailingZeros32(seats)].left); left >= size {
			fewer := &fewerThan[max(int(float32(left)*o.perCard+0.5), 1)][size]
			for n := size; n <= copies; n++ {
				row[n] *= fewer[n]
			}
		}
	}
	return row
}

const shareSteps = 32

// fewerThan[share][size][n] is the binomial chance of getting fewer than size of
// n cards, each with probability share/shareSteps. It is kept under 1.
var fewerThan = func() (table [shareSteps + 1][maxCopies + 2][maxCopies + 1]float32) {
	for share := range table {
		p := float64(share) / shareSteps
		exactly := [maxCopies + 2]float64{1}
		for n := range maxCopies + 1 {
			sum := 0.0
			for size := 1; size <= n; size++ {
				sum += exactly[size-1]
				table[share][size][n] = float32(min(sum, 0.9999))
			}
			for k := n + 1; k > 0; k-- {
				exactly[k] = exactly[k]*(1-p) + exactly[k-1]*p
			}
			exactly[0] *= 1 - p
		}
	}
	return table
}()
