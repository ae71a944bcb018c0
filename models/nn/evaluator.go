package nn

import (
	"github.com/rlcard/rlcard/models/internal/batch"
	"github.com/rlcard/rlcard/models/internal/kernel"
)

// Evaluator runs a network straight on the kernels, with no graph. It serves one goroutine.
type Evaluator struct {
	network        *Network
	head           *batch.Head
	in, out        []float32
	scores, values []float32
	scratch        kernel.Scratch
	expanded       batch.Batch
}

// NewEvaluator returns an Evaluator that follows the network's weights as they change.
func NewEvaluator(n *Network) *Evaluator {
	head := n.layers[len(n.layers)-1]
	return &Evaluator{network: n, head: batch.NewHead(head.Weight, head.Bias, n.shape.Actions)}
}

// Run returns a score for each legal action of the batch (see Batch.Span), and a
// value for each row. Both are valid until the next Run.
func (e *Evaluator) Run(b *Batch) (scores, values []float32) {
	n, plain := e.network, b.rows().Plain(&e.expanded)
	e.scores, e.values = e.scores[:0], e.values[:0]
	e.head.Forget()
	for first := 0; first < b.Len(); first += kernel.Chunk {
		rows := min(kernel.Chunk, b.Len()-first)
		x := plain.Inputs(first, rows)
		for _, l := range n.layers[:len(n.shape.Hidden)] {
			e.out = e.out[:0]
			n.kernel.Multiply(kernel.Product{
				M: rows, N: l.Out, K: l.In, A: x, ARow: l.In, ACol: 1, B: l.Weight, C: batch.Extend(&e.out, rows*l.Out),
				Bias: l.Bias, ReLU: true, Sparse: &e.scratch,
			})
			x, e.in, e.out = e.out, e.out, e.in
		}
		e.head.Forward(n.kernel, &e.scores, batch.Extend(&e.values, rows), x, plain, first, &e.scratch)
	}
	return e.scores, e.values
}
