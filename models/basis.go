package models

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/blas32"

	"github.com/rlcard/rlcard/models/internal/kernel"
)

// basis tracks a running covariance, and orthonormal vectors that follow its eigenvectors.
type basis struct {
	Covariance       []float32
	Vectors, Columns []float32 // the same vectors, as rows and as columns

	n       int
	scratch []float32
}

// start readies a basis of n vectors. A new one is the axes.
func (b *basis) start(n int) {
	b.n, b.scratch = n, make([]float32, n*n)
	if b.Covariance == nil {
		b.Covariance, b.Vectors = make([]float32, n*n), make([]float32, n*n)
		for i := range n {
			b.Vectors[i*n+i] = 1
		}
		b.Columns = slices.Clone(b.Vectors)
	}
}

// observe blends into some rows of the covariance those of m·mᵀ, for m times scale.
func (b *basis) observe(k *kernel.Set, rows span, m, transposed []float32, scale float32) {
	const decay = 0.97
	product, covariance := rows.rowsOf(b.scratch, b.n), vector(rows.rowsOf(b.Covariance, b.n))
	rows.multiply(k, product, m, transposed, len(m)/b.n)
	blas32.Scal(decay, covariance)
	blas32.Axpy(scale*scale, vector(product), covariance)
}

// refreshBases takes one step of subspace iteration: it multiplies each basis's vectors
// by its covariance, and makes them orthonormal again by modified Gram-Schmidt.
func refreshBases(k *kernel.Set, each parallel, bases []*basis) {
	bases = slices.DeleteFunc(bases, func(b *basis) bool { return !(b.trace() > 1e-30) })
	// Each round finishes one more span of each basis, and the next takes that out of all the later ones.
	for next := 0; ; next += spanRows {
		var jobs []func()
		for _, b := range bases {
			for _, rows := range spans(b.n) {
				if rows.from >= next {
					jobs = append(jobs, func() { b.advance(k, rows, next) })
				}
			}
		}
		if len(jobs) == 0 {
			return
		}
		each(len(jobs), func(i int) { jobs[i]() })
	}
}

// advance takes some vectors through the round that finishes the span from next.
func (b *basis) advance(k *kernel.Set, rows span, next int) {
	if next == 0 {
		b.iterate(k, rows)
	} else {
		b.removeFrom(rows, span{next - spanRows, next})
	}
	if rows.from == next {
		b.finish(k, rows)
	}
}

func (b *basis) trace() (sum float32) {
	for i := range b.n {
		sum += b.Covariance[i*b.n+i]
	}
	return sum
}

// iterate multiplies some of the vectors by the covariance.
func (b *basis) iterate(k *kernel.Set, rows span) {
	const ridge = 1e-4 // of the trace: it keeps the vectors that the gradients never touch
	product, vectors := rows.rowsOf(b.scratch, b.n), vector(rows.rowsOf(b.Vectors, b.n))
	rows.multiply(k, product, b.Vectors, b.Covariance, b.n)
	blas32.Scal(ridge, vectors)
	blas32.Axpy(1/b.trace(), vector(product), vectors)
}

// removeFrom makes some of the vectors orthogonal to others, which are finished.
func (b *basis) removeFrom(rows, finished span) {
	for i := rows.from; i < rows.to; i++ {
		for j := finished.from; j < finished.to; j++ {
			u, v := b.vector(j), b.vector(i)
			blas32.Axpy(-blas32.Dot(u, v), u, v)
		}
	}
}

// finish makes some of the vectors orthonormal, once they are orthogonal to all before them.
func (b *basis) finish(k *kernel.Set, rows span) {
	for i := rows.from; i < rows.to; i++ {
		b.removeFrom(span{i, i + 1}, span{rows.from, i})
		v := b.vector(i)
		blas32.Scal(float32(1/math.Sqrt(float64(blas32.Dot(v, v)))), v)
	}
	k.Transpose(b.Columns[rows.from:], b.n, rows.rowsOf(b.Vectors, b.n), rows.to-rows.from, b.n)
}

func (b *basis) vector(i int) blas32.Vector { return vector(b.Vectors[i*b.n:][:b.n]) }
