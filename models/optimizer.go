package models

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/blas/blas32"

	"github.com/rlcard/rlcard/models/internal/kernel"
	"github.com/rlcard/rlcard/models/nn"
)

// Optimizer is SOAP (arXiv 2409.11321): Adam, run on each layer's gradient in the
// eigenbasis of that gradient's covariance. Card encodings are strongly correlated,
// and Adam alone is slow to learn along any but the axes. It departs from the paper in these ways:
//
//   - The covariances see every fourth step and decay by 0.97, in place of every step and Beta2.
//   - The first basis is the axes, not an eigendecomposition, and is refreshed at steps 1, 2, 4 and so on, up to Refresh.
//   - A refresh adds a small ridge, and comes before the step, so that it has seen that step's gradient.
//   - A bias is one more row of its layer's weights, and does not get plain Adam.
//   - There is no weight decay.
//
// Encode it with gob to keep its state. It serves one network.
type Optimizer struct {
	Beta1, Beta2, Epsilon float64
	MaxNorm               float64 // of the gradient
	Refresh               int     // steps between new bases; 0 makes it plain Adam

	Steps  int
	Layers []*layerState

	bands []band
}

// layerState is the optimiser's memory of one layer, whose bias counts as a last row.
type layerState struct {
	Mean, Square []float32 // Adam's moments, in the bases
	Rows, Cols   basis

	kernel            *kernel.Set
	rows, cols        int
	weights, gradient []float32
	a, b, c           []float32 // scratch
}

// band is some rows of one layer: the unit of work that a step shares out.
type band struct {
	*layerState
	span
	squares float32 // of its gradient
}

// of returns the band's rows of a matrix that has the layer's shape.
func (b *band) of(m []float32) []float32 { return b.rowsOf(m, b.cols) }

// Step moves the network's weights against the gradient, and returns its norm
// before clipping. A gradient that is not finite is an error, and changes nothing.
// Unless each is nil, it runs the jobs from 0 to n-1, which it may do in parallel.
// That has no effect on the result.
func (o *Optimizer) Step(n *nn.Network, gradient []float32, rate float64, each func(n int, job func(int))) (norm float64, err error) {
	if each == nil {
		each = inOrder
	}
	o.attach(n, gradient)
	o.inBands(each, func(b *band) {
		b.squares = blas32.Dot(vector(b.of(b.gradient)), vector(b.of(b.gradient)))
		if o.Refresh > 0 { // this half of the rotation can start before the norm is known
			b.right(b.a, b.gradient, b.Cols.Columns)
		}
	})
	for _, b := range o.bands {
		norm += float64(b.squares)
	}
	if norm = math.Sqrt(norm); math.IsNaN(norm) || math.IsInf(norm, 0) {
		return norm, errors.New("the gradient is NaN or infinite")
	}
	o.Steps++
	warm1, warm2 := 1-math.Pow(o.Beta1, float64(o.Steps)), math.Sqrt(1-math.Pow(o.Beta2, float64(o.Steps)))
	step := kernel.AdamStep{
		Scale: float32(min(1, o.MaxNorm/norm)), Nudge: 1e-15,
		Gain1: float32(1 - o.Beta1), Gain2: float32(1 - o.Beta2),
		Rate: float32(rate * warm2 / warm1), Epsilon: float32(o.Epsilon * warm2),
	}
	if o.Refresh == 0 {
		o.inBands(each, func(b *band) { b.kernel.Adam(b.of(b.weights), b.of(b.Mean), b.of(b.Square), b.of(b.gradient), &step) })
		return norm, nil
	}

	const sampleEvery = 4 // steps between the gradients that the covariances see
	young := o.Steps < o.Refresh && o.Steps&(o.Steps-1) == 0
	if young || o.Steps%min(sampleEvery, o.Refresh) == 0 {
		o.observe(each, step.Scale)
	}
	if young || o.Steps%o.Refresh == 0 {
		o.refresh(each)
	}
	o.inBands(each, func(b *band) {
		b.left(b.b, b.Rows.Vectors, b.a)
		clear(b.of(b.gradient))
		b.kernel.Adam(b.of(b.gradient), b.of(b.Mean), b.of(b.Square), b.of(b.b), &step)
		b.right(b.c, b.gradient, b.Cols.Vectors)
	})
	o.inBands(each, func(b *band) {
		b.left(b.b, b.Rows.Columns, b.c)
		blas32.Axpy(1, vector(b.of(b.b)), vector(b.of(b.weights)))
	})
	return norm, nil
}

// attach points each layer's state at its part of the weights and the gradient.
func (o *Optimizer) attach(n *nn.Network, gradient []float32) {
	o.bands = o.bands[:0]
	for i, l := range n.Layers() {
		size := l.Size()
		if i == len(o.Layers) {
			o.Layers = append(o.Layers, &layerState{Mean: make([]float32, size), Square: make([]float32, size)})
		}
		s := o.Layers[i]
		s.kernel, s.rows, s.cols = kernel.Named(n.Kernel()), size/l.Out, l.Out
		s.weights, s.gradient, gradient = withBias(l), gradient[:size], gradient[size:]
		if s.a == nil && o.Refresh > 0 {
			s.a, s.b, s.c = make([]float32, size), make([]float32, size), make([]float32, size)
			s.Rows.start(s.rows)
			s.Cols.start(s.cols)
		}
		for _, rows := range spans(s.rows) {
			o.bands = append(o.bands, band{layerState: s, span: rows})
		}
	}
}

func (o *Optimizer) inBands(each parallel, job func(*band)) {
	each(len(o.bands), func(i int) { job(&o.bands[i]) })
}

// right writes the band's rows of m·square. It needs only the same rows of m.
func (b *band) right(dst, m, square []float32) { b.multiply(b.kernel, b.of(dst), m, square, b.cols) }

// left writes the band's rows of square·m. It needs all of m.
func (b *band) left(dst, square, m []float32) { b.multiply(b.kernel, b.of(dst), square, m, b.rows) }

func (o *Optimizer) bases() (all []*basis) {
	for _, s := range o.Layers {
		all = append(all, &s.Rows, &s.Cols)
	}
	return all
}

// observe blends the gradient into the covariances of its rows and its columns.
func (o *Optimizer) observe(each parallel, scale float32) {
	o.inBands(each, func(b *band) { b.kernel.Transpose(b.b[b.from:], b.rows, b.of(b.gradient), b.to-b.from, b.cols) })
	var jobs []func()
	for _, s := range o.Layers {
		for _, rows := range spans(s.rows) {
			jobs = append(jobs, func() { s.Rows.observe(s.kernel, rows, s.gradient, s.b, scale) })
		}
		for _, rows := range spans(s.cols) {
			jobs = append(jobs, func() { s.Cols.observe(s.kernel, rows, s.b, s.gradient, scale) })
		}
	}
	each(len(jobs), func(i int) { jobs[i]() })
}

// refresh moves the bases on, and takes Adam's mean and the half-rotated gradient along.
func (o *Optimizer) refresh(each parallel) {
	o.inBands(each, func(b *band) { b.right(b.a, b.Mean, b.Cols.Vectors) })
	o.inBands(each, func(b *band) { b.left(b.b, b.Rows.Columns, b.a) })
	refreshBases(o.Layers[0].kernel, each, o.bases())
	o.inBands(each, func(b *band) {
		b.right(b.c, b.b, b.Cols.Columns)
		b.right(b.a, b.gradient, b.Cols.Columns)
	})
	o.inBands(each, func(b *band) { b.left(b.Mean, b.Rows.Vectors, b.c) })
}
