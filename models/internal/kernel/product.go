package kernel

import (
	"math"
	"slices"
)

// Product is C = A·B + Bias, for an M×K matrix A and a K×N matrix B.
type Product struct {
	M, N, K    int
	A          []float32
	ARow, ACol int       // A's strides, so that it may be a transpose
	B, C       []float32 // by rows, with no gaps
	Bias       []float32 // added to each row; may be nil
	ReLU       bool      // clamp C at zero
	Sparse     *Scratch  // set it where A is mostly zeros, which are then skipped
	Add        bool      // add to what C holds; it needs Sparse, and no Bias or ReLU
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
	if p.N < s.cols && s.narrower != nil {
		s = s.narrower
	}
	switch {
	case s.cols == 0 || p.N < s.cols:
		multiply(&p)
	case p.Sparse != nil && p.findsSparse():
		s.multiplySparse(&p)
	case p.Add: // a tile can only overwrite
		total := p.C
		p.C = slices.Grow(p.Sparse.product[:0], p.M*p.N)[:p.M*p.N]
		p.Sparse.product = p.C
		s.multiplyDense(&p)
		for i, x := range p.C {
			total[i] += x
		}
	default:
		s.multiplyDense(&p)
	}
}

func (s *Set) multiplyDense(p *Product) {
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
			t.a, t.b, t.c, t.bias = &p.A[i*p.ARow], &p.B[j], &p.C[i*p.N+j], &p.bias(j, s.cols)[0]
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
func (p *Product) bias(first, count int) []float32 {
	if p.Bias == nil {
		return noBias[:count]
	}
	return p.Bias[first : first+count]
}
