package report

import (
	"math"
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler"
)

// rulerObserver watches a player of Ruler lead, follow and trade.
type rulerObserver struct {
	leads, passes, gifts         *shares // by size of set, and by rank
	passesByThreat               *shares
	leadsLowest, splits          *shares
	passesAtAll, jumps, givesLow *shares
}

func newRulerObserver(game env.Game, n *notebook) observer {
	sets, ranks := []string{"single", "pair", "three", "four+"}, make([]string, game.Spec().Table.Options.Int("ranks"))
	for rank := range ranks {
		ranks[rank] = cards.Rank(rank).String()
	}
	return &rulerObserver{
		leads: n.grid(sets, ranks), passes: n.grid(sets, ranks), gifts: n.grid(sets, ranks), passesByThreat: n.series(upTo(12)),
		leadsLowest: n.single(), splits: n.single(), passesAtAll: n.single(), jumps: n.single(), givesLow: n.single(),
	}
}

func (o *rulerObserver) see(view env.View, chosen env.Action) {
	v := view.(*ruler.View)
	hand := v.Hand()
	rank, count := ruler.Cards(chosen)
	lowest, _ := ruler.Cards(v.Legal()[0])
	noteSets := func(s *shares) {
		for r, held := range hand {
			if held > 0 {
				s.note(int(held)-1, r, r == int(rank))
			}
		}
	}
	switch top, owner := v.Top(); {
	case v.Trading():
		noteSets(o.gifts)
		o.givesLow.note(0, 0, rank == lowest)
	case owner == env.Nobody:
		noteSets(o.leads)
		o.leadsLowest.note(0, 0, rank == lowest)
		if hand[rank] > 1 {
			o.splits.note(0, 0, count < int(hand[rank]))
		}
	default:
		topRank, topCount := ruler.Cards(top)
		passed := chosen == ruler.Pass
		o.passes.note(topCount-1, int(topRank), passed)
		o.passesAtAll.note(0, 0, passed)
		o.passesByThreat.note(0, shortestOtherHand(v)-1, passed)
		if !passed {
			o.jumps.note(0, 0, count > topCount)
		}
	}
}

// shortestOtherHand returns the fewest cards that an opponent who is still in holds.
func shortestOtherHand(v *ruler.View) int {
	fewest := math.MaxInt
	for player := range v.Players() {
		if left := v.CardsLeft(player); player != v.Player() && left > 0 {
			fewest = min(fewest, left)
		}
	}
	return fewest
}

func (o *rulerObserver) habits() []habit {
	return []habit{
		{"Leads its lowest rank", o.leadsLowest.at(0, 0)},
		{"Leads only part of a set", o.splits.at(0, 0)},
		{"Passes when it could play", o.passesAtAll.at(0, 0)},
		{"Beats a play with more cards", o.jumps.at(0, 0)},
		{"Gives away its lowest card", o.givesLow.at(0, 0)},
	}
}

func (o *rulerObserver) figures() []Figure {
	return slices.Concat(
		o.leads.heat("What it leads", "Holding just this set at a lead, the percentage of times that it leads from it.", "rank held"),
		o.gifts.heat("What it gives away",
			"Holding just this set in a trade, the percentage of times that it gives a card of it.", "rank held"),
		o.passes.heat("When it passes by choice",
			"Facing this play and able to beat it, the percentage of times that it passes. Greedy never does.", "rank to beat"),
		o.passesByThreat.bars("Passing as others near the end", "How often it passes by choice, by how close an opponent is to going out.",
			"cards in the shortest other hand", "passes"),
	)
}
