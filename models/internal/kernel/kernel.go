// Package kernel is the arithmetic under the networks: assembly for AVX2 and
// AVX-512, and a portable twin of each routine. The noasm tag leaves only the twins.
//
// Every output is summed in one fixed order, so a row's result never depends on
// the size of its batch, and the two assembly sets agree bit for bit.
package kernel

import "math"

// Set is one implementation of every routine.
type Set struct {
	Name string

	rows, cols int  // of the tile that one call of its assembly multiplies; 0 if it has none
	blocks     int  // in the widest strip of a sparse product
	narrower   *Set // takes the products that are too narrow for that tile
}

const lanes = 8

// Available lists the sets that this CPU can run, fastest first.
func Available() []*Set { return available }

var available = append(accelerated(), &Set{Name: "portable"})

// Named returns the available set of a name, or nil.
func Named(name string) *Set {
	for _, set := range available {
		if set.Name == name {
			return set
		}
	}
	return nil
}

// Chunk is how many rows go through a network's layers together: few enough to stay in the cache.
const Chunk = 192

// Product is C = A·B + Bias, for an M×K matrix A and a K×N matrix B.
type Product struct {
	M, N, K    int
	A          []float32
	ARow, ACol int       // A's strides, so that it may be a transpose
	B, C       []float32 // by rows, with no gaps
	Bias       []float32 // added to each row; may be nil
	ReLU       bool      // clamp C at zero
	Sparse     *Scratch  // set it where A is mostly zeros, which are then skipped
}

// tileArgs is what the assembly needs for one tile. Strides are in bytes.
type tileArgs struct {
	a, b, c, bias          *float32
	k                      int
	aRow, aCol, bRow, cRow int
	floor                  float32
}

var (
	noBias  [mostBlocks * blockWidth]float32
	noFloor = float32(math.Inf(-1))
)

// Multiply computes the product.
func (s *Set) Multiply(p Product) {
	if p.M == 0 {
		return
	}
	_, _, _ = p.A[(p.M-1)*p.ARow+(p.K-1)*p.ACol], p.B[p.K*p.N-1], p.C[p.M*p.N-1] // the assembly checks no bounds
	if s.cols > 0 && p.Sparse != nil && p.suitsSparse() {
		s.multiplySparse(&p)
		return
	}
	if p.N < s.cols && s.narrower != nil {
		s = s.narrower
	}
	if s.cols == 0 || p.N < s.cols {
		multiply(p)
		return
	}
	t := tileArgs{k: p.K, aRow: 4 * p.ARow, aCol: 4 * p.ACol, bRow: 4 * p.N, cRow: 4 * p.N, floor: p.floor()}
	rows := s.rows
	if p.M < rows { // make every row of the tile the same row
		rows, t.aRow, t.cRow = 1, 0, 0
	}
	// A last tile that would stick out overlaps its neighbour instead.
	for i := 0; i < p.M; i += rows {
		i := min(i, p.M-rows)
		for j := 0; j < p.N; j += s.cols {
			j := min(j, p.N-s.cols)
			t.a, t.b, t.c = &p.A[i*p.ARow], &p.B[j], &p.C[i*p.N+j]
			t.bias = p.bias(j, s.cols)
			s.tile(&t)
		}
	}
}

func (p *Product) floor() float32 {
	if p.ReLU {
		return 0
	}
	return noFloor
}

// bias returns what the sums start from, in some columns.
func (p *Product) bias(first, count int) *float32 {
	if p.Bias == nil {
		return &noBias[0]
	}
	return &p.Bias[first : first+count][0]
}

// ReLUBackward copies the gradient where the activation is positive, and writes 0 elsewhere.
func (s *Set) ReLUBackward(dst, gradient, activation []float32) {
	gradient, activation = gradient[:len(dst)], activation[:len(dst)]
	n := s.whole(len(dst))
	if n > 0 {
		reluBackwardAVX2(&dst[0], &gradient[0], &activation[0], n)
	}
	reluBackward(dst[n:], gradient[n:], activation[n:])
}

// Dots writes the dot product of x with each of len(dst) rows.
func (s *Set) Dots(dst, rows, x []float32) {
	if rows = rows[:len(dst)*len(x)]; len(rows) > 0 && s.whole(len(x)) == len(x) {
		dotsAVX2(&dst[0], &rows[0], &x[0], len(dst), len(x))
	} else {
		dots(dst, rows, x)
	}
}

// Blend writes the sum of len(weights) rows, each times its weight.
func (s *Set) Blend(dst, rows, weights []float32) {
	if rows = rows[:len(weights)*len(dst)]; len(rows) > 0 && s.whole(len(dst)) == len(dst) {
		blendAVX2(&dst[0], &rows[0], &weights[0], len(weights), len(dst))
	} else {
		blend(dst, rows, weights)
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
		adamAVX2(&weights[0], &mean[0], &square[0], &gradient[0], n, step)
	}
	adam(weights[n:], mean[n:], square[n:], gradient[n:], step)
}

// whole returns how many of n floats the assembly takes.
func (s *Set) whole(n int) int {
	if s.cols == 0 {
		return 0
	}
	return n &^ (lanes - 1)
}
