package models

import (
	"slices"

	"github.com/rlcard/rlcard/models/internal/kernel"
)

// chunk is how many rows go through the layers together: few enough to stay in the cache.
const chunk = 192

// Evaluator runs a network straight on the kernels, with no graph. It serves one goroutine.
type Evaluator struct {
	network        *Network
	in, out        []float32
	scores, values []float32
	scratch        kernel.Scratch
}

// NewEvaluator returns an Evaluator that follows the network's weights as they change.
func NewEvaluator(n *Network) *Evaluator {
	size := chunk * slices.Max(n.shape.widths()[1:])
	return &Evaluator{network: n, in: make([]float32, size), out: make([]float32, size)}
}

// Run returns a score for each legal action of the batch (see Batch.Span), and a
// value for each row. Both are valid until the next Run.
func (e *Evaluator) Run(b *Batch) (scores, values []float32) {
	n := e.network
	e.scores, e.values = e.scores[:0], e.values[:0]
	for first := 0; first < b.Len(); first += chunk {
		rows, x := min(chunk, b.Len()-first), b.inputs[first*b.width:]
		for layer := range n.layers {
			n.apply(e.out, x, rows, layer, &e.scratch)
			x, e.in, e.out = e.out, e.out, e.in
		}
		for i := range rows {
			actions, features := b.legal(first + i)
			value := n.score(extend(&e.scores, len(actions)), x[i*n.shape.outputs():], actions, features)
			e.values = append(e.values, value)
		}
	}
	return e.scores, e.values
}
