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

	scratch []float32
}

// observe blends in the covariance of count vectors of length n, times scale.
func (b *basis) observe(k *kernel.Set, vectors []float32, count, n int, scale float32) {
	const decay = 0.97
	if b.Covariance == nil {
		b.Covariance, b.Vectors = make([]float32, n*n), make([]float32, n*n)
		for i := range n {
			b.Vectors[i*n+i] = 1
		}
		b.Columns = slices.Clone(b.Vectors)
	}
	b.scratch = slices.Grow(b.scratch[:0], n*n)[:n*n]
	k.Multiply(kernel.Product{M: n, N: n, K: count, A: vectors, ARow: 1, ACol: n, B: vectors, C: b.scratch})
	blas32.Scal(decay, vector(b.Covariance))
	blas32.Axpy(scale*scale, vector(b.scratch), vector(b.Covariance))
}

// refresh takes one step of subspace iteration: it multiplies the vectors by the
// covariance, and makes them orthonormal again by Gram-Schmidt.
func (b *basis) refresh(k *kernel.Set, n int) {
	const ridge = 1e-4 // of the trace: it keeps the vectors that the gradients never touch
	var trace float32
	for i := range n {
		trace += b.Covariance[i*n+i]
	}
	if !(trace > 1e-30) {
		return
	}
	k.Multiply(kernel.Product{M: n, N: n, K: n, A: b.Vectors, ARow: n, ACol: 1, B: b.Covariance, C: b.Columns})
	blas32.Scal(ridge, vector(b.Vectors))
	blas32.Axpy(1/trace, vector(b.Columns), vector(b.Vectors))
	for i := range n {
		v := vector(b.Vectors[i*n:][:n])
		for j := range i {
			u := vector(b.Vectors[j*n:][:n])
			blas32.Axpy(-blas32.Dot(u, v), u, v)
		}
		blas32.Scal(float32(1/math.Sqrt(float64(blas32.Dot(v, v)))), v)
	}
	kernel.Transpose(b.Columns, b.Vectors, n, n)
}
