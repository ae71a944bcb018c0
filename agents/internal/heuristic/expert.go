package heuristic

import (
	"math"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler"
)

// expert plays Ruler by the shape of its hand. A lone card is the only one of its rank (under
// same-size every set counts as one), and is a burden unless it is high.
// A loser is a set that does not stand, and so must be led.
// Each action scores the worth of the hand that it leaves, plus what it gains at the table.
type expert struct {
	// What a hand is worth.
	Lone   float64 `min:"-1000" max:"1000" tune:"6:22" help:"the cost of each lone card, times the share of the unseen cards above it"`
	Single float64 `min:"-1000" max:"1000" tune:"-1:6" help:"the cost of each lone card, however high"`
	Keep   float64 `min:"-1000" max:"1000" tune:"15:45" help:"the lowest lone card can go last, so this much of its cost is forgiven, over the opponents left"`
	Behind float64 `min:"-1000" max:"1000" tune:"0:30" help:"more is forgiven in a hand that is longer than the others, and less in a shorter one"`
	Low    float64 `min:"-1000" max:"1000" tune:"-1:6" help:"the cost of each larger set, times the share of the unseen cards above it"`
	Winner float64 `min:"-1000" max:"1000" tune:"0:9" help:"the worth of each set, times its chance of standing"`
	Rich   float64 `min:"-1000" max:"1000" tune:"4:20" help:"the cost of each set, times the share of the hand's sets that are not lone cards"`
	Burden float64 `min:"-1000" max:"1000" tune:"-4:3" help:"the cost of each set, in any hand"`
	Hoard  float64 `min:"-1000" max:"1000" tune:"0.2:1.5" help:"the worth of each card, for each loser in the hand"`

	// What a play gains.
	Lead   float64 `min:"-1000" max:"1000" tune:"0:2.5" help:"for each lone card in the hand, times the chance of taking the trick"`
	Out    float64 `min:"-1000" max:"1000" tune:"2:16" help:"for the chance of starting a run that empties the hand"`
	Spare  float64 `min:"-1000" max:"1000" tune:"-1:5" help:"if a higher set of the same size stays in the hand"`
	Retake float64 `min:"-1000" max:"1000" tune:"-1:5" help:"for the chance that it is beaten, if the hand's best set can then win the trick"`
	Probe  float64 `min:"-1000" max:"1000" tune:"-3:8" help:"for a lead, times the share of the unseen cards below it"`
	Block  float64 `min:"-1000" max:"1000" tune:"-1:5" help:"for a lead of more cards than the shortest opponent holds"`
	Skip   float64 `min:"-1000" max:"1000" tune:"0:10" help:"under equal-skips, if the next player misses a turn"`

	// What a pass gains.
	Patience float64 `min:"-1000" max:"1000" tune:"-5:5" help:"always"`
	Rivals   float64 `min:"-1000" max:"1000" tune:"-1:5" help:"for each opponent who may yet beat the top play, up to three"`
	Hurry    float64 `min:"-1000" max:"1000" tune:"-1:8" help:"less this, over the cards that the shortest opponent holds"`

	Duel float64 `min:"-1000" max:"1000" tune:"0:150" help:"with one opponent left, the cost of each answer that the hand is short of theirs"`
}

// RulerExpert has the weights that "rlcard tune expert" finds at three tables: with "--variant president",
// where a larger set beats nothing; with "--players 6", where two decks make large sets common; and at the default one.
func RulerExpert(game env.Game) Player {
	switch {
	case game.New().View(0).(*ruler.View).Has(ruler.SameSize):
		return &expert{
			Lone: 14, Single: 2.5, Keep: 35, Behind: 4, Winner: 1.4, Burden: -1.8, Hoard: 0.65,
			Lead: 0.8, Out: 10, Spare: 3.3, Retake: 3, Probe: -1, Block: 1.7, Skip: 5,
			Patience: 2.9, Rivals: 0.2, Hurry: 4.5, Duel: 22,
		}
	case game.Spec().Table.Options.Int("decks") > 1:
		return &expert{
			Lone: 12, Single: 3.2, Keep: 31, Behind: 13, Low: 2.5, Winner: 2.3, Rich: 14.4, Burden: 0.8, Hoard: 0.74,
			Lead: 0.4, Out: 4.8, Spare: 0.8, Retake: 2.6, Probe: -0.6, Block: 1.5, Skip: 1.8,
			Patience: 1.2, Hurry: 2.2, Duel: 97,
		}
	}
	return &expert{
		Lone: 14, Single: 2.8, Keep: 30, Behind: 17, Low: 2.5, Winner: 5, Rich: 12, Burden: -0.3, Hoard: 0.87,
		Lead: 1.3, Out: 8.3, Spare: 1.6, Retake: 1.2, Probe: 3.8, Block: 1.8, Skip: 2,
		Patience: -1.3, Rivals: 2.4, Hurry: 2.9, Duel: 80,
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
	c.take(v, v.Unseen())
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
		if (rest.AtLeast(size)&^rest.AtLeast(size+1))>>(rank+1) != 0 {
			score += e.Spare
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
