package nn

import "math"

// Softmax writes the probabilities of some scores to dst, which may be the same
// slice. It returns the log of the normaliser: a score less that is its log probability.
func Softmax(dst, scores []float32) (logSum float32) {
	const negligible = -50 // keeps probabilities, and products of them, from going denormal
	best, sum := scores[Best(scores)], float32(0)
	for i, score := range scores {
		dst[i] = 0
		if gap := score - best; !(gap < negligible) {
			dst[i] = float32(math.Exp(float64(gap)))
		}
		sum += dst[i]
	}
	scale := 1 / sum
	for i := range scores {
		dst[i] *= scale
	}
	return best + float32(math.Log(float64(sum)))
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
