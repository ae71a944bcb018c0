package kernel

import (
	"cmp"
	"math"
	"slices"
)

// Product is C = A·B + Bias, for an M×K matrix A and a K×N matrix B.
type Product struct {
	M, N, K    int
	A          []float32
	ARow, ACol int       // A's strides, so that it may be a transpose
	B, C       []float32 // by rows
	BRow       int       // B's stride, if it has gaps between its rows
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
	p.BRow = cmp.Or(p.BRow, p.N)
	_, _, _ = p.A[(p.M-1)*p.ARow+(p.K-1)*p.ACol], p.B[(p.K-1)*p.BRow+p.N-1], p.C[p.M*p.N-1] // the assembly checks no bounds
	if p.N < s.cols && s.narrower != nil {
		s = s.narrower
	}
	switch {
	case s.cols == 0 || p.N < s.cols:
		multiply(&p)
	case p.Sparse != nil && p.suitsSparse():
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
	t := tileArgs{k: p.K, aRow: 4 * p.ARow, aCol: 4 * p.ACol, bRow: 4 * p.BRow, cRow: 4 * p.N, floor: p.floor()}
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

// term is one of a row's weights that is not 0, and where its row of B starts.
type term struct {
	weight float32
	row    uint32
}

// multiply is the portable product. It lists the terms of each row of A, and then adds them up.
func multiply(p *Product) {
	var terms [256]term
	for i := range p.M {
		c := p.C[i*p.N:][:p.N]
		if !p.Add {
			clear(c)
			copy(c, p.Bias)
		}
		for k := 0; k < p.K; k += len(terms) {
			n := listTerms(&terms, p.A[i*p.ARow+k*p.ACol:], p.ACol, min(len(terms), p.K-k), uint32(p.BRow))
			addTerms(c, p.B[k*p.BRow:], terms[:n])
		}
		if p.ReLU {
			for j := range c {
				c[j] = max(c[j], 0)
			}
		}
	}
}

// listTerms writes every term, and moves on past those that count. A branch would often be mispredicted.
func listTerms(terms *[256]term, a []float32, aCol, count int, bRow uint32) (n int) {
	for k := range count {
		weight := a[k*aCol]
		terms[uint8(n)] = term{weight, uint32(k) * bRow}
		n += int((math.Float32bits(weight)&math.MaxInt32 + math.MaxInt32) >> 31)
	}
	return n
}

// addTerms adds to c the rows of b that the terms name, four at a time.
func addTerms(c, b []float32, terms []term) {
	for ; len(terms) >= 4; terms = terms[4:] {
		a0, a1, a2, a3 := terms[0].weight, terms[1].weight, terms[2].weight, terms[3].weight
		b0, b1, b2, b3 := b[terms[0].row:][:len(c)], b[terms[1].row:][:len(c)], b[terms[2].row:][:len(c)], b[terms[3].row:][:len(c)]
		for j := range c {
			c[j] += a0*b0[j] + a1*b1[j] + (a2*b2[j] + a3*b3[j])
		}
	}
	for _, t := range terms {
		for j, x := range b[t.row:][:len(c)] {
			c[j] += t.weight * x
		}
	}
}

// Transpose writes the transpose of a rows×cols matrix to dst, whose rows are stride apart.
func Transpose(dst []float32, stride int, src []float32, rows, cols int) {
	i := 0
	for ; i+4 <= rows; i += 4 {
		r0, r1, r2, r3 := src[i*cols:][:cols], src[(i+1)*cols:][:cols], src[(i+2)*cols:][:cols], src[(i+3)*cols:][:cols]
		for j := range r0 {
			out := (*[4]float32)(dst[j*stride+i:])
			out[0], out[1], out[2], out[3] = r0[j], r1[j], r2[j], r3[j]
		}
	}
	for ; i < rows; i++ {
		for j, x := range src[i*cols:][:cols] {
			dst[j*stride+i] = x
		}
	}
}
