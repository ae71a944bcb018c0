package nn

import "math"

// Softmax writes the probabilities of some scores to dst, which may be the same
// slice. It returns the log of the normaliser: a score less that is its log probability.
func Softmax(dst, scores []float32) (logSum float32) {
	const negligible = -50          // keeps probabilities, and products of them, from going denormal
	highest := int32(math.MinInt32) // integers compare far sooner
	for _, score := range scores {
		highest = max(highest, inOrder(int32(math.Float32bits(score))))
	}
	best, sum := math.Float32frombits(uint32(inOrder(highest))), float32(0)
	dst = dst[:len(scores)]
	for i, score := range scores {
		var weight float32
		if gap := score - best; !(gap < negligible) {
			weight = exp(gap)
		}
		dst[i], sum = weight, sum+weight
	}
	scale := 1 / sum
	for i := range scores {
		dst[i] *= scale
	}
	return best + Log(sum)
}

// inOrder turns a float's bits into an integer that sorts as the float does, and back.
func inOrder(bits int32) int32 { return bits ^ bits>>31&math.MaxInt32 }

// powers holds the bits of 2^(i/64).
var powers = func() (table [64]uint32) {
	for i := range table {
		table[i] = math.Float32bits(float32(math.Exp2(float64(i) / 64)))
	}
	return table
}()

// exp is e^x for x from -80 to 80, as exact as x is. It splits x into whole steps of ln(2)/64, which
// it looks up, and a small rest. Unlike math.Exp it is inlined, so that several run at once.
func exp(x float32) float32 {
	const step, rounder = math.Ln2 / 64, 3 << 22 // adding that leaves a whole number in the low bits
	rounded := x*(1/step) + rounder
	steps, rest := math.Float32bits(rounded), x-(rounded-rounder)*step
	return math.Float32frombits(powers[steps%64]+steps/64<<23) * (1 + rest*(1+rest/2))
}

// Exp is e^x, several times quicker than math.Exp. It goes no further than e^±80.
func Exp(x float32) float32 { return exp(min(max(x, -80), 80)) }

// Log is the natural logarithm of a number from 1e-37 to 1e37. It takes out a power of 2, to leave
// a number near 1, and sums the series of that number's inverse hyperbolic tangent.
func Log(x float32) float32 {
	const sqrtHalf = 0x3f3504f3
	power := int32(math.Float32bits(x)-sqrtHalf) >> 23
	near := x * math.Float32frombits(uint32(127-power)<<23)
	t := (near - 1) / (near + 1)
	tt := t * t
	return float32(power)*math.Ln2 + t*(2+tt*(2.0/3+tt*(2.0/5+tt*(2.0/7))))
}

// Best returns the index of the highest score, or of the first of them.
func Best(scores []float32) (best int) {
	for i, score := range scores {
		if score > scores[best] {
			best = i
		}
	}
	return best
}
