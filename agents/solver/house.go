package solver

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler"
)

// The house rules that change who wins between two players, and the default limits of a search under them.
const (
	searchedRules = ruler.SameSize | ruler.TopClears | ruler.EqualSkips | ruler.Revolution
	houseMemory   = 32 << 20
	houseBudget   = 100_000_000
)

var errHouseBudget = fmt.Errorf("%w: these house rules need a far wider search than the inventor's, so use fewer ranks or cards", ErrBudget)

// node is a position under house rules, with the cards counted by strength.
// The inventor's bounds do not hold for it, so its search is far wider.
type node struct {
	mover, other hand
	top          env.Action
	// A bit for the rank that clears a trick now, and for the one that would after a revolution.
	clearing, clearingNext uint16
}

func (p Position) node() node {
	order := p.order()
	n := node{mover: newHand(order.Sort(p.Hand)), other: newHand(order.Sort(p.Other)), top: p.Top}
	if rank, count := ruler.Cards(p.Top); count > 0 {
		n.top = ruler.Play(cards.Rank(order.Strength(rank)), count)
	}
	if p.Rules.Has(ruler.TopClears) {
		n.clearing = 1 << order.Strength(p.strongest(p.Reversed))
		if p.Rules.Has(ruler.Revolution) {
			n.clearingNext = 1 << order.Strength(p.strongest(!p.Reversed))
		}
	}
	return n
}

// plain reports whether no house rule can come into play any more.
func (n *node) plain(rules ruler.HouseRules) bool {
	mine, theirs := n.mover.atLeast[1], n.other.atLeast[1]
	rank, count := ruler.Cards(n.top)
	return !rules.Has(ruler.SameSize) && (mine|theirs)&n.clearing == 0 &&
		(!rules.Has(ruler.EqualSkips) || mine&theirs == 0 && (count == 0 || int(n.mover.counts[rank]) < count)) &&
		(!rules.Has(ruler.Revolution) || n.mover.atLeast[ruler.RevolutionSize]|n.other.atLeast[ruler.RevolutionSize] == 0)
}

// beating returns the ranks of which the mover may play count cards.
func (n *node) beating(rules ruler.HouseRules, count int) uint16 {
	switch rank, topCount := ruler.Cards(n.top); {
	case count == topCount && rules.Has(ruler.EqualSkips):
		return n.mover.atLeast[count] & (above(rank) | 1<<rank)
	case count == topCount:
		return n.mover.atLeast[count] & above(rank)
	case count < topCount, topCount > 0 && rules.Has(ruler.SameSize):
		return 0
	}
	return n.mover.atLeast[count]
}

// play makes a move, and reports whether the same player moves again. An opponent who could only pass has done so.
func (n *node) play(rules ruler.HouseRules, a env.Action) (again bool) {
	rank, count := ruler.Cards(a)
	n.mover.resize(rank, -count)
	again = count > 0 && (n.clearing>>rank&1 == 1 || a == n.top)
	n.mover, n.other, n.top = n.other, n.mover, a
	if rules.Has(ruler.Revolution) && count >= ruler.RevolutionSize {
		n.mover.reverse()
		n.other.reverse()
		n.top, n.clearing, n.clearingNext = ruler.Play(cards.Ace-rank, count), reversed(n.clearingNext), reversed(n.clearing)
	}
	if again = again || count > 0 && n.beating(rules, count)|n.beating(rules, count+1) == 0; again {
		n.mover, n.other, n.top = n.other, n.mover, ruler.Pass
	}
	return again
}

func (h *hand) reverse() {
	slices.Reverse(h.counts[:cards.Ranks])
	for size := 1; h.atLeast[size] != 0; size++ {
		h.atLeast[size] = reversed(h.atLeast[size])
	}
}

func reversed(ranks uint16) uint16 { return bits.Reverse16(ranks) >> (16 - cards.Ranks) }

// runsOut reports whether the mover leads, and can keep the lead until their last set.
func (n *node) runsOut(rules ruler.HouseRules) bool {
	risky := uint16(0)
	for size := 1; n.mover.atLeast[size] != 0; size++ {
		beaten := uint16(1)<<bits.Len16(n.other.atLeast[size]) - 1
		if !rules.Has(ruler.EqualSkips) {
			beaten >>= 1
		}
		if !rules.Has(ruler.SameSize) && n.other.atLeast[size+1] != 0 {
			beaten = 0xffff
		}
		if beaten &^= n.clearing; rules.Has(ruler.Revolution) && size >= ruler.RevolutionSize {
			beaten = 0xffff
		}
		risky |= n.mover.sets(size) & beaten
	}
	return n.top == ruler.Pass && risky&(risky-1) == 0
}

// searchHouse reports whether the mover wins.
func (s *Solver) searchHouse(n *node) bool {
	if n.plain(s.rules) {
		return s.solve(&n.mover, &n.other, n.top)
	}
	_, fewest := ruler.Cards(n.top)
	floor, fewest := ruler.Pass, max(fewest, 1)
	for count := fewest + 1; n.top != ruler.Pass && count >= fewest; count-- {
		if ranks := n.beating(s.rules, count); ranks != 0 {
			floor = ruler.Play(lowest(ranks), count)
		}
	}
	if n.top != ruler.Pass && floor == ruler.Pass {
		return !s.searchHouse(&node{n.other, n.mover, ruler.Pass, n.clearing, n.clearingNext})
	}
	key, kind := n.key(floor)
	if won, known := s.cache.get(key, kind); known {
		return won
	}
	start, base := s.examined, len(s.moves)
	won := n.top != ruler.Pass && s.considerHouse(n, ruler.Pass)
	for count := fewest; !won && n.mover.atLeast[count] != 0; count++ {
		for ranks := n.beating(s.rules, count); !won && ranks != 0; ranks &= ranks - 1 {
			won = s.considerHouse(n, ruler.Play(lowest(ranks), count))
		}
	}
	for !won && len(s.moves) > base && s.err == nil {
		next := *n
		again := next.play(s.rules, s.takeSafest(base))
		won = s.searchHouse(&next) == again
	}
	s.moves = s.moves[:base]
	if s.err == nil {
		s.cache.put(key, kind, won, s.examined-start)
	}
	return won
}

// considerHouse reports whether an action surely wins, and stacks it unless it is sure either way.
func (s *Solver) considerHouse(n *node, a env.Action) (won bool) {
	s.charge()
	rank, count := ruler.Cards(a)
	if count == n.mover.counts.Len() {
		return true
	}
	next := *n
	again := next.play(s.rules, a)
	if next.runsOut(s.rules) {
		return again
	}
	// The quickest wins shed weak sets whole, so splits come after those, and a pass last.
	risk := int32(rank)
	if a == ruler.Pass {
		risk = 2 * cards.Ranks
	} else if int(n.mover.counts[rank]) > count {
		risk += cards.Ranks
	}
	s.moves = append(s.moves, move{a, risk})
	return false
}

// key is keyOf, with the ranks that a house rule singles out kept apart and named in the kind.
func (n *node) key(floor env.Action) (k key, kind uint8) {
	held := n.mover.atLeast[1] | n.other.atLeast[1]
	equal := uint16(0)
	if rank, count := ruler.Cards(floor); count > 0 && floor == n.top {
		equal = 1 << rank
	}
	for i, rank := range [...]uint16{n.clearing, n.clearingNext, equal} {
		if held&rank != 0 {
			kind |= 1 << i
		}
	}
	return keyOf(&n.mover, &n.other, floor, n.clearing|n.clearingNext|equal), kind
}
