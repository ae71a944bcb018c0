package ruler

import (
	"math"
	"math/bits"

	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler/internal/vector"
)

// marginals has the odds of each count of each level in each hand that one player cannot see.
//
// A deal's probability is the product of the weights of its counts, times the number of ways to deal
// them. Were it not for the sizes of the hands, the levels would be independent, and each could be split
// among the hands exactly. A factor for each card of a hand, rescaled until it fits, stands in for its size.
type marginals struct {
	hands  []hiddenHand // of the opponents who hold cards
	bySeat [maxPlayers]uint8
	free   cards.Counts // the unseen cards whose owner is unknown, by level
	viewer rows         // the latest that weigh took
}

// hiddenHand is an opponent's part of the marginals.
type hiddenHand struct {
	weights, scaled, others vector.Series // of its free cards; with the scale; of all the other hands' together
	vector.Shares                         // of its free cards

	fewer []vector.Row // for each size, by level, the chance of holding fewer cards
	seat  int
	known cards.Counts // from the trade, by level
	free  int          // how many other cards it has
	scale float32

	own, before terms // for shareMany
}

func newMarginals(g *game) marginals {
	hands, sizes := make([]hiddenHand, g.players-1), g.copies+2
	fewer := make([]vector.Row, len(hands)*sizes)
	for i := range hands {
		hands[i].fewer = fewer[i*sizes:][:sizes]
		hands[i].fewer[sizes-1] = vector.Ones
	}
	return marginals{hands: hands}
}

// weigh sets the hands up from the evidence, and from what the viewer alone knows.
func (m *marginals) weigh(v *View, e *evidence) {
	p, me := v.public, v.seat()
	v.unseen(&m.free)
	v.levels().sort(&m.free)
	heightsAmong(&m.viewer.offsets, &m.free)
	m.hands = m.hands[:0]
	for seats := p.holding &^ (1 << me); seats != 0; seats &= seats - 1 {
		seat := bits.TrailingZeros32(seats)
		m.bySeat[seat], m.hands = uint8(len(m.hands)), m.hands[:len(m.hands)+1]
		h := m.at(seat)
		h.seat, h.known, h.free, m.viewer.first = seat, cards.Counts{}, int(p.seats[seat].left), v.rowOfViewer(seat)
		e.table.weigh(&h.weights, &e.seats[seat], &m.viewer)
		if seat == v.game.partner(me) && p.round > 0 {
			m.reveal(v, h)
		}
	}
}

func (m *marginals) at(seat int) *hiddenHand { return &m.hands[m.bySeat[seat]] }

// reveal holds the hand of the viewer's partner to what their trade has shown.
func (m *marginals) reveal(v *View, h *hiddenHand) {
	levels := v.levels()
	v.withPartner(&h.known)
	levels.sort(&h.known)
	m.free.Remove(&h.known)
	h.free -= h.known.Len()
	for known := h.known.AtLeast(1); known != 0; known &= known - 1 {
		takeOut(&h.weights, int(lowest(known)), int(h.known[lowest(known)]))
	}
	for strength := v.ceiling() + 1; strength < cards.Ranks; strength++ {
		h.weights.Set(int(levels.of[v.game.order.Rank(strength)]), vector.Terms{})
	}
}

// solve works out the odds, in two or more passes. Each after the first brings the hands nearer to their sizes.
func (m *marginals) solve(passes int) {
	if len(m.hands) == 0 { // the game is over
		return
	}
	few, many := m.free, m.free.AtLeast(cards.Suits+1)
	for pass := range passes {
		for i := range m.hands {
			m.rescale(&m.hands[i], pass)
		}
		m.joinOthers()
		for left := many; left != 0; left &= left - 1 { // the first pass only sizes the hands, so there four cards stand for more
			few[lowest(left)] = cards.Suits * one(pass == 0)
		}
		for i := range m.hands {
			h := &m.hands[i]
			vector.Share(&h.Shares, (*vector.Series)(h.fewer[1:]), &h.scaled, &h.others, (*[16]uint8)(&few))
			for left := many; left != 0 && pass == 0; left &= left - 1 {
				level := lowest(left) % 16
				h.Sets[0] += float32(h.Mean[level] * (wholes[m.free[level]]/cards.Suits - 1))
			}
		}
		for left := many; left != 0 && pass > 0; left &= left - 1 {
			m.shareMany(int(lowest(left)))
		}
	}
	for i := range m.hands {
		m.hands[i].addKnown()
	}
}

