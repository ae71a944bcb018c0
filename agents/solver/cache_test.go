package solver

import (
	"testing"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/ruler"
)

// Outlooks keep most positions out of the table, so keys are checked on their own.
func TestPositionsWithOneKeyHaveOneResult(t *testing.T) {
	memo, results, positions := plain{}, map[key]bool{}, 0
	eachPair(4, Position{}, func(p Position) {
		mover, other := newHand(p.Hand), newHand(p.Other)
		for _, top := range []env.Action{ruler.Pass, ruler.Play(0, 1), ruler.Play(1, 1), ruler.Play(1, 2)} {
			floor := ruler.Pass
			if top != ruler.Pass {
				if floor = mover.weakestOver(top); floor == ruler.Pass {
					continue
				}
			}
			k, won := keyOf(&mover, &other, floor, 0), memo.wins(p.Hand, p.Other, top)
			if earlier, seen := results[k]; seen && earlier != won {
				t.Fatalf("%v against %v, over action %d, shares its key with a position of the other result", p.Hand, p.Other, top)
			}
			results[k] = won
			positions++
		}
	})
	if len(results) >= positions {
		t.Error("no two positions share a key")
	}
}
