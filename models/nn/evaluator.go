package nn

import (
	"github.com/rlcard/rlcard/models/internal/batch"
	"github.com/rlcard/rlcard/models/internal/kernel"
)

// Evaluator runs a network. A position's output never depends on the rest of its batch. It serves one goroutine.
type Evaluator struct {
	network               *Network
	trunk                 Forward
	heads, scores, values []float32
	scratch               kernel.Scratch
	expanded              batch.Batch
}

// NewEvaluator returns an Evaluator that follows the network's weights as they change.
func NewEvaluator(n *Network) *Evaluator { return &Evaluator{network: n, trunk: n.trunk.NewForward(n)} }

// Run returns a score for each legal action of the batch (see Batch.Span), and a
// value for each row. Both are valid until the next Run.
func (e *Evaluator) Run(b *Batch) (scores, values []float32) {
	n, plain := e.network, b.rows().Plain(&e.expanded)
	l := n.layers[len(n.layers)-1]
	e.scores, e.values = e.scores[:0], e.values[:0]
	for first := 0; first < b.Len(); first += kernel.Chunk {
		rows := min(kernel.Chunk, b.Len()-first)
		e.heads = e.heads[:0]
		n.kernel.Multiply(kernel.Product{
			M: rows, N: l.Out, K: l.In, A: e.trunk(plain.Inputs(first, rows), rows), ARow: l.In, ACol: 1, B: l.Weight,
			C: batch.Extend(&e.heads, rows*l.Out), Bias: l.Bias, Sparse: &e.scratch,
		})
		for i := range rows {
			head := e.heads[i*l.Out:][:l.Out]
			actions, features := plain.Legal(first + i)
			scores := batch.Extend(&e.scores, len(actions))
			n.kernel.Dots(scores, features, head[n.shape.Actions:l.Out-1])
			if n.shape.Actions > 0 {
				for j, a := range actions {
					scores[j] += head[:n.shape.Actions][a]
				}
			}
			e.values = append(e.values, head[l.Out-1])
		}
	}
	return e.scores, e.values
}