// rescale gives a hand's series the factor for each of its cards, and the ways to order them.
func (m *marginals) rescale(h *hiddenHand, pass int) {
	if pass == 0 {
		h.scale = wholes[h.free] * wholes[len(m.hands)] / wholes[max(m.free.Len(), 1)]
		for size := cards.Suits + 1; size < len(h.fewer)-1; size++ {
			h.fewer[size] = vector.Ones
		}
	} else {
		h.scale *= correction(wholes[h.free], h.Sets[0]+h.Sets[1]+h.Sets[2]+h.Sets[3], pass)
	}
	x, square := h.scale, h.scale*h.scale*flag(h.free > 1)
	vector.Scale(&h.scaled, &h.weights, &vector.Terms{x, square / 2, square * x * flag(h.free > 2) * (1.0 / 6), square * square * flag(h.free > 3) * (1.0 / 24)})
}

// correction returns a factor that brings an expected number of cards nearer to the true one. It is
// damped, since cards come in sets and the whole ratio overshoots, and more so later, so that it settles.
func correction(want, expected float32, pass int) float32 {
	const most = 16
	ratio := float64(want / (expected + 1e-9))
	if ratio > most {
		ratio = most
	}
	if pass <= 2 {
		ratio *= math.Sqrt(ratio)
	}
	return float32(math.Sqrt(ratio))
}

// joinOthers gives each hand the series of all the others together: first those before it, and then those after.
func (m *marginals) joinOthers() {
	hands, last := m.hands, len(m.hands)-1
	switch last {
	case 0:
		hands[0].others = vector.Series{}
		return
	case 1:
		hands[0].others, hands[1].others = hands[1].scaled, hands[0].scaled
		return
	}
	before := func(i int) *vector.Series {
		if i == 1 {
			return &hands[0].scaled
		}
		return &hands[i].others
	}
	for i := 1; i < last; i++ {
		vector.Convolve(&hands[i+1].others, before(i), &hands[i].scaled)
	}
	for i, after := last-1, &hands[last].scaled; i > 0; i, after = i-1, &hands[0].others {
		vector.Convolve(&hands[i].others, before(i), after)
		vector.Convolve(&hands[0].others, after, &hands[i].scaled)
	}
}

// shareMany splits a level with more cards than a series has terms for, in the same way but one number at a time.
func (m *marginals) shareMany(level int) {
	n := int(m.free[level])
	joined := terms{1}
	for i := range m.hands {
		h := &m.hands[i]
		h.own = terms{1, float64(h.scaled[0][level]), float64(h.scaled[1][level]), float64(h.scaled[2][level]), float64(h.scaled[3][level])}
		for count := 5; count <= min(n, h.free); count++ {
			h.own[count] = h.own[count-1] * float64(h.scale/wholes[count])
		}
		if h.before = joined; i < len(m.hands)-1 {
			joined.convolve(&h.own, n)
		}
	}
	joined = terms{1}
	for i := len(m.hands) - 1; i >= 0; i-- {
		h := &m.hands[i]
		others := &h.before
		others.convolve(&joined, n)
		var atLeast terms
		total, sum := 0.0, 0.0
		for count := n; count >= 0; count-- {
			sum += total
			total += float64(h.own[count] * others[n-count])
			atLeast[count] = total
		}
		per := 1 / total
		for count := 1; count <= n; count++ {
			h.fewer[count][level] = float32((total - atLeast[count]) * per)
		}
		one, two, three, mean := float32(atLeast[1]*per), float32(atLeast[2]*per), float32(atLeast[3]*per), float32(sum*per)
		h.Mean[level], h.Sets = mean, vector.Terms{h.Sets[0] + one, h.Sets[1] + two, h.Sets[2] + three, h.Sets[3] + (mean - one - two - three)}
		if i > 0 {
			joined.convolve(&h.own, n)
		}
	}
}

// terms is one level of a series, from its constant 1 to any degree.
type terms [maxCopies + 1]float64

// convolve multiplies by another polynomial, up to a degree.
func (t *terms) convolve(by *terms, degree int) {
	for n := degree; n > 0; n-- {
		sum := t[n]
		for k, x := range t[:n] {
			sum += float64(x * by[n-k])
		}
		t[n] = sum
	}
}

// addKnown turns the odds of the hand's free cards into those of all its cards.
func (h *hiddenHand) addKnown() {
	for known := h.known.AtLeast(1); known != 0; known &= known - 1 {
		level := lowest(known)
		for size := len(h.fewer) - 2; size > 0; size-- {
			h.fewer[size][level] = h.fewer[max(size-int(h.known[level]), 0)][level]
		}
		h.Mean[level] += wholes[h.known[level]]
	}
}

// odds returns the chance that the hand holds so many cards of a level.
func (h *hiddenHand) odds(level, count int) float32 {
	return h.fewer[count+1][level] - h.fewer[count][level]
}
