package kernel

import "math"

// multiply adds up B's rows four at a time, passing over those that A gives no weight.
func multiply(p Product) {
	floor := p.floor()
	for i := range p.M {
		c := p.C[i*p.N:][:p.N]
		clear(c)
		copy(c, p.Bias)
		var weights [4]float32
		var rows [4][]float32
		n := 0
		for k := range p.K {
			if weights[n] = p.A[i*p.ARow+k*p.ACol]; weights[n] == 0 {
				continue
			}
			rows[n] = p.B[k*p.N:]
			if n++; n == len(rows) {
				addFour(c, &weights, &rows)
				n = 0
			}
		}
		for r := range n {
			for j, b := range rows[r][:len(c)] {
				c[j] += weights[r] * b
			}
		}
		for j := range c {
			c[j] = max(c[j], floor)
		}
	}
}

func addFour(c []float32, weights *[4]float32, rows *[4][]float32) {
	a0, a1, a2, a3 := weights[0], weights[1], weights[2], weights[3]
	b0, b1, b2, b3 := rows[0][:len(c)], rows[1][:len(c)], rows[2][:len(c)], rows[3][:len(c)]
	for j := range c {
		c[j] += a0*b0[j] + a1*b1[j] + a2*b2[j] + a3*b3[j]
	}
}

func reluBackward(dst, gradient, activation []float32) {
	for i := range dst {
		if activation[i] > 0 {
			dst[i] = gradient[i]
		} else {
			dst[i] = 0
		}
	}
}

func dots(dst, rows, x []float32) {
	for i := range dst {
		var sum float32
		for j, r := range rows[i*len(x):][:len(x)] {
			sum += r * x[j]
		}
		dst[i] = sum
	}
}

func blend(dst, rows, weights []float32) {
	clear(dst)
	for i, w := range weights {
		for j, r := range rows[i*len(dst):][:len(dst)] {
			dst[j] += w * r
		}
	}
}

func adam(weights, mean, square, gradient []float32, step *AdamStep) {
	for i := range weights {
		g := gradient[i]*step.Scale + step.Nudge
		mean[i] += step.Gain1 * (g - mean[i])
		square[i] += step.Gain2 * (g*g - square[i])
		weights[i] -= step.Rate * mean[i] / (float32(math.Sqrt(float64(square[i]))) + step.Epsilon)
	}
}

// Transpose writes the transpose of a rows×cols matrix to dst.
func Transpose(dst, src []float32, rows, cols int) {
	i := 0
	for ; i+4 <= rows; i += 4 {
		r0, r1, r2, r3 := src[i*cols:][:cols], src[(i+1)*cols:][:cols], src[(i+2)*cols:][:cols], src[(i+3)*cols:][:cols]
		for j := range r0 {
			out := (*[4]float32)(dst[j*rows+i:])
			out[0], out[1], out[2], out[3] = r0[j], r1[j], r2[j], r3[j]
		}
	}
	for ; i < rows; i++ {
		for j, x := range src[i*cols:][:cols] {
			dst[j*rows+i] = x
		}
	}
}
