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
	burden float64 // less this, for the turn that it takes to play
	size   float64 // for each card after the first, which keeps sets together
	height float64 // times the share of the unseen cards below it
	winner float64 // times its chance of standing, which saves winners

	// What a play wins.
	lead   float64 // times its chance of taking the trick
	out    float64 // for its chance of starting a run that empties the hand
	retake float64 // if a set that beats it stays in the hand
	block  float64 // for leading more cards than the shortest opponent holds

	// What a pass is worth.
	patience float64 // with a long hand, and in proportion with a shorter one
	hurry    float64 // less this, over the cards that the shortest opponent holds
	last     float64 // less this, if it would give the trick away
}

func newRuler() Player {
	return &rulerPlayer{
		burden: 1.5, size: 2.5, height: 1.5, winner: 1.8,
		lead: 2.2, out: 8, retake: 3, block: 2,
		patience: 1.6, hurry: 3, last: 4.5,
	}
}

func (p *rulerPlayer) parameters() []parameter {
	return []parameter{
		{"burden", &p.burden}, {"size", &p.size}, {"height", &p.height}, {"winner", &p.winner},
		{"lead", &p.lead}, {"out", &p.out}, {"retake", &p.retake}, {"block", &p.block},
		{"patience", &p.patience}, {"hurry", &p.hurry}, {"last", &p.last},
	}
}

func (p *rulerPlayer) Choose(view env.View) env.Action {
	v := view.(*ruler.View)
	var c count
	c.take(v)
	hand := v.Hand()
	top, _ := v.Top()
	perCard := p.size / max(float64(hand.Len())/cards.Ranks, 1) // large sets are common in a large hand
	worth := func(rank cards.Rank, size int) float64 {
		if size == 0 {
			return 0
		}
		return -p.burden + perCard*float64(size-1) + p.height*c.below[rank] + p.winner*c.stands(&c.laterTricks, rank, size)
	}
	return best(v.Legal(), func(action env.Action) float64 {
		if action == ruler.Pass {
			score := p.patience*float64(min(hand.Len(), longHand))/longHand - p.hurry/float64(c.shortest)
			if c.rivals == 0 {
				score -= p.last
			}
			return score
		}
		rank, size := ruler.Cards(action)
		rest := hand
		rest[rank] -= uint8(max(size, 1))
		score := worth(rank, int(rest[rank])) - worth(rank, int(hand[rank]))
		switch {
		case v.Trading():
			return score
		case rest.Len() == 0:
			return math.Inf(1)
		}
		stands := c.stands(&c.thisTrick, rank, size)
		// The root allows for the runs that survive the loss of a trick.
		score += p.lead*stands + p.out*math.Sqrt(stands*c.runsOut(rest))
		if rest.AtLeast(size)>>(rank+1) != 0 || rest.AtLeast(size+1) != 0 {
			score += p.retake
		}
		if top == ruler.Pass && size > c.shortest {
			score += p.block
		}
		return score
	})
}
