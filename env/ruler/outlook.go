package ruler

import (
	"math/bits"
	"sync"

	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler/internal/vector"
)

// outlook is how one player's sets would fare against the hands that they believe the others to hold.
// A table's games share a few, which so stay in the CPU's cache, and Features mostly gets the one that Observe has just made.
type outlook struct {
	of outlookKey
	marginals
	sortedCards
	near       []*hiddenHand // as encoding 2 orders them
	now, later []chances     // by size: against those in this trick, and against all
}

type outlookKey struct {
	game                *evidenceCache
	deal, moves, player int
	own                 private
}

// evidenceCache keeps a game's evidence from move to move. It saves work and changes no result, and a game that is never asked pays nothing.
type evidenceCache struct {
	sync.Mutex
	deal, begun int // how many rounds have been dealt, and which of them the evidence is of
	evidence    *evidence
}

// quickPasses is how often encoding 3 splits the cards. More passes add little to the odds.
const quickPasses = 2

// outlook returns the player's outlook, which the caller must put back among the table's.
func (v *View) outlook() *outlook {
	g, c := v.game, v.cache
	o, ok := g.outlooks.Get().(*outlook)
	if !ok {
		o = &outlook{marginals: newMarginals(g), now: make([]chances, g.copies+1), later: make([]chances, g.copies+1)}
	}
	key := outlookKey{c, c.deal, v.public.given + len(*v.history), v.player, *v.own}
	if o.of == key {
		return o
	}
	c.Lock()
	if c.evidence == nil {
		c.evidence, c.begun = new(newEvidence(g, fittedTable())), -1
	}
	if c.begun != c.deal {
		c.evidence.begin(g, v.public)
		c.begun = c.deal
	}
	c.evidence.catchUp(g, *v.history)
	o.weigh(v, c.evidence)
	c.Unlock()
	o.of = key
	o.update(v)
	return o
}

func (o *outlook) update(v *View) {
	o.solve(quickPasses)
	o.fill(v, v.levels())
	p := v.public
	others := p.holding &^ (1 << v.seat())
	o.near = o.near[:0]
	for rest := others; len(o.near) < nearSeats && rest != 0; {
		seat := nearest(rest, v.seat(), len(o.near))
		o.near, rest = append(o.near, o.at(seat)), rest&^(1<<seat)
	}
	o.against(v.game, o.later[:max(o.most, 1)+1], 1, others)
	if p.passed&others == 0 {
		copy(o.now[:o.most+1], o.later)
	} else {
		o.against(v.game, o.now[:o.most+1], int(v.levels().plays[uint8(p.top)].count), others&^p.passed)
	}
}

// against fills in the chances of standing against some seats, for sets from one size up.
func (o *outlook) against(g *game, table []chances, from int, seats uint32) {
	var first, second vector.Row
	same, larger := &first, &second
	o.nobodyHolds(same, from, seats)
	for size := from; size < len(table); size++ {
		o.nobodyHolds(larger, size+1, seats)
		table[size].fillByLevel(g, size, same, larger)
		same, larger = larger, same
	}
}

// nobodyHolds writes, by level, the chance that none of some seats holds so many cards. It takes no two
// of them to do so at once, and so understates the chance where there are cards enough for that.
func (o *outlook) nobodyHolds(dst *vector.Row, size int, seats uint32) {
	from := &vector.Ones
	if seats == 0 {
		*dst = *from
	}
	for ; seats != 0; seats, from = seats&(seats-1), dst {
		vector.Offset(dst, from, &o.at(bits.TrailingZeros32(seats)).fewer[size], &vector.Ones)
	}
}

// fillByLevel takes, for each level, the chances that nobody holds as many cards as the set, and more.
func (c *chances) fillByLevel(g *game, size int, same, larger *vector.Row) {
	if g.house == 0 {
		vector.Products((*vector.Row)(c), same, larger)
		return
	}
	var sameByLevel, largerByLevel shortage
	copy(sameByLevel[:], same[:])
	copy(largerByLevel[:], larger[:])
	c.fillByHouseRules(g, size, cards.Counts{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}, &sameByLevel, &largerByLevel)
}
