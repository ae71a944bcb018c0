package models

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/blas/blas32"

	"github.com/rlcard/rlcard/models/internal/kernel"
)

// Optimizer is the Adam optimiser, with the gradient's norm clipped.
type Optimizer struct {
	Beta1, Beta2, Epsilon float64
	MaxNorm               float64

	// The state that a checkpoint keeps. The zero values start afresh.
	Steps        int
	Mean, Square []float32
}

// Step moves the network's weights against the gradient, and returns its norm
// before clipping. A gradient that is not finite is an error, and changes nothing.
func (a *Optimizer) Step(n *Network, gradient []float32, rate float64) (norm float64, err error) {
	norm = math.Sqrt(float64(blas32.Dot(vector(gradient), vector(gradient))))
	if math.IsNaN(norm) || math.IsInf(norm, 0) {
		return norm, errors.New("the gradient is NaN or infinite")
	}
	if a.Steps++; a.Mean == nil {
		a.Mean, a.Square = make([]float32, n.Size()), make([]float32, n.Size())
	}
	warm1, warm2 := 1-math.Pow(a.Beta1, float64(a.Steps)), math.Sqrt(1-math.Pow(a.Beta2, float64(a.Steps)))
	n.kernel.Adam(n.weights, a.Mean, a.Square, gradient, &kernel.AdamStep{
		Scale: float32(min(1, a.MaxNorm/norm)), Nudge: 1e-15,
		Gain1: float32(1 - a.Beta1), Gain2: float32(1 - a.Beta2),
		Rate: float32(rate * warm2 / warm1), Epsilon: float32(a.Epsilon * warm2),
	})
	return norm, nil
}
