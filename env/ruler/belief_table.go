package ruler

import (
	_ "embed"
	"encoding/binary"
	"math"
	"sync"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler/internal/vector"
)

// beliefTable has a row for each thing that can be said about a rank in a hand. The row's weights say how much
// likelier that makes the hand to hold one, two, three, and four or more cards of the rank than none.
type beliefTable [tableRows + vector.Reach]vector.Terms

// How many values there are of each thing that chooses a row.
const (
	moveKinds  = 4 // a lead, a pass, a follow with as many cards, a follow with more
	moveSizes  = 4
	relations  = 6
	heights    = 7
	handSizes  = 6
	tableKinds = 8
	titles     = 6 // with none, in the first round

	moveRows = moveKinds * moveSizes * relations * heights
)

// Where each part of the table starts. A move takes rows from each of the first two.
const (
	byHandRows = 0
	byPlayRows = byHandRows + moveRows*handSizes
	titleRows  = byPlayRows + moveRows*2*3
	viewerRows = titleRows + titles*tableKinds*cards.Ranks
	tableRows  = viewerRows + titles*2*handSizes*heights
)

// beliefFile holds the logarithm of each weight, as a signed byte in steps of logStep.
// [BeliefFit] makes it. Encoding 3 depends on every byte, so a better table needs a new encoding.
//
//go:embed belief.bin
var beliefFile []byte

const logStep = 1.0 / 24

var fittedTable = sync.OnceValue(func() *beliefTable {
	table := new(beliefTable)
	for i, log := range beliefFile {
		table[i/4][i%4] = float32(math.Exp(float64(int8(log)) * logStep))
	}
	return table
})

// rows picks a row of the table for each level of a hand.
type rows struct {
	first   int
	offsets cards.Counts
}

// weigh multiplies the weights of a hand by some rows.
func (t *beliefTable) weigh(dst, src *vector.Series, r *rows) {
	vector.Weigh(dst, src, (*[vector.Reach]vector.Terms)(t[r.first:]), (*[16]uint8)(&r.offsets))
}

// rowsOfMove picks what the mover's next move says about their hand. Both depend on the kind of move, its size, and
// where each level stands to it. The first adds the level's height and the cards kept, and the second the play's height and the table.
func (p *public) rowsOfMove(dst *[2]rows, g *game, a env.Action) {
	levels, left := g.levels[one(p.order.reversed)], p.seats[p.turn].left-uint8(g.Shed(a))
	top, play := levels.plays[uint8(p.top)], levels.plays[uint8(a)]
	kind, toBeat := 2+int(one(play.count > top.count)), top.level+1
	if a == Pass {
		kind, play = 1, top
	} else if p.top == Pass {
		kind, toBeat = 0, 0
	}
	unplayed := g.all
	unplayed.Remove(&p.played)
	levels.sort(&unplayed)
	height, relation := &dst[0].offsets, &relationsTo[toBeat][play.level]
	heightsAmong(height, &unplayed)

	move := (kind*moveSizes + min(int(play.count), moveSizes) - 1) * relations * heights
	dst[0].first = byHandRows + handSize(left)*moveRows + move
	dst[1] = rows{byPlayRows + (int(one(g.house.Has(SameSize)))*3+g.depth())*moveRows + move + int(height[play.level%16]), *relation}
	for half := 0; half < len(height); half += 8 {
		binary.LittleEndian.PutUint64(height[half:], binary.LittleEndian.Uint64(height[half:])+binary.LittleEndian.Uint64(relation[half:]))
	}
}

// relationsTo says where each level stands to a move, as an offset, by the lowest level that beats the top play and the level played.
var relationsTo = func() (table [cards.Ranks + 1][cards.Ranks]cards.Counts) {
	for toBeat := range table {
		for played := range cards.Ranks {
			for level := range cards.Ranks {
				relation := 4 + one(level > played+2) // just above the play, or far above
				switch {
				case level < played:
					relation = one(level >= toBeat) // too low, or skipped over
				case level == played:
					relation = 2
				case level < toBeat:
					relation = 3
				}
				table[toBeat][played][level] = relation * heights
			}
		}
	}
	return table
}()

// heightsAmong bands each level by the share of some cards that are above it. The bands are finer at the top.
func heightsAmong(dst, among *cards.Counts) {
	bands, above := &bandsAmong[among.Len()], uint8(0)
	for half := 8; half >= 0; half -= 8 {
		var word uint64
		for level := min(half+7, topLevel); level >= half; level-- {
			word, above = word<<8|uint64(bands[above]), above+among[level%16]
		}
		binary.LittleEndian.PutUint64(dst[half:], word)
	}
}

// bandsAmong has the height of a level, by how many cards there are and how many of them are above it.
var bandsAmong = func() (table [maxCopies*cards.Ranks + 1][256]uint8) {
	for total := range table {
		for above := 1; above <= total; above++ {
			for _, percent := range [heights - 1]int{0, 10, 20, 33, 50, 75} {
				table[total][above] += one(100*above > percent*total)
			}
		}
	}
	return table
}()

func handSize(left uint8) int {
	return [...]int{0, 0, 1, 2, 2, 3, 3, 3, 4, 4, 4, 4, 5}[min(left, 12)]
}

// depth bands a table by how many cards of a rank a hand is dealt: up to about one, up to about two, or more.
func (g *game) depth() int {
	return int(one(g.copies*8 > g.players*9) + one(g.copies*4 > g.players*9))
}

// titleOf numbers the titles from the Peasant up, and then none.
func (g *game) titleOf(p *public, seat int) int {
	if p.round == 0 {
		return titles - 1
	}
	return int(g.points[seat]*2 + 2)
}

// rowsOfTitle picks what a seat's title says about its hand, before the first lead.
func (p *public) rowsOfTitle(g *game, seat int) rows {
	table := 2*(g.depth()+int(one(g.copies >= g.players))) + int(one(g.decks > 1))
	r := rows{first: titleRows + (g.titleOf(p, seat)*tableKinds+table)*cards.Ranks}
	for above := range g.ranks {
		r.offsets[topLevel-above] = uint8(above * cards.Ranks / g.ranks)
	}
	return r
}

// rowOfViewer is the first of the rows, one for each height among the cards that the
// viewer cannot see, that adapt what everyone knows of a seat's hand to this viewer.
func (v *View) rowOfViewer(seat int) int {
	partner := one(v.own.got.Len() > 0 && seat == v.game.partner(v.seat()))
	return viewerRows + ((v.game.titleOf(v.public, seat)*2+int(partner))*handSizes+handSize(v.public.seats[seat].left))*heights
}
