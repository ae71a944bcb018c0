package ruler

import (
	"errors"
	"fmt"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
)

// Stored models depend on the action numbers and on every float of the encodings,
// which therefore never change. docs/ruler.md describes them, and a test pins them.

// Encoder makes the game an [env.Encodable].
func (g *game) Encoder(version int) (env.Encoder, error) {
	switch {
	case version == 2:
		return encoding2{}, nil
	case version == 3:
		return encoding3{}, nil
	case version != 1:
		return nil, fmt.Errorf("ruler has encodings 1, 2 and 3, and not %d", version)
	case g.house != 0:
		return nil, errors.New("encoding 1 cannot describe house rules: use v2 or v3")
	}
	return encoding1{g}, nil
}

// ownEncoding is the table's own: 1, unless it has house rules.
func (g *game) ownEncoding() env.Encoding {
	if g.house != 0 {
		return encoding2{}.Encoding()
	}
	return encoding1{g}.Encoding()
}

// Observe writes the player's observation: in encoding 1, or under house rules in encoding 2.
func (v *View) Observe(dst []float32) {
	if v.game.house != 0 {
		v.observe2(dst)
	} else {
		v.observe1(dst)
	}
}

// Features describes each legal action, in the encoding of Observe.
func (v *View) Features(dst []float32) {
	if v.game.house != 0 {
		encoding2{}.Features(dst, v)
	} else {
		encoding1{}.Features(dst, v)
	}
}

// levels says at which of 13 places an encoding puts each rank. A higher level beats a lower.
type levels struct {
	of    [16]uint8                         // by rank
	moved bool                              // some rank is not at the level of its own number
	plays [256]struct{ level, count uint8 } // by action; a pass or a gift counts as one card
}

const topLevel = cards.Ranks - 1

// byRank is encoding 1's levels.
var byRank = newLevels(Order{}, cards.Ace)

// newLevels puts a table's strongest rank on the top level.
func newLevels(order Order, strongest cards.Rank) *levels {
	l := new(levels)
	for rank := range cards.Rank(cards.Ranks) {
		l.of[rank] = uint8((order.Strength(rank) + topLevel - order.Strength(strongest)) % cards.Ranks)
		l.moved = l.moved || l.of[rank] != uint8(rank)
	}
	for a := range l.plays {
		rank, count := Cards(env.Action(a))
		l.plays[a].level, l.plays[a].count = l.of[rank], uint8(max(count, 1))
	}
	return l
}

// sort turns counts by rank into counts by level.
func (l *levels) sort(counts *cards.Counts) {
	if l.moved {
		for rank, n := range [cards.Ranks]uint8(counts[:]) {
			counts[l.of[rank]%16] = n
		}
	}
}

// flags is a block of floats from 0 to 1.
func flags(name string, size int) env.Block { return env.Block{Name: name, Size: size, High: 1} }

const (
	phaseSize = 6
	shapeSize = 8
)

var shapeBlocks = []env.Block{{Name: "shape", Size: 1, High: cards.Ranks / 4.0}, {Name: "shape", Size: 3, High: cards.Ranks / 2.0}, flags("shape", 4)}

// putShape sums a hand up: its sets by size, and how many of them can be beaten.
func (g *game) putShape(dst []float32, hand, unseen *cards.Counts) []float32 {
	held, out := hand.AtLeast(1), (*[shapeSize]float32)(dst)
	sets, beatable := ones(held), ones(held&^g.unbeatable(hand, unseen))
	out[0], out[1] = wholes[sets]/4, wholes[ones(hand.AtLeast(2))]/2
	out[2], out[3] = wholes[ones(hand.AtLeast(3))]/2, wholes[sets-beatable]/2
	out[4], out[5], out[6], out[7] = flag(sets <= 1), flag(sets <= 2), flag(beatable <= 1), flag(beatable <= 2)
	return dst[shapeSize:]
}

func (p *public) putPhase(dst []float32, g *game) []float32 {
	trading, out := p.trading(g), (*[phaseSize]float32)(dst)
	out[0], out[1], out[2] = flag(p.top == Pass)-flag(trading), flag(trading), flag(p.given == 0)
	out[3], out[4], out[5] = flag(p.round == 0), flag(p.round+1 < g.rounds), flag(p.round+2 < g.rounds)
	return dst[phaseSize:]
}

func (s *seat) putDeclined(dst []float32) []float32 {
	const perRank = 1.0 / cards.Ranks
	out := (*[declinedSize]float32)(dst)
	out[0], out[1], out[2] = wholes[s.declined[0]]*perRank, wholes[s.declined[1]]*perRank, wholes[s.declined[2]]*perRank
	return dst[declinedSize:]
}
