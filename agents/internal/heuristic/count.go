package heuristic

import (
	"math"

	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler"
)

const maxSet = 4 * cards.Suits // with four decks

// count is what counting cards tells a Ruler player about the opponents who still hold some.
type count struct {
	unseen   cards.Counts
	below    [cards.Ranks]float64 // the share of the unseen cards that is under each rank
	shortest int                  // the smallest of their hands
	rivals   int                  // how many of them may yet beat the top play

	thisTrick, laterTricks threats // of those who have not passed, and of them all
}

// threats[n][size] is the chance that some opponent holds size or more, of n unseen
// cards of one rank. Ranks and opponents are taken to be independent.
type threats [maxSet + 1][maxSet + 2]float64

func (c *count) take(v *ruler.View) {
	c.unseen, c.shortest = v.Unseen(), math.MaxInt
	total, under, most := c.unseen.Len(), 0, 0
	for rank, n := range c.unseen[:cards.Ranks] {
		c.below[rank] = float64(under) / float64(total)
		under, most = under+int(n), max(most, int(n))
	}
	for player := range v.Players() {
		held := v.CardsLeft(player)
		if player == v.Player() || held == 0 {
			continue
		}
		c.shortest = min(c.shortest, held)
		c.laterTricks.add(held, total, most)
		if !v.Passed(player) {
			c.thisTrick.add(held, total, most)
			if _, owner := v.Top(); player != owner {
				c.rivals++
			}
		}
	}
}

// add counts an opponent who holds some of the unseen cards, of which no rank has over most.
func (t *threats) add(held, unseen, most int) {
	exactly := [maxSet + 1]float64{1} // by how many of the n are theirs
	for n := 1; n <= most; n++ {
		atLeast := 0.0
		for k := n; k > 0; k-- { // the nth card may be their kth
			theirs := exactly[k-1] * float64(max(held-k+1, 0)) / float64(unseen-n+1)
			exactly[k-1], exactly[k] = exactly[k-1]-theirs, exactly[k]+theirs
			atLeast += exactly[k]
			t[n][k] += (1 - t[n][k]) * min(atLeast, 1)
		}
	}
}

// stands returns the chance that nobody can beat a set.
func (c *count) stands(t *threats, rank cards.Rank, size int) float64 {
	chance := 1.0
	for _, n := range c.unseen[:rank+1] {
		chance *= 1 - t[n][size+1]
	}
	for _, n := range c.unseen[rank+1 : cards.Ranks] {
		chance *= 1 - t[n][size]
	}
	return chance
}

// runsOut returns the chance that a hand with the lead goes out without losing it:
// every set must stand but the weakest, which is played last.
func (c *count) runsOut(hand cards.Counts) float64 {
	chance, weakest := 1.0, 1.0
	for rank, size := range hand[:cards.Ranks] {
		if size > 0 && chance > 0 {
			stands := c.stands(&c.laterTricks, cards.Rank(rank), int(size))
			chance, weakest = chance*max(stands, weakest), min(stands, weakest)
		}
	}
	return chance
}
