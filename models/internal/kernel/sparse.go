package kernel

import "slices"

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
	panel   []float32
	nonzero []uint64 // for each panelDepth of A's columns, a word for each row
}

// stripArgs is what the assembly needs to add one panel to a strip of C. Strides are in bytes.
type stripArgs struct {
	a, panel, c, from         *float32 // the sums start as from
	nonzero                   *uint64
	rows, blocks              int
	last                      int // where the strip's last block starts: it may overlap the one before
	aRow, aCol, cRow, fromRow int
	floor                     float32
}

// suitsSparse reports whether the assembly can skip the product's zeros, and has rows enough to repay the packing.
func (p *Product) suitsSparse() bool {
	return p.M >= 2*lanes && p.N >= blockWidth && p.K >= panelDepth && (p.ACol == 1 || p.ARow == 1)
}

func (s *Set) multiplySparse(p *Product) {
	scratch := p.Sparse
	scratch.findNonzero(p)
	if scratch.panel == nil {
		scratch.panel = make([]float32, panelDepth*mostBlocks*blockWidth)
	}
	t := stripArgs{panel: &scratch.panel[0], rows: p.M, aRow: 4 * p.ARow, aCol: 4 * p.ACol, cRow: 4 * p.N}
	for j := 0; j < p.N; j += s.blocks * blockWidth {
		j := min(j, p.N-blockWidth)
		width := min(s.blocks*blockWidth, p.N-j)
		t.blocks, t.last = (width+blockWidth-1)/blockWidth, 4*(width-blockWidth)
		t.c, t.from, t.fromRow, t.floor = &p.C[j], p.bias(j, width), 0, noFloor
		for k := 0; k < p.K; k += panelDepth {
			depth := min(panelDepth, p.K-k)
			t.a, t.nonzero = &p.A[k*p.ACol], &scratch.nonzero[k/panelDepth*p.M]
			packAVX2(t.panel, &p.B[k*p.N+j], 4*p.N, t.last, depth)
			if k+depth == p.K {
				t.floor = p.floor()
			}
			s.strip(&t)
			t.from, t.fromRow = t.c, t.cRow
		}
	}
}

func (s *Scratch) findNonzero(p *Product) {
	s.nonzero = s.nonzero[:0]
	for k := 0; k < p.K; k += panelDepth {
		s.nonzero = slices.Grow(s.nonzero, p.M)[:len(s.nonzero)+p.M]
		words, first := s.nonzero[len(s.nonzero)-p.M:], min(k, p.K-panelDepth)
		if p.ACol == 1 {
			nonzeroAlongAVX2(&words[0], &p.A[first], 4*p.ARow, p.M)
		} else {
			for i := 0; i < p.M; i += lanes {
				i := min(i, p.M-lanes)
				nonzeroAcrossAVX2(&words[i], &p.A[first*p.ACol+i], 4*p.ACol)
			}
		}
		if first < k { // the last words began early, so as to stay within A
			for i := range words {
				words[i] >>= k - first
			}
		}
	}
}
