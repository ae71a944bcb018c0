package kernel

import (
	"math/bits"
	"slices"
)

// A sparse product goes through B a panel at a time: few enough floats to stay in the
// first-level cache while every row of A adds up those of its rows that it gives weight.
// The sums are a strip of C, a few blocks wide, and stay in registers.
const (
	panelDepth = 64 // a bit of a word for each
	blockWidth = 32
	mostBlocks = 4
)

// Scratch is the memory that sparse products work in. It serves one goroutine.
type Scratch struct {
	panel, product []float32
	nonzero        []uint64 // for each panelDepth of A's columns, a word for each row
}

// stripArgs is what the assembly needs to add one panel to a strip of C. Strides are in bytes.
type stripArgs struct {
	a, panel, c, from         *float32 // the sums start as from
	nonzero                   *uint64
	rows, blocks              int
	last                      int // where in the strip the panel's first block lies: it may overlap another
	aRow, aCol, cRow, fromRow int
	floor                     float32
}

// findsSparse reports whether the assembly can skip the product's zeros, and gains by it. If so, it has found them.
// A single block has too few sums to keep the CPU busy, so tiles are faster unless they would be mostly empty, or A is.
func (p *Product) findsSparse() bool {
	const sparseEnough = 6 // floats for each that is not 0
	if p.N < blockWidth || p.K < panelDepth || p.ACol != 1 && (p.ARow != 1 || p.M < lanes) {
		return false
	}
	p.Sparse.findNonzero(p)
	if p.N > blockWidth || p.M < 4 {
		return true
	}
	terms := 0
	for _, word := range p.Sparse.nonzero {
		terms += bits.OnesCount64(word)
	}
	return terms*sparseEnough <= p.M*p.K
}

func (s *Set) multiplySparse(p *Product) {
	for first := 0; first < p.N; {
		width := min(s.blocks*blockWidth, p.N-first)
		if rest := p.N - first - width; rest > 0 && rest < blockWidth {
			width -= blockWidth // leaves the last strip a whole block
		}
		s.multiplyStrip(p, first, width)
		first += width
	}
}

// multiplyStrip computes some columns of the product.
func (s *Set) multiplyStrip(p *Product, first, width int) {
	t := stripArgs{
		rows: p.M, blocks: (width + blockWidth - 1) / blockWidth, last: 4 * (width - blockWidth),
		aRow: 4 * p.ARow, aCol: 4 * p.ACol, cRow: 4 * p.N, floor: noFloor,
	}
	// Rows of B that are whole blocks, with no gaps, are a panel as they lie, if the strip counts from its second block.
	inPlace, origin := p.N == t.blocks*blockWidth && width == p.N, 0
	if inPlace && t.blocks > 1 {
		origin, t.last = blockWidth, -4*blockWidth
	} else if !inPlace && p.Sparse.panel == nil {
		p.Sparse.panel = make([]float32, panelDepth*mostBlocks*blockWidth)
	}
	t.c, t.from = &p.C[first+origin], &p.bias(first, width)[origin]
	for k := 0; k < p.K; k += panelDepth {
		depth := min(panelDepth, p.K-k)
		t.a, t.nonzero, t.panel = &p.A[k*p.ACol], &p.Sparse.nonzero[k/panelDepth*p.M], &p.B[k*p.N+first]
		if !inPlace {
			pack(&p.Sparse.panel[0], t.panel, 4*p.N, t.last, depth)
			t.panel = &p.Sparse.panel[0]
		}
		if k > 0 || p.Add {
			t.from, t.fromRow = t.c, t.cRow
		}
		if k+depth == p.K {
			t.floor = p.floor()
		}
		s.strip(&t)
	}
}

func (s *Scratch) findNonzero(p *Product) {
	s.nonzero = s.nonzero[:0]
	for k := 0; k < p.K; k += panelDepth {
		s.nonzero = slices.Grow(s.nonzero, p.M)[:len(s.nonzero)+p.M]
		words, first := s.nonzero[len(s.nonzero)-p.M:], min(k, p.K-panelDepth)
		if p.ACol == 1 {
			nonzeroAlong(&words[0], &p.A[first], 4*p.ARow, p.M)
		} else {
			for i := 0; i < p.M; i += lanes {
				i := min(i, p.M-lanes)
				nonzeroAcross(&words[i], &p.A[first*p.ACol+i], 4*p.ACol)
			}
		}
		if first < k { // the last words began early, so as to stay within A
			for i := range words {
				words[i] >>= k - first
			}
		}
	}
}
