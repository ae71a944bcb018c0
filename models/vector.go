package models

import (
	"gonum.org/v1/gonum/blas/blas32"

	"github.com/rlcard/rlcard/models/internal/kernel"
	"github.com/rlcard/rlcard/models/nn"
)

func vector(data []float32) blas32.Vector { return blas32.Vector{N: len(data), Inc: 1, Data: data} }

func add(dst, x []float32) { blas32.Axpy(1, vector(x[:len(dst)]), vector(dst)) }

func dot(k *kernel.Set, a, b []float32) float32 {
	var product [1]float32
	k.Dots(product[:], a, b)
	return product[0]
}

// withBias returns a layer's weights with any bias as their last row, which is how they lie in memory.
func withBias(l nn.Layer) []float32 { return l.Weight[:l.Size()] }
