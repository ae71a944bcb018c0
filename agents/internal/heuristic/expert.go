package heuristic

import (
	"math"
	"math/bits"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler"
)

// expert plays Ruler by the shape of its hand. A lone card is the only one of its rank, and
// is a burden unless it is high. A loser is a set that does not stand, and so must be led.
// Each action scores the worth of the hand that it leaves, plus what it gains at the table.
type expert struct {
	// What a hand is worth.
	Lone   float64 `min:"-1000" max:"1000" tune:"4:16" help:"the cost of each lone card, times the share of the unseen cards above it"`
	Single float64 `min:"-1000" max:"1000" tune:"-2:4" help:"the cost of each lone card, however high"`
	Keep   float64 `min:"-1000" max:"1000" tune:"8:40" help:"the lowest lone card can go last, so this much of its cost is forgiven, over the opponents left"`
	Behind float64 `min:"-1000" max:"1000" tune:"0:20" help:"more is forgiven in a hand that is longer than the others, and less in a shorter one"`
	Low    float64 `min:"-1000" max:"1000" tune:"-2:5" help:"the cost of each larger set, times the share of the unseen cards above it"`
	Winner float64 `min:"-1000" max:"1000" tune:"0:6" help:"the worth of each set, times its chance of standing"`
	Rich   float64 `min:"-1000" max:"1000" tune:"2:14" help:"the cost of each set, times the share of the hand's sets that are not lone cards"`
	Burden float64 `min:"-1000" max:"1000" tune:"-3:3" help:"the cost of each set, in any hand"`
	Hoard  float64 `min:"-1000" max:"1000" tune:"0:1" help:"the worth of each card, for each loser in the hand"`

	// What a play gains.
	Lead   float64 `min:"-1000" max:"1000" tune:"0:2" help:"for each lone card in the hand, times the chance of taking the trick"`
	Out    float64 `min:"-1000" max:"1000" tune:"0:12" help:"for the chance of starting a run that empties the hand"`
	Spare  float64 `min:"-1000" max:"1000" tune:"-1:4" help:"if a higher set of the same size stays in the hand"`
	Cover  float64 `min:"-1000" max:"1000" tune:"-0.5:1.5" help:"for each loser, times how much higher that set is"`
	Retake float64 `min:"-1000" max:"1000" tune:"-2:5" help:"for the chance that it is beaten, if the hand's best set can then win the trick"`
	Probe  float64 `min:"-1000" max:"1000" tune:"-3:6" help:"for a lead, times the share of the unseen cards below it"`
	Block  float64 `min:"-1000" max:"1000" tune:"-2:4" help:"for a lead of more cards than the shortest opponent holds"`
	Skip   float64 `min:"-1000" max:"1000" tune:"-2:6" help:"under equal-skips, if the next player misses a turn"`

	// What a pass gains.
	Patience float64 `min:"-1000" max:"1000" tune:"-4:4" help:"always"`
	Rivals   float64 `min:"-1000" max:"1000" tune:"-1:3" help:"for each opponent who may yet beat the top play, up to three"`
	Hurry    float64 `min:"-1000" max:"1000" tune:"-3:6" help:"less this, over the cards that the shortest opponent holds"`

	Duel float64 `min:"-1000" max:"1000" tune:"0:100" help:"with one opponent left, the cost of each answer that the hand is short of theirs"`
}

func newExpert() Player {
	return &expert{
		Lone: 8, Single: 1, Keep: 23, Behind: 9, Low: 0.5, Winner: 2.5, Rich: 7, Burden: 0, Hoard: 0.4,
		Lead: 0.6, Out: 3.5, Spare: 1, Cover: 0.5, Retake: 0.8, Probe: 0.5, Block: 0.5, Skip: 1,
		Patience: 0, Rivals: 0.7, Hurry: 0, Duel: 50,
	}
}

// shape is what the expert notices in a hand.
type shape struct {
	cards, sets, lone  float64
	loneAbove, lowest  float64 // the share of the unseen cards above the lone cards in all, and above the lowest
	largeAbove         float64 // the same, for the larger sets
	winners, best      float64 // the sets' chances of standing: their sum, and the greatest
	losers, runningOut float64 // how many do not stand, besides the last; and the chance that none fails
}

// standing is each set's chance of standing in a later trick, by rank.
type standing [cards.Ranks]float64

func (c *count) shape(hand cards.Counts, stands *standing) (s shape) {
	weakest := 1.0
	s.runningOut = 1
	for rank, size := range hand[:cards.Ranks] {
		if size == 0 {
			continue
		}
		above, chance := 1-c.below[rank], stands[rank]
		if size == 1 || c.sameSize {
			s.lone, s.loneAbove, s.lowest = s.lone+1, s.loneAbove+above, max(s.lowest, above)
		} else {
			s.largeAbove += above
		}
		s.cards, s.sets, s.winners, s.best = s.cards+float64(size), s.sets+1, s.winners+chance, max(s.best, chance)
		s.runningOut, weakest = s.runningOut*max(chance, weakest), min(chance, weakest)
	}
	s.losers = max(s.sets-s.winners-(1-weakest), 0)
	return s
}

func (e *expert) Choose(view env.View, _ *env.Rand) env.Action {
	v := view.(*ruler.View)
	var c count
	var stands standing
	c.take(v)
	for rank, size := range c.hand[:cards.Ranks] {
		if size > 0 {
			stands[rank] = c.stands(&c.laterTricks, cards.Rank(rank), int(size))
		}
	}
	now, opponents := c.shape(c.hand, &stands), float64(c.holding)
	forgiven := e.Keep/opponents + e.Behind*math.Log(now.cards*opponents/float64(c.unseen.Len()))
	worth := func(s shape) float64 {
		return -e.Lone*s.loneAbove - e.Single*s.lone + forgiven*s.lowest - e.Low*s.largeAbove + e.Winner*s.winners -
			(e.Burden+e.Rich*(1-now.lone/now.sets))*s.sets + e.Hoard*now.losers*s.cards
	}
	top, _ := v.Top()
	return best(v.Legal(), func(action env.Action) (score float64) {
		if c.holding == 1 && !v.Trading() {
			score = e.Duel * min(c.margin(action), 0)
		}
		if action == ruler.Pass {
			return score + worth(now) + e.Patience + e.Rivals*float64(min(c.rivals, 3)) - e.Hurry/float64(c.shortest)
		}
		rank, size, rest := c.split(action)
		if rest.Len() == 0 {
			return math.Inf(1)
		}
		restStands := stands
		restStands[rank] = c.stands(&c.laterTricks, rank, int(rest[rank]))
		after := c.shape(rest, &restStands)
		if score += worth(after); v.Trading() {
			return score
		}

		takes := c.stands(&c.thisTrick, rank, size)
		score += e.Lead*now.lone*takes + e.Out*math.Sqrt(takes*after.runningOut)
		if highest := bits.Len16(rest.AtLeast(size)&^rest.AtLeast(size+1)) - 1; highest > int(rank) {
			score += e.Spare + e.Cover*now.losers*(c.below[highest]-c.below[rank])
		}
		if c.canBeat(rest, rank, size) {
			score += e.Retake * (1 - takes) * after.best
		}
		if top == ruler.Pass {
			score += e.Probe * c.below[rank]
		}
		if top == ruler.Pass && size > c.shortest {
			score += e.Block
		}
		if v.Skips(action) {
			score += e.Skip
		}
		if v.Has(ruler.Revolution) && size >= ruler.RevolutionSize {
			score += e.Lone / 2 * c.reversal(rest)
		}
		return score
	})
}
