package main

import (
	"math"
	"math/bits"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler"
)

// point is a piece of advice. It returns the move to make in place of the
// heuristic's usual one, or that move if it has nothing to say.
type point struct {
	name   string
	advise func(p position, usual env.Action) env.Action
}

var points = []point{
	{"1. Keep your sets", keepSets},
	{"2. Do not raise the size", keepSize},
	{"3. Keep your high cards", keepHighCards},
	{"4. Keep your last set", keepLastSet},
	{"5. Spend a spare", spendSpare},
	{"6. Lead your second lowest", leadSecondLowest},
}

func keepSets(p position, usual env.Action) env.Action {
	if _, size := ruler.Cards(usual); p.contested && size > 1 && size == p.topSize && len(p.ranksHeld(1)) >= 3 {
		return ruler.Pass
	}
	return usual
}

func keepSize(p position, usual env.Action) env.Action {
	if _, size := ruler.Cards(usual); p.contested && size > p.topSize && len(p.ranksHeld(1)) >= 4 {
		return ruler.Pass
	}
	return usual
}

func keepHighCards(p position, usual env.Action) env.Action {
	rank, size := ruler.Cards(usual)
	lone := p.ranksHeld(1)
	if p.contested && size == 1 && rank >= cards.Queen && len(lone) >= 4 && lone[3] < rank && p.sets <= 2 {
		return ruler.Pass
	}
	return usual
}

func keepLastSet(p position, usual env.Action) env.Action {
	rank, size := ruler.Cards(usual)
	lone := p.ranksHeld(1)
	if p.topSize > 0 && size > 1 && p.sets == 1 && len(lone) >= 2 && lone[1] < rank && p.shortest >= 3 {
		return ruler.Pass
	}
	return usual
}

func spendSpare(p position, usual env.Action) env.Action {
	if usual != ruler.Pass || len(p.ranksHeld(1)) > 3 {
		return usual
	}
	for _, play := range p.legal[1:] { // weakest first
		if rank, size := ruler.Cards(play); int(p.hand[rank]) == size {
			if alike := p.ranksHeld(size); rank < alike[len(alike)-1] {
				return play
			}
			break
		}
	}
	return usual
}

func leadSecondLowest(p position, usual env.Action) env.Action {
	if lone := p.ranksHeld(1); p.topSize == 0 && len(lone) >= 4 && usual == ruler.Play(lone[0], 1) {
		return ruler.Play(lone[1], 1)
	}
	return usual
}

// position is what the advice asks a person to notice. It needs no counting of cards.
type position struct {
	hand      cards.Counts
	legal     []env.Action
	sets      int  // ranks of which the hand has two or more cards
	topSize   int  // cards in the play to beat; 0 at a lead or a trade
	contested bool // there is a play to beat, and a third player is still in the trick
	shortest  int  // the fewest cards that an opponent still holds
}

func notice(v *ruler.View) position {
	top, owner := v.Top()
	p := position{hand: v.Hand(), legal: v.Legal(), shortest: math.MaxInt}
	p.sets = bits.OnesCount16(p.hand.AtLeast(2))
	_, p.topSize = ruler.Cards(top)
	for player := range v.Players() {
		if left := v.CardsLeft(player); player != v.Player() && left > 0 {
			p.shortest = min(p.shortest, left)
			p.contested = p.contested || top != ruler.Pass && player != owner && !v.Passed(player)
		}
	}
	return p
}

// ranksHeld lists the ranks of which the hand has exactly size cards, lowest first.
func (p position) ranksHeld(size int) []cards.Rank {
	ranks := make([]cards.Rank, 0, cards.Ranks)
	for rank := range cards.Rank(cards.Ranks) {
		if int(p.hand[rank]) == size {
			ranks = append(ranks, rank)
		}
	}
	return ranks
}
