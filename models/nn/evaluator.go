package nn

import (
	"slices"

	"github.com/rlcard/rlcard/models/internal/kernel"
)

// Evaluator runs a network straight on the kernels, with no graph. It serves one goroutine.
type Evaluator struct {
	network        *Network
	in, out        []float32
	scores, values []float32
	scratch        kernel.Scratch
}

// NewEvaluator returns an Evaluator that follows the network's weights as they change.
func NewEvaluator(n *Network) *Evaluator {
	size := kernel.Chunk * slices.Max(n.shape.widths()[1:])
	return &Evaluator{network: n, in: make([]float32, size), out: make([]float32, size)}
}

// Run returns a score for each legal action of the batch (see Batch.Span), and a
// value for each row. Both are valid until the next Run.
func (e *Evaluator) Run(b *Batch) (scores, values []float32) {
	n := e.network
	e.scores, e.values = e.scores[:0], e.values[:0]
	for first := 0; first < b.Len(); first += kernel.Chunk {
		rows := min(kernel.Chunk, b.Len()-first)
		x := b.rows().Inputs(first, rows)
		for i, l := range n.layers {
			n.kernel.Multiply(kernel.Product{
				M: rows, N: l.Out, K: l.In, A: x, ARow: l.In, ACol: 1, B: l.Weight, C: e.out,
				Bias: l.Bias, ReLU: i < len(n.shape.Hidden), Sparse: &e.scratch,
			})
			x, e.in, e.out = e.out, e.out, e.in
		}
		for i := range rows {
			e.values = append(e.values, b.rows().HeadForward(n.kernel, &e.scores, x[i*n.shape.outputs():], first+i))
		}
	}
	return e.scores, e.values
}
