package ruler

import (
	"math/bits"
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/internal/common"
)

// encoding2 has the same sizes at every table. It counts cards by level, describes the
// three nearest opponents who hold cards and sums up the rest, and needs no logit for each action.
type encoding2 struct{}

const (
	nearSeats = 3

	trickSize = 4
	rulesSize = 5
	tableSize = 6
	nearSize  = 16
	restSize  = 7

	features2 = sharedFeatures + 8
)

// blocks2 lays the observation out. Its bounds are those of the largest tables.
var blocks2 = func() []env.Block {
	const fullest = maxCopies*cards.Ranks/2 + 2 // the Ruler of two players, with the tribute
	most := func(name string, size int, high float32) env.Block {
		return env.Block{Name: name, Size: size, High: high}
	}
	points := func(name string, size int) env.Block { return env.Block{Name: name, Size: size, Low: -1, High: 1} }
	counts := func(name string) []env.Block { return []env.Block{flags(name, 3), most(name, 1, maxDecks)} }
	near := []env.Block{flags("seats", 7), most("seats", 1, fullest/16.0), flags("seats", 4), points("seats", 1), flags("declined", declinedSize)}
	return slices.Concat(
		slices.Repeat(counts("hand"), cards.Ranks), slices.Repeat(counts("unseen"), cards.Ranks), shapeBlocks,
		[]env.Block{flags("top", cards.Ranks)}, counts("top"),
		[]env.Block{
			flags("phase", phaseSize), flags("trick", trickSize), most("trade", cards.Ranks, 2), flags("trade", 1),
			flags("rules", rulesSize), flags("table", 3), points("table", 2), points("title", 1),
			flags("seats", 4), most("seats", 1, fullest/16.0),
		},
		slices.Repeat(near, nearSeats),
		[]env.Block{most("rest", 3, (maxPlayers-1-nearSeats)/4.0), most("rest", 1, maxDecks), flags("rest", 3)},
	)
}()

var observation2 = common.Size(blocks2)

func (encoding2) Encoding() env.Encoding {
	return env.Encoding{
		Name: "v2", Version: 2, Observation: observation2, Features: features2,
		Blocks: slices.Clone(blocks2), FeatureHigh: mostFeature,
	}
}

func (encoding2) Observe(dst []float32, view env.View) { view.(*View).observe2(dst) }

func (v *View) levels() *levels { return v.game.levels[one(v.public.order.reversed)] }

func (v *View) observe2(dst []float32) {
	g, p, me, levels := v.game, v.public, v.seat(), v.levels()
	hand := v.own.hand
	var unseen, known cards.Counts
	v.unseen(&unseen)
	v.withPartner(&known)
	levels.sort(&hand)
	levels.sort(&unseen)
	levels.sort(&known)
	dst = putCards(dst[:observation2], &hand, &rising)
	dst = putCards(dst, &unseen, &rising)
	dst = g.putShape(dst, &hand, &unseen)

	rank, count := Cards(p.top)
	dst = putSteps(dst, cards.Ranks, (int(levels.of[rank])+1)*min(count, 1))
	*(*quad)(dst) = rising[count]
	dst = p.putPhase(dst[len(quad{}):], g)

	clear(dst)
	s := v.seating()
	ownerOut := s.owner&^p.holding != 0
	dst[0], dst[1] = flag(s.owner != 0 && s.toAsk == 0), flag(ownerOut)
	dst[2], dst[3] = flag(ownerOut && firstFrom(p.holding, p.owner) == me), flag(p.turn != me)
	dst = putCounts(dst[trickSize:], &known, &wholes)
	dst[0] = float32(topLevel-v.ceiling()) / topLevel * flag(!p.order.reversed)
	dst = dst[1:]

	for i := range rulesSize { // TwosHigh only renames the ranks, which the levels undo
		dst[i] = flag(g.house.Has(SameSize << i))
	}
	dst = dst[rulesSize:]
	opponents := bits.OnesCount32(s.others)
	dst[0], dst[1], dst[2] = float32(g.decks-1)/(maxDecks-1), flag(opponents > 1), flag(opponents > 2)
	dst[3], dst[4], dst[5] = g.points[p.out], g.points[p.out+1], v.title(me)
	dst = dst[tableSize:]
	*(*quad)(dst), dst[4] = quads[0][p.seats[me].left], wholes[p.seats[me].left]/16
	v.putOpponents(dst[5:], s)
}

