package models

import "math"

// score writes each legal action's score, from one row of the head, and returns the value.
func (s *Shape) score(dst, head []float32, actions []int32, features []float32) (value float32) {
	weights := head[s.Actions:][:s.Features]
	for i, a := range actions {
		dst[i] = head[:s.Actions][a] + dot(weights, features[i*s.Features:])
	}
	return head[s.Actions+s.Features]
}

// unscore is the derivative of score. It writes the gradient of one row of the head.
func (s *Shape) unscore(dst, dScores []float32, dValue float32, actions []int32, features []float32) {
	clear(dst)
	weights := dst[s.Actions:][:s.Features]
	for i, a := range actions {
		d := dScores[i]
		dst[a] = d
		for j, x := range features[i*s.Features:][:len(weights)] {
			weights[j] += d * x
		}
	}
	dst[s.Actions+s.Features] = dValue
}

func dot(a, b []float32) float32 {
	var s0, s1, s2, s3 float32
	b = b[:len(a)]
	for len(a) >= 4 && len(b) >= 4 {
		s0, s1, s2, s3 = s0+a[0]*b[0], s1+a[1]*b[1], s2+a[2]*b[2], s3+a[3]*b[3]
		a, b = a[4:], b[4:]
	}
	for i, x := range a {
		s0 += x * b[i]
	}
	return s0 + s1 + s2 + s3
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
