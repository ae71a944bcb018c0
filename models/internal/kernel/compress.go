package kernel

import (
	"math"
	"math/bits"
	"slices"
	"unsafe"
)

// Most of a position's floats are 0 or 1. Compressed, each group of eight has a mark, with a bit
// for each 1 and a bit for each other value that is not 0. The marks come first, two to a word, then
// the other values, and then any floats after the last whole group. Nothing is lost.
type mark struct{ ones, others uint8 }

// These tables, by a byte of a mark, let the assembly move a group's floats without a branch.
var (
	packings [256][lanes]int32   // the lanes whose bits are set
	spreads  [256][lanes]int32   // for each lane, how many of those come before it, or -1 if it is not one
	unitsOf  [256][lanes]float32 // 1 in each of those lanes
)

func init() {
	for marked := range packings {
		n := int32(0)
		for lane := range int32(lanes) {
			spreads[marked][lane] = -1
			if marked>>lane&1 == 1 {
				packings[marked][n], spreads[marked][lane], unitsOf[marked][lane] = lane, n, 1
				n++
			}
		}
	}
}

// splitMarks returns the marks of n floats, and the words that follow them.
func splitMarks(words []float32, n int) (marks []mark, rest []float32) {
	groups := n / lanes
	rest = words[(groups+1)/2:]
	return unsafe.Slice((*mark)(unsafe.Pointer(unsafe.SliceData(words))), groups), rest
}

// Overrun is how much spare capacity Expand needs after the words. Compress leaves as much.
const Overrun = lanes

// Compress appends the floats to words.
func (s *Set) Compress(words, floats []float32) []float32 {
	words = slices.Grow(words, len(floats)+len(floats)/lanes+Overrun)
	marks, values := splitMarks(words[len(words):cap(words)], len(floats))
	n := 0
	if s.whole(len(floats)) > 0 {
		n = compress(&marks[0], &values[0], &floats[0], len(marks))
	} else {
		for i := range marks {
			marks[i] = markOf((*[lanes]float32)(floats[i*lanes:]))
			for others := marks[i].others; others != 0; others, n = others&(others-1), n+1 {
				values[n] = floats[i*lanes+bits.TrailingZeros8(others)]
			}
		}
	}
	n += copy(values[n:], floats[len(marks)*lanes:])
	return words[:cap(words)-len(values)+n]
}

func markOf(group *[lanes]float32) mark {
	var ones, nonzero uint8
	for lane, x := range group {
		word := uint64(math.Float32bits(x))
		ones |= uint8((word^uint64(math.Float32bits(1))-1)>>63) << lane
		nonzero |= uint8(-word>>63) << lane
	}
	return mark{ones, nonzero &^ ones}
}

// Expand fills the floats from the start of words, which Compress wrote for as many. It returns the rest.
func (s *Set) Expand(floats, words []float32) []float32 {
	marks, values := splitMarks(words, len(floats))
	n := 0
	if s.whole(len(floats)) > 0 {
		n = expand(&floats[0], &marks[0], &values[:lanes][0], len(marks))
	} else {
		for i, m := range marks {
			*(*[lanes]float32)(floats[i*lanes:]) = unitsOf[m.ones]
			for others := m.others; others != 0; others, n = others&(others-1), n+1 {
				floats[i*lanes+bits.TrailingZeros8(others)] = values[n]
			}
		}
	}
	return values[n+copy(floats[len(marks)*lanes:], values[n:]):]
}
