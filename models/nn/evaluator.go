package nn

import (
	"github.com/rlcard/rlcard/models/internal/batch"
	"github.com/rlcard/rlcard/models/internal/kernel"
)

// Evaluator runs a network straight on the kernels, with no graph. It serves one goroutine.
type Evaluator struct {
	network        *Network
	in, out        []float32
	scores, values []float32
	scratch        kernel.Scratch
	expanded       batch.Batch
}

// NewEvaluator returns an Evaluator that follows the network's weights as they change.
func NewEvaluator(n *Network) *Evaluator { return &Evaluator{network: n} }

// Run returns a score for each legal action of the batch (see Batch.Span), and a
// value for each row. Both are valid until the next Run.
func (e *Evaluator) Run(b *Batch) (scores, values []float32) {
	n, plain := e.network, b.rows().Plain(&e.expanded)
	e.scores, e.values = e.scores[:0], e.values[:0]
	for first := 0; first < b.Len(); first += kernel.Chunk {
		rows := min(kernel.Chunk, b.Len()-first)
		x := plain.Inputs(first, rows)
		for i, l := range n.layers {
			e.out = e.out[:0]
			n.kernel.Multiply(kernel.Product{
				M: rows, N: l.Out, K: l.In, A: x, ARow: l.In, ACol: 1, B: l.Weight, C: batch.Extend(&e.out, rows*l.Out),
				Bias: l.Bias, ReLU: i < len(n.shape.Hidden), Sparse: &e.scratch,
			})
			x, e.in, e.out = e.out, e.out, e.in
		}
		for i, width := 0, n.shape.outputs(); i < rows; i++ {
			e.values = append(e.values, plain.HeadForward(n.kernel, &e.scores, x[i*width:][:width], first+i))
		}
	}
	return e.scores, e.values
}
