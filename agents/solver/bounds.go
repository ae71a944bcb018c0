package solver

import (
	"math/bits"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/ruler"
)

// bounds judge a position without a search, by how many answers each player
// has to the other's sets. The mover surely wins if they have more even when the
// opponent alone may split sets, and surely loses if they have no more even when
// they alone may. doc.go has the proof.
type bounds struct{ mover, other answers }

// answers is how many targets a hand can beat, each with different cards: exactly,
// if it plays its sets whole, and at most, if it splits them.
type answers struct{ whole, split int }

func boundsOf(mover, other *hand, top env.Action) bounds {
	b := bounds{mover.answers(other, top), other.answers(mover, ruler.Pass)}
	if top == ruler.Pass { // a lead is a target that any card beats
		b.mover.whole = min(b.mover.whole+1, bits.OnesCount16(mover.atLeast[1]))
		b.mover.split++
	}
	return b
}

func (b bounds) won() bool  { return b.mover.whole > b.other.split }
func (b bounds) lost() bool { return b.mover.split <= b.other.whole }

// margin is greater the likelier the mover is to win.
func (b bounds) margin() int {
	return b.mover.whole + b.mover.split - b.other.whole - b.other.split
}

// answers takes as targets the top play, if any, and all of the opponent's sets but
// the weakest, which they can keep for last. By Hall's theorem, the count is the
// least, over the targets, of how many are weaker plus how many plays beat it.
func (h *hand) answers(opponent *hand, top env.Action) answers {
	best := answers{1 << 8, 1 << 8}
	weaker := 0
	target := func(whole, split int) {
		best = answers{min(best.whole, weaker+whole), min(best.split, weaker+split)}
		weaker++
	}
	kept := false
	for size := 1; opponent.atLeast[size] != 0; size++ {
		for sets := opponent.sets(size); sets != 0; sets &= sets - 1 {
			if !kept {
				kept = true
				continue
			}
			rank := lowest(sets)
			if top != ruler.Pass && top <= ruler.Play(rank, size) {
				target(h.beaters(ruler.Cards(top)))
				top = ruler.Pass
			}
			target(h.beaters(rank, size))
		}
	}
	if top != ruler.Pass {
		target(h.beaters(ruler.Cards(top)))
	}
	target(0, 0) // there are no more answers than targets
	return best
}
