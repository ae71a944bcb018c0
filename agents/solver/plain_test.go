package solver

import (
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler"
)

// plain is a memoised minimax that shares nothing with the solver. It tries the
// lowest rank first, whole sets before parts, and passing last.
type plain map[plainKey]bool

type plainKey struct {
	hand, other cards.Counts
	top         env.Action
}

// full reports that the memo has reached about 300 MB. Its answers then mean nothing.
func (memo plain) full() bool { return len(memo) >= 3_000_000 }

func (memo plain) wins(hand, other cards.Counts, top env.Action) bool {
	if other.Len() == 0 || memo.full() {
		return false
	}
	key := plainKey{hand, other, top}
	won, known := memo[key]
	if known {
		return won
	}
	for rank := range cards.Rank(cards.Ranks) {
		for count := int(hand[rank]); !won && count > 0 && ruler.Play(rank, count) > top; count-- {
			rest := hand
			rest[rank] -= uint8(count)
			won = !memo.wins(other, rest, ruler.Play(rank, count))
		}
	}
	won = won || top != ruler.Pass && !memo.wins(other, hand, ruler.Pass)
	memo[key] = won
	return won
}
