package ruler

import (
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
)

// actionList holds the mover's legal actions: a pass, and at most a play for each card.
type actionList struct {
	size    uint8
	actions [256 + len(playList{})]env.Action
}

func (l *actionList) list() []env.Action { return l.actions[:l.size] }

// playList has the plays of one size for a set of up to seven ranks, and then zeros.
type playList [8]env.Action

// playLists has them by size, for each set of the seven low ranks, and then of the six high ones.
// Copying two lists is quicker than a loop over the ranks, whose end the CPU cannot predict.
var playLists [maxCopies + 1][1<<7 + 1<<6]playList

func init() {
	for count := range playLists {
		for i := range playLists[count] {
			ranks := uint16(i)
			if i >= 1<<7 {
				ranks = (ranks - 1<<7) << 7
			}
			for n := 0; ranks != 0; n, ranks = n+1, ranks&(ranks-1) {
				playLists[count][i][n] = Play(lowest(ranks), count)
			}
		}
	}
}

// put writes, from an index on, the plays of count cards of some ranks. It returns the next index.
func (l *actionList) put(at uint8, ranks uint16, count int) uint8 {
	lists := &playLists[count]
	*(*playList)(l.actions[at:]) = lists[ranks%(1<<7)]
	*(*playList)(l.actions[at+ones(ranks%(1<<7)):]) = lists[1<<7+ranks>>7%(1<<6)]
	return at + ones(ranks)
}

// fill lists the actions of a mover with this hand.
func (l *actionList) fill(g *game, p *public, hand *cards.Counts) {
	if g.house != 0 || p.trading(g) {
		l.fillInOrder(g, p, hand)
		return
	}
	size, count := uint8(0), 1
	if p.top != Pass {
		var rank cards.Rank
		rank, count = Cards(p.top)
		l.actions[0] = Pass
		size = l.put(1, hand.AtLeast(count)&^(2<<(rank%16)-1), count)
		count++
	}
	for ; ; count++ {
		ranks := hand.AtLeast(count)
		if ranks == 0 {
			l.size = size
			return
		}
		size = l.put(size, ranks, count)
	}
}

// legal appends the actions of a mover with this hand.
func (p *public) legal(dst []env.Action, g *game, hand *cards.Counts) []env.Action {
	var l actionList
	l.fill(g, p, hand)
	return append(dst, l.list()...)
}

// fillInOrder is fill for any house rules, and for a trade.
func (l *actionList) fillInOrder(g *game, p *public, hand *cards.Counts) {
	dst, count, last, tooWeak := l.actions[:0], 1, g.copies, uint16(0)
	if p.trading(g) {
		count, last = 0, 0
	} else if p.top != Pass {
		var rank cards.Rank
		rank, count = Cards(p.top)
		dst, tooWeak = append(dst, Pass), 2<<p.order.Strength(rank)-1
		if g.house.Has(EqualSkips) {
			tooWeak >>= 1
		}
		if g.house.Has(SameSize) {
			last = count
		}
	}
	for ; count <= last; count, tooWeak = count+1, 0 {
		held := p.order.strengths(hand.AtLeast(max(count, 1)))
		if held == 0 {
			break
		}
		for held &^= tooWeak; held != 0; held &= held - 1 {
			dst = append(dst, Play(p.order.Rank(int(lowest(held))), count))
		}
	}
	l.size = uint8(len(dst))
}

// inventorAllows reports whether fill would list the action, at a table with no house rules.
func (p *public) inventorAllows(g *game, hand *cards.Counts, a env.Action) bool {
	if a <= Pass {
		return a == Pass && p.top != Pass
	}
	rank, count := Cards(a)
	return a > p.top && (count == 0) == p.trading(g) && int(hand[rank]) >= max(count, 1)
}
