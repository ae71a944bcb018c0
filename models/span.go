package models

import "github.com/rlcard/rlcard/models/internal/kernel"

// parallel runs the jobs from 0 to n-1, in any order or all at once.
type parallel = func(n int, job func(int))

func inOrder(n int, job func(int)) {
	for i := range n {
		job(i)
	}
}

// span is the rows of a matrix that one job takes: from one, up to but not including another.
type span struct{ from, to int }

// spanRows is a whole number of tiles for every kernel.
const spanRows = 24

// spans cuts a matrix's rows into spans. A last few, too few for a tile, join the span before.
func spans(rows int) (all []span) {
	from := 0
	for ; rows-from >= spanRows+8; from += spanRows {
		all = append(all, span{from, from + spanRows})
	}
	return append(all, span{from, rows})
}

func (s span) rowsOf(m []float32, width int) []float32 { return m[s.from*width : s.to*width] }

// multiply writes the span's rows of a·b, where a has depth columns.
func (s span) multiply(k *kernel.Set, dst, a, b []float32, depth int) {
	k.Multiply(kernel.Product{M: s.to - s.from, N: len(b) / depth, K: depth, A: a[s.from*depth:], ARow: depth, ACol: 1, B: b, C: dst})
}
