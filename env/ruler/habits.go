package ruler

import (
	"math"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
)

// choice is a decision, as habits describe it.
type choice struct {
	*View
	action env.Action
	passed bool
	rank   cards.Rank // of the cards that were played or given
	count  int
	chance func(row, column int, taken bool)
}

// counter turns a count of one kind of decision into an env.Habit's count of all.
func counter(applies func(*View) bool, count func(choice)) func(env.View, env.Action, func(int, int, bool)) {
	return func(view env.View, chosen env.Action, chance func(int, int, bool)) {
		if v := view.(*View); applies(v) {
			rank, n := Cards(chosen)
			count(choice{v, chosen, chosen == Pass, rank, n, chance})
		}
	}
}

func following(v *View) bool { _, owner := v.Top(); return owner != env.Nobody }
func leading(v *View) bool   { return !v.Trading() && !following(v) }

// Habits describes how a player leads, follows and trades.
func (g *game) Habits() []env.Habit {
	sets, ranks := []string{"single", "pair", "three", "four+"}, make([]string, g.ranks)
	for strength := range ranks {
		ranks[strength] = g.order.Rank(strength).String()
	}
	unreversed := ""
	if g.house.Has(Revolution) {
		unreversed = " Decisions under a reversed order are left out."
	}
	return []env.Habit{
		{Name: "Leads its lowest rank", Count: counter(leading, choice.lowest)},
		{Name: "Leads only part of a set", Count: counter(leading, choice.splits)},
		{Name: "Passes when it could play", Count: counter(following, func(c choice) { c.chance(0, 0, c.passed) })},
		{Name: "Beats a play with more cards", Count: counter(following, choice.outnumbers)},
		{Name: "Gives away its lowest card", Count: counter((*View).Trading, choice.lowest)},
		{Name: "Clears the trick when it could", Count: counter(following, takes((*View).Clears))},
		{Name: "Skips the next player when it could", Count: counter(following, takes((*View).Skips))},
		{Name: "Starts a revolution when it could", Count: counter(func(v *View) bool { return !v.Trading() }, takes(reverses))},
		{
			Name: "What it leads", Caption: "Holding just this set at a lead, the percentage of times that it leads from it." + unreversed,
			Rows: sets, Columns: ranks, Across: "rank held", Count: counter(leading, choice.bySet),
		},
		{
			Name: "What it gives away", Caption: "Holding just this set in a trade, the percentage of times that it gives a card of it.",
			Rows: sets, Columns: ranks, Across: "rank held", Count: counter((*View).Trading, choice.bySet),
		},
		{
			Name: "When it passes by choice", Caption: "Facing this play and able to beat it, the percentage of times that it passes. Greedy never does." + unreversed,
			Rows: sets, Columns: ranks, Across: "rank to beat", Count: counter(following, choice.passesByTop),
		},
		{
			Name: "Passing as others near the end", Caption: "How often it passes by choice, by how close an opponent is to going out.",
			Columns: strings.Fields("1 2 3 4 5 6 7 8 9 10 11 12+"), Across: "cards in the shortest other hand", Count: counter(following, choice.passesByThreat),
		},
	}
}

// takes counts the chances to make a kind of play. Without the house rule that has that kind, there are none.
func takes(kind func(*View, env.Action) bool) func(choice) {
	return func(c choice) {
		if slices.ContainsFunc(c.Legal(), func(a env.Action) bool { return kind(c.View, a) }) {
			c.chance(0, 0, kind(c.View, c.action))
		}
	}
}

func reverses(v *View, a env.Action) bool { _, count := Cards(a); return v.game.reverses(count) }

func (c choice) lowest() {
	lowest, _ := Cards(c.Legal()[0])
	c.chance(0, 0, c.rank == lowest)
}

func (c choice) splits() {
	if held := int(c.Hand()[c.rank]); held > 1 {
		c.chance(0, 0, c.count < held)
	}
}

func (c choice) outnumbers() {
	top, _ := c.Top()
	if _, count := Cards(top); !c.passed && !c.Has(SameSize) {
		c.chance(0, 0, c.count > count)
	}
}

func (c choice) bySet() {
	for rank, held := range c.Hand() {
		if held > 0 && !c.Reversed() {
			c.chance(int(held)-1, c.PlainOrder().Strength(cards.Rank(rank)), rank == int(c.rank))
		}
	}
}

func (c choice) passesByTop() {
	top, _ := c.Top()
	if rank, count := Cards(top); !c.Reversed() {
		c.chance(count-1, c.PlainOrder().Strength(rank), c.passed)
	}
}

func (c choice) passesByThreat() {
	fewest := math.MaxInt
	for player := range c.Players() {
		if left := c.CardsLeft(player); player != c.Player() && left > 0 {
			fewest = min(fewest, left)
		}
	}
	c.chance(0, fewest-1, c.passed)
}
