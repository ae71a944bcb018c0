package ruler

import (
	"math/bits"

	"github.com/rlcard/rlcard/env/cards"
)

// quad is four floats, which the CPU moves as one.
type quad = [cards.Suits]float32

// Looking floats up is quicker than converting integers. For a count n:
var (
	wholes  [256]float32           // n
	halves  [maxDecks][256]float32 // n/2 for each deck in play
	quads   [maxDecks][256]quad    // steps: quads[i][n][j] is 1 if n exceeds 4i+j
	rising  [256]quad              // quads[0], but the last step is n/4 from 4 on
	setBits [1 << cards.Ranks]uint8
)

func init() {
	for n := range wholes {
		wholes[n] = float32(n)
		for deck := range maxDecks {
			halves[deck][n] = float32(n) / float32(2*(deck+1))
			for j := range min(n-deck*cards.Suits, cards.Suits) {
				quads[deck][n][j] = 1
			}
		}
		rising[n] = quads[0][n]
		rising[n][3] *= float32(n) / 4
	}
	for ranks := range setBits {
		setBits[ranks] = uint8(bits.OnesCount(uint(ranks)))
	}
}

// ones counts a set of ranks. Unlike bits.OnesCount, it does not ask the CPU what it can do.
func ones(ranks uint16) uint8 { return setBits[ranks%(1<<cards.Ranks)] }

// one and flag return 1 or 0, without a branch.
func one(on bool) (n uint8) {
	if on {
		n = 1
	}
	return n
}

func flag(on bool) float32 { return wholes[one(on)] }

// putSteps writes size floats of which the first n are 1. Like the other put
// functions, it returns the rest of dst. It may scribble on the next three floats.
func putSteps(dst []float32, size, n int) []float32 {
	for i := 0; i*cards.Suits < size; i++ {
		*(*quad)(dst[i*cards.Suits:]) = quads[i][uint8(n)]
	}
	return dst[size:]
}

// putCards writes four steps for each rank's count.
func putCards(dst []float32, counts *cards.Counts, steps *[256]quad) []float32 {
	out := (*[cards.Ranks * cards.Suits]float32)(dst)
	for rank := range cards.Ranks {
		*(*quad)(out[rank*cards.Suits:]) = steps[counts[rank]]
	}
	return dst[len(out):]
}

func putCounts(dst []float32, c *cards.Counts, floats *[256]float32) []float32 {
	out := (*[cards.Ranks]float32)(dst)
	out[0], out[1], out[2], out[3], out[4] = floats[c[0]], floats[c[1]], floats[c[2]], floats[c[3]], floats[c[4]]
	out[5], out[6], out[7], out[8] = floats[c[5]], floats[c[6]], floats[c[7]], floats[c[8]]
	out[9], out[10], out[11], out[12] = floats[c[9]], floats[c[10]], floats[c[11]], floats[c[12]]
	return dst[cards.Ranks:]
}
