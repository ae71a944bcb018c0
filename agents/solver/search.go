package solver

import (
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/ruler"
)

// move is an action that its bounds leave open. The search tries the least risk first.
type move struct {
	action env.Action
	risk   int32
}

// solve reports whether the mover wins.
func (s *Solver) solve(mover, other *hand, top env.Action) bool {
	if b := s.examine(mover, other, top); b.won() || b.lost() {
		return b.won()
	}
	return s.search(mover, other, top)
}

func (s *Solver) examine(mover, other *hand, top env.Action) bounds {
	s.charge()
	return boundsOf(mover, other, top)
}

// charge counts a position against the call's limits.
func (s *Solver) charge() {
	const checkEvery = 1 << 12
	s.examined++
	if s.budget > 0 && s.examined > s.budget {
		s.err = ErrBudget
		if s.options.Budget <= 0 {
			s.err = errHouseBudget
		}
	} else if s.examined%checkEvery == 0 && s.err == nil {
		s.err = s.ctx.Err()
	}
}

// search solves a position that its bounds leave open. No move then ends the
// round, since the bounds of a mover who can go out show a sure win.
func (s *Solver) search(mover, other *hand, top env.Action) bool {
	floor := ruler.Pass
	if top != ruler.Pass {
		if floor = mover.weakestOver(top); floor == ruler.Pass {
			return !s.solve(other, mover, ruler.Pass)
		}
	}
	key := keyOf(mover, other, floor, 0)
	if won, known := s.cache.get(key, 0); known {
		return won
	}
	start, base := s.examined, len(s.moves)
	won := s.list(mover, other, floor)
	for !won && len(s.moves) > base && s.err == nil {
		a := s.takeSafest(base)
		rank, count := ruler.Cards(a)
		mover.resize(rank, -count)
		won = !s.search(other, mover, a)
		mover.resize(rank, count)
	}
	s.moves = s.moves[:base]
	if s.err == nil {
		s.cache.put(key, 0, won, s.examined-start)
	}
	return won
}

// list stacks the moves that need a search, or reports that one surely wins. The
// floor is the mover's weakest legal play, or Pass at a lead.
func (s *Solver) list(mover, other *hand, floor env.Action) (won bool) {
	if floor != ruler.Pass && s.consider(mover, other, ruler.Pass) {
		return true
	}
	from, fewest := ruler.Cards(floor)
	for count := max(fewest, 1); mover.atLeast[count] != 0; count++ {
		ranks, whole := mover.atLeast[count], mover.sets(count)
		if floor == ruler.Pass { // splitting a set to lead never gains
			ranks = whole
		} else if count == fewest {
			ranks &= above(from) | 1<<from
		}
		lastReply := env.Action(-1)
		for ; ranks != 0; ranks &= ranks - 1 {
			rank := lowest(ranks)
			a := ruler.Play(rank, count)
			if whole>>rank&1 == 1 { // of two like sets that allow the same replies, keep the higher
				reply := other.weakestOver(a)
				if reply == lastReply {
					continue
				}
				lastReply = reply
			}
			if s.consider(mover, other, a) {
				return true
			}
		}
	}
	return false
}

// consider reports whether an action surely wins, and stacks it unless it is sure either way.
func (s *Solver) consider(mover, other *hand, a env.Action) (won bool) {
	rank, count := ruler.Cards(a)
	mover.resize(rank, -count)
	reply := s.examine(other, mover, a)
	risk := 2 * reply.margin()
	if a == ruler.Pass || mover.counts[rank] > 0 { // among equals, shed a set
		risk++
	}
	mover.resize(rank, count)
	if !reply.won() && !reply.lost() {
		s.moves = append(s.moves, move{a, int32(risk)})
	}
	return reply.lost()
}

// takeSafest removes the move of least risk, and then least strength, from the stack above base.
func (s *Solver) takeSafest(base int) env.Action {
	moves, safest := s.moves[base:], 0
	for i, m := range moves {
		if best := moves[safest]; m.risk < best.risk || m.risk == best.risk && m.action < best.action {
			safest = i
		}
	}
	a := moves[safest].action
	moves[safest] = moves[len(moves)-1]
	s.moves = s.moves[:len(s.moves)-1]
	return a
}
