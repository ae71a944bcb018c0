package heuristic

import (
	"math"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler"
)

const maxSet = 4 * cards.Suits // with four decks

// count is what counting cards tells a Ruler player about the opponents who still hold some.
// Its ranks are strengths, in the order now in force, so that a higher one always beats a lower.
type count struct {
	order    ruler.Order
	hand     cards.Counts
	unseen   cards.Counts
	below    [cards.Ranks]float64 // the share of the unseen cards that is under each rank
	shortest int                  // the smallest of their hands
	holding  int                  // how many they are
	rivals   int                  // how many of them may yet beat the top play

	sameSize, equalBeats bool   // by the house rules
	clearing             uint16 // a bit for the rank that ends a trick, if one does

	thisTrick, laterTricks threats // of those who have not passed, and of them all
}

// threats[n][size] is the chance that some opponent holds size or more, of n unseen
// cards of one rank. Ranks and opponents are taken to be independent.
type threats [maxSet + 1][maxSet + 2]float64

// take counts the cards, of which the player takes the others to hold unseen.
func (c *count) take(v *ruler.View, unseen cards.Counts) {
	c.order, c.shortest = v.Order(), math.MaxInt
	c.hand, c.unseen = c.order.Sort(v.Hand()), c.order.Sort(unseen)
	c.sameSize, c.equalBeats = v.Has(ruler.SameSize), v.Has(ruler.EqualSkips)
	for rank := 0; rank < cards.Ranks && v.Has(ruler.TopClears); rank++ {
		if v.Clears(ruler.Play(c.order.Rank(rank), 1)) {
			c.clearing = 1 << rank
		}
	}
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
		c.shortest, c.holding = min(c.shortest, held), c.holding+1
		c.laterTricks.add(held, total, most)
		if !v.Passed(player) {
			c.thisTrick.add(held, total, most)
			if _, owner := v.Top(); player != owner && !hasHadTurn(v, player, owner) {
				c.rivals++
			}
		}
	}
}

// hasHadTurn reports whether a player has let the top play by, under the rule that keeps them in the trick.
func hasHadTurn(v *ruler.View, player, owner int) bool {
	after := func(player int) int { return (v.Seat(player) - v.Seat(owner) + v.Players()) % v.Players() }
	return v.Has(ruler.ReEnter) && owner != env.Nobody && after(player) < after(v.Player())
}

// split takes a play or a gift apart, and returns the hand that it leaves. A gift has size 0.
func (c *count) split(action env.Action) (rank cards.Rank, size int, rest cards.Counts) {
	rank, size = ruler.Cards(action)
	rank, rest = cards.Rank(c.order.Strength(rank)), c.hand
	rest[rank] -= uint8(max(size, 1))
	return rank, size, rest
}

// canBeat reports whether a hand holds a play that beats a set.
func (c *count) canBeat(hand cards.Counts, rank cards.Rank, size int) bool {
	return hand.AtLeast(size)>>(rank+1) != 0 || !c.sameSize && hand.AtLeast(size+1) != 0
}

// reversal returns how far a hand's sets would rise among the unseen cards, in all, if the order were reversed.
func (c *count) reversal(hand cards.Counts) (rise float64) {
	for rank, size := range hand[:cards.Ranks] {
		if size > 0 {
			rise += 1 - 2*c.below[rank] - float64(c.unseen[rank])/float64(c.unseen.Len())
		}
	}
	return rise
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
	chance, weaker := 1.0, rank+1
	if c.clearing>>rank&1 == 1 {
		return 1
	} else if c.equalBeats {
		weaker = rank
	}
	if !c.sameSize {
		for _, n := range c.unseen[:weaker] {
			chance *= 1 - t[n][size+1]
		}
	}
	for _, n := range c.unseen[weaker:cards.Ranks] {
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
