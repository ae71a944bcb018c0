package heuristic

import (
	"math"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler"
)

const longHand = 10 // cards

// rulerPlayer weighs what a move takes from its hand against what it wins at the table.
type rulerPlayer struct {
	// What a set is worth in the hand.
	Burden float64 `min:"-1000" max:"1000" tune:"0:6" help:"what each set in the hand costs, for the turn that it takes"`
	Size   float64 `min:"-1000" max:"1000" tune:"0:8" help:"a set's worth for each card after its first"`
	Height float64 `min:"-1000" max:"1000" tune:"0:6" help:"a set's worth, times the share of the unseen cards below it"`
	Winner float64 `min:"-1000" max:"1000" tune:"0:6" help:"a set's worth, times its chance of standing"`

	// What a play wins.
	Lead   float64 `min:"-1000" max:"1000" tune:"0:8" help:"a play's gain, times its chance of taking the trick"`
	Out    float64 `min:"-1000" max:"1000" tune:"0:24" help:"a play's gain for its chance of starting a run that empties the hand"`
	Retake float64 `min:"-1000" max:"1000" tune:"0:9" help:"a play's gain if a set that beats it stays in the hand"`
	Block  float64 `min:"-1000" max:"1000" tune:"0:6" help:"a lead's gain if it has more cards than the shortest opponent holds"`

	// What a pass is worth.
	Patience float64 `min:"-1000" max:"1000" tune:"0:6" help:"a pass's gain with a long hand, and in proportion with a shorter one"`
	Hurry    float64 `min:"-1000" max:"1000" tune:"0:9" help:"a pass's cost, over the cards that the shortest opponent holds"`
	Last     float64 `min:"-1000" max:"1000" tune:"0:14" help:"a pass's cost if it gives the trick away"`
}

// Ruler returns that game's heuristic.
func Ruler() Player {
	return &rulerPlayer{
		Burden: 1.5, Size: 2.5, Height: 1.5, Winner: 1.8,
		Lead: 2.2, Out: 8, Retake: 3, Block: 2,
		Patience: 1.6, Hurry: 3, Last: 4.5,
	}
}

func (p *rulerPlayer) Choose(view env.View, _ *env.Rand) env.Action {
	v := view.(*ruler.View)
	return p.choose(v, v.Unseen())
}

func (p *rulerPlayer) choose(v *ruler.View, unseen cards.Counts) env.Action {
	var c count
	c.take(v, unseen)
	hand := c.hand
	top, _ := v.Top()
	perCard := p.Size / max(float64(hand.Len())/cards.Ranks, 1) // large sets are common in a large hand
	worth := func(rank cards.Rank, size int) float64 {
		if size == 0 {
			return 0
		}
		return -p.Burden + perCard*float64(size-1) + p.Height*c.below[rank] + p.Winner*c.stands(&c.laterTricks, rank, size)
	}
	return best(v.Legal(), func(action env.Action) float64 {
		if action == ruler.Pass {
			score := p.Patience*float64(min(hand.Len(), longHand))/longHand - p.Hurry/float64(c.shortest)
			if c.rivals == 0 {
				score -= p.Last
			}
			return score
		}
		rank, size, rest := c.split(action)
		score := worth(rank, int(rest[rank])) - worth(rank, int(hand[rank]))
		switch {
		case v.Trading():
			return score
		case rest.Len() == 0:
			return math.Inf(1)
		}
		stands := c.stands(&c.thisTrick, rank, size)
		// The root allows for the runs that survive the loss of a trick.
		score += p.Lead*stands + p.Out*math.Sqrt(stands*c.runsOut(rest))
		if c.canBeat(rest, rank, size) {
			score += p.Retake
		}
		if top == ruler.Pass && size > c.shortest {
			score += p.Block
		}
		if v.Has(ruler.Revolution) && size >= ruler.RevolutionSize {
			score += p.Height * c.reversal(rest)
		}
		return score
	})
}
