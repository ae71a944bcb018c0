package models

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/blas/blas32"

	"github.com/rlcard/rlcard/models/internal/kernel"
)

// Optimizer is SOAP (arXiv 2409.11321): Adam, run on each layer's gradient in the
// eigenbasis of that gradient's covariance. Card encodings are strongly correlated,
// and Adam alone is slow to learn along any but the axes.
//
// Encode it with gob to keep its state. It serves one network.
type Optimizer struct {
	Beta1, Beta2, Epsilon float64
	MaxNorm               float64 // of the gradient
	Refresh               int     // steps between new bases; 0 makes it plain Adam

	Steps  int
	Layers []*layerState
}

// layerState is the optimiser's memory of one layer, whose bias counts as a last row.
type layerState struct {
	Mean, Square []float32 // Adam's moments, in the bases
	Rows, Cols   basis

	a, b []float32 // scratch
}

// Step moves the network's weights against the gradient, and returns its norm
// before clipping. A gradient that is not finite is an error, and changes nothing.
// Unless each is nil, it runs the jobs from 0 to n-1, which it may do in parallel.
func (o *Optimizer) Step(n *Network, gradient []float32, rate float64, each func(n int, job func(int))) (norm float64, err error) {
	norm = math.Sqrt(float64(blas32.Dot(vector(gradient), vector(gradient))))
	if math.IsNaN(norm) || math.IsInf(norm, 0) {
		return norm, errors.New("the gradient is NaN or infinite")
	}
	for _, l := range n.Layers()[len(o.Layers):] {
		o.Layers = append(o.Layers, &layerState{Mean: make([]float32, len(withBias(l))), Square: make([]float32, len(withBias(l)))})
	}
	o.Steps++
	warm1, warm2 := 1-math.Pow(o.Beta1, float64(o.Steps)), math.Sqrt(1-math.Pow(o.Beta2, float64(o.Steps)))
	step := kernel.AdamStep{
		Scale: float32(min(1, o.MaxNorm/norm)), Nudge: 1e-15,
		Gain1: float32(1 - o.Beta1), Gain2: float32(1 - o.Beta2),
		Rate: float32(rate * warm2 / warm1), Epsilon: float32(o.Epsilon * warm2),
	}
	var gradients [][]float32
	for _, l := range n.Layers() {
		size := len(withBias(l))
		gradients, gradient = append(gradients, gradient[:size]), gradient[size:]
	}
	job := func(i int) { o.stepLayer(kernel.Named(n.Kernel()), o.Layers[i], n.Layers()[i], gradients[i], &step) }
	if each != nil {
		each(len(n.Layers()), job)
		return norm, nil
	}
	for i := range n.Layers() {
		job(i)
	}
	return norm, nil
}

func (o *Optimizer) stepLayer(k *kernel.Set, s *layerState, l Layer, gradient []float32, step *kernel.AdamStep) {
	if o.Refresh == 0 {
		k.Adam(withBias(l), s.Mean, s.Square, gradient, step)
		return
	}
	const sampleEvery = 4 // steps between the gradients that the covariances see
	rows, cols := l.In+1, l.Out
	if s.a == nil {
		s.a, s.b = make([]float32, len(gradient)), make([]float32, len(gradient))
	}
	rotate := func(dst, left, m, right []float32) {
		k.Multiply(kernel.Product{M: rows, N: cols, K: rows, A: left, ARow: rows, ACol: 1, B: m, C: s.a})
		k.Multiply(kernel.Product{M: rows, N: cols, K: cols, A: s.a, ARow: cols, ACol: 1, B: right, C: dst})
	}
	young := o.Steps < o.Refresh && o.Steps&(o.Steps-1) == 0
	if young || o.Steps%min(sampleEvery, o.Refresh) == 0 {
		kernel.Transpose(s.a, gradient, rows, cols)
		s.Rows.observe(k, s.a, cols, rows, step.Scale)
		s.Cols.observe(k, gradient, rows, cols, step.Scale)
	}
	if young || o.Steps%o.Refresh == 0 {
		rotate(s.b, s.Rows.Columns, s.Mean, s.Cols.Vectors)
		s.Rows.refresh(k, rows)
		s.Cols.refresh(k, cols)
		rotate(s.Mean, s.Rows.Vectors, s.b, s.Cols.Columns)
	}
	rotate(s.b, s.Rows.Vectors, gradient, s.Cols.Columns)
	clear(gradient)
	k.Adam(gradient, s.Mean, s.Square, s.b, step)
	rotate(s.b, s.Rows.Columns, gradient, s.Cols.Vectors)
	blas32.Axpy(1, vector(s.b), vector(withBias(l)))
}
