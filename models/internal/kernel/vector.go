package kernel

import "math"

// Each of these routines gives the assembly as many floats as it takes, and does the rest in Go.

// ReLUBackward clears the gradient wherever the activation is not positive.
func (s *Set) ReLUBackward(gradient, activation []float32) {
	activation = activation[:len(gradient)]
	n := s.whole(len(gradient))
	if n > 0 {
		reluBackward(&gradient[0], &activation[0], n)
	}
	for i := n; i < len(gradient); i++ {
		bits := math.Float32bits(gradient[i]) // an integer, so that the compiler needs no branch
		if !(activation[i] > 0) {
			bits = 0
		}
		gradient[i] = math.Float32frombits(bits)
	}
}

// Dots writes the dot product of x with each of len(dst) rows.
func (s *Set) Dots(dst, rows, x []float32) {
	if rows = rows[:len(dst)*len(x)]; len(rows) > 0 && s.whole(len(x)) == len(x) {
		dots(&dst[0], &rows[0], &x[0], len(dst), len(x))
		return
	}
	for i := range dst {
		dst[i] = dot(rows[i*len(x):], x)
	}
}

// PickDots writes the dot product of x with each of the rows that are picked.
func (s *Set) PickDots(dst, rows []float32, picks []int32, x []float32) {
	dst = dst[:len(picks)]
	if len(picks) > 0 && s.whole(len(x)) > 0 && len(x)%blockWidth == 0 {
		for _, pick := range picks {
			_ = rows[(int(pick)+1)*len(x)-1] // the assembly checks no bounds
		}
		pickDots(&dst[0], &rows[0], &picks[0], &x[0], len(dst), len(x))
		return
	}
	for i, pick := range picks {
		dst[i] = dot(rows[int(pick)*len(x):], x)
	}
}

// dot keeps four sums, so that no addition waits for the one before.
func dot(a, b []float32) float32 {
	var s0, s1, s2, s3 float32
	for a = a[:len(b)]; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		s0, s1, s2, s3 = s0+a[0]*b[0], s1+a[1]*b[1], s2+a[2]*b[2], s3+a[3]*b[3]
	}
	for i, x := range b {
		s0 += a[i] * x
	}
	return s0 + s1 + (s2 + s3)
}

// Blend writes the sum of len(weights) rows, each times its weight.
func (s *Set) Blend(dst, rows, weights []float32) {
	if rows = rows[:len(weights)*len(dst)]; len(rows) > 0 && s.whole(len(dst)) == len(dst) {
		blend(&dst[0], &rows[0], &weights[0], len(weights), len(dst))
		return
	}
	clear(dst)
	for i, w := range weights {
		for j, r := range rows[i*len(dst):][:len(dst)] {
			dst[j] += w * r
		}
	}
}

// SubtractNext takes from each of len(shares) entries of x its share of the entry that follows.
func (s *Set) SubtractNext(x, shares []float32) {
	x = x[:len(shares)+1]
	n := s.whole(len(shares))
	if n > 0 {
		subtractNext(&x[0], &shares[0], n)
	}
	for i := n; i < len(shares); i++ {
		x[i] -= shares[i] * x[i+1]
	}
}

// Combine writes p·a·b + q·c, entry by entry. Any of the slices may be the same.
func (s *Set) Combine(dst []float32, p float32, a, b []float32, q float32, c []float32) {
	a, b, c = a[:len(dst)], b[:len(dst)], c[:len(dst)]
	n := s.whole(len(dst))
	if n > 0 {
		combine(&dst[0], &a[0], &b[0], &c[0], n, p, q)
	}
	for i := n; i < len(dst); i++ {
		dst[i] = p*a[i]*b[i] + q*c[i]
	}
}

// AdamStep holds the constants of one step of Adam.
type AdamStep struct {
	Scale        float32 // of the gradient
	Nudge        float32 // added to it, to keep the moments from going denormal
	Gain1, Gain2 float32 // 1-β for each moment
	Rate         float32 // with the bias corrections folded in
	Epsilon      float32
}

// Adam updates the weights and both moments.
func (s *Set) Adam(weights, mean, square, gradient []float32, step *AdamStep) {
	mean, square, gradient = mean[:len(weights)], square[:len(weights)], gradient[:len(weights)]
	n := s.whole(len(weights))
	if n > 0 {
		adam(&weights[0], &mean[0], &square[0], &gradient[0], n, step)
	}
	for i := n; i < len(weights); i++ {
		g := gradient[i]*step.Scale + step.Nudge
		mean[i] += step.Gain1 * (g - mean[i])
		square[i] += step.Gain2 * (g*g - square[i])
		weights[i] -= step.Rate * mean[i] / (float32(math.Sqrt(float64(square[i]))) + step.Epsilon)
	}
}

// Transpose writes the transpose of a rows×cols matrix to dst, whose rows are stride apart.
func (s *Set) Transpose(dst []float32, stride int, src []float32, rows, cols int) {
	_, _ = dst[(cols-1)*stride+rows-1], src[rows*cols-1]
	if min(s.whole(rows), s.whole(cols)) > 0 {
		for i := 0; i < rows; i += lanes {
			i := min(i, rows-lanes) // the last ones overlap
			transpose(&dst[i], 4*stride, &src[i*cols], 4*cols, cols&^3)
			transpose(&dst[(cols-4)*stride+i], 4*stride, &src[i*cols+cols-4], 4*cols, 4)
		}
		return
	}
	for i := range rows {
		for j, x := range src[i*cols:][:cols] {
			dst[j*stride+i] = x
		}
	}
}