// seating has a bit for each seat in some groups, as one player sees them.
type seating struct {
	others  uint32 // who hold cards
	owner   uint32 // of the top play
	toAsk   uint32 // about the top play, after this player
	partner uint32 // in this round's trade
}

func (v *View) seating() (s seating) {
	g, p, me := v.game, v.public, v.seat()
	s.others = p.holding &^ (1 << me)
	if p.top != Pass {
		between := bits.RotateLeft32(1<<((p.owner-me)&31)-1, me)
		s.owner, s.toAsk = 1<<p.owner, s.others&^p.passed&between
	}
	if p.round > 0 && g.points[me] != 0 {
		s.partner = 1 << g.partner(me)
	}
	return s
}

// title returns what a seat's player scored in the last round.
func (v *View) title(seat int) float32 {
	if v.public.round == 0 {
		return 0
	}
	return v.game.points[seat]
}

// nearest returns the ith near opponent, from the seats that are left: the next player, the previous one, and the second next.
func nearest(seats uint32, me, i int) int {
	if i == 1 {
		return lastBefore(seats, me)
	}
	return firstFrom(seats, me)
}

// putOpponents takes dst to be zeros. It writes the near opponents, and then the rest together.
func (v *View) putOpponents(dst []float32, s seating) {
	p, me, rest := v.public, v.seat(), s.others
	for i := 0; i < nearSeats && rest != 0; i++ {
		at := nearest(rest, me, i)
		rest &^= 1 << at
		seat, out := &p.seats[at], dst[i*nearSize:][:nearSize]
		*(*quad)(out), *(*quad)(out[4:]) = quads[0][seat.left], quads[1][seat.left]
		out[7] = wholes[seat.left] / 16
		out[8], out[9], out[10], out[11] = wholes[p.passed>>at&1], wholes[s.toAsk>>at&1], wholes[s.owner>>at&1], wholes[s.partner>>at&1]
		out[12] = v.title(at)
		seat.putDeclined(out[13:])
	}
	if rest == 0 {
		return
	}
	total, fewest := uint8(0), uint8(255)
	for seats := rest; seats != 0; seats &= seats - 1 {
		left := p.seats[bits.TrailingZeros32(seats)].left
		total, fewest = total+left, min(fewest, left)
	}
	quarter := func(seats uint32) float32 { return float32(bits.OnesCount32(seats)) / 4 }
	*(*[restSize]float32)(dst[nearSeats*nearSize:]) = [...]float32{
		quarter(rest), quarter(rest &^ p.passed), quarter(rest & s.toAsk), wholes[total] / (cards.Ranks * cards.Suits),
		1 / wholes[fewest], flag(rest&s.owner != 0), flag(rest&s.partner != 0),
	}
}

// lastBefore returns the first of some seats, going anticlockwise from another.
func lastBefore(seats uint32, seat int) int {
	return (seat + bits.Len32(bits.RotateLeft32(seats, -seat)) - 1) & 31
}

// Features adds what a logit for each action would otherwise tell, and what the house rules make of a play.
func (encoding2) Features(dst []float32, view env.View) {
	v := view.(*View)
	v.describe(dst, features2, v.levels())
	v.describeLevels(dst, features2)
}

func (v *View) describeLevels(dst []float32, width int) {
	g, levels := v.game, v.levels()
	for i, a := range v.Legal() {
		row, play := (*[features2]float32)(dst[i*width:]), levels.plays[uint8(a)]
		clear(row[sharedFeatures:])
		if a == Pass {
			continue
		}
		row[24], row[25], row[26], row[27] = flag(play.level >= 5), flag(play.level >= 9), flag(play.level >= 11), flag(play.level == topLevel)
		row[28] = flag(play.count == 2)
		if g.house != 0 && !v.Trading() {
			clears := g.house.Has(TopClears) && play.level == topLevel
			row[29], row[30], row[31] = flag(clears), flag(a == v.public.top && !clears), flag(g.reverses(int(play.count)))
		}
	}
}
