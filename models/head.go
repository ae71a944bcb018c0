package models

import "math"

// score writes each legal action's score, from one row of the head, and returns the value.
func (n *Network) score(dst, head []float32, actions []int32, features []float32) (value float32) {
	s := &n.shape
	n.kernel.Dots(dst[:len(actions)], features, head[s.Actions:][:s.Features])
	for i, a := range actions {
		dst[i] += head[:s.Actions][a]
	}
	return head[s.Actions+s.Features]
}

// unscore is the derivative of score. It writes the gradient of one row of the head.
func (n *Network) unscore(dst, dScores []float32, dValue float32, actions []int32, features []float32) {
	s := &n.shape
	clear(dst[:s.Actions])
	for i, a := range actions {
		dst[a] = dScores[i]
	}
	n.kernel.Blend(dst[s.Actions:][:s.Features], features, dScores)
	dst[s.Actions+s.Features] = dValue
}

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
