package models

import (
	"slices"

	"github.com/rlcard/rlcard/models/internal/batch"
	"github.com/rlcard/rlcard/models/internal/kernel"
	"github.com/rlcard/rlcard/models/nn"
)

// head is a network's last layer, arranged for training. Few actions are legal, so it finds
// only their logits, and its gradient is mostly zeros. nn.Evaluator has the plain way to the same scores.
type head struct {
	nn.Layer
	actions, features int

	transposed []float32 // a row of weights for each output
	mixer      []float32 // the weights and the bias of the outputs after the logits
	mixWidth   int       // of mixer: whole tiles
	gradient   []float32 // of transposed, and then of the bias

	mixes, logits, dOut, ones []float32
}

func newHead(n *nn.Network) *head {
	const tile = 16
	shape := n.Shape()
	h := &head{Layer: n.Layers()[len(n.Layers())-1], actions: shape.Actions, features: shape.Features, mixWidth: (shape.Features/tile + 1) * tile}
	h.transposed, h.gradient, h.mixer = make([]float32, len(h.Weight)), make([]float32, h.Size()), make([]float32, (h.In+1)*h.mixWidth)
	h.mixes, h.dOut, h.ones = make([]float32, chunk*h.mixWidth), make([]float32, chunk*h.Out), slices.Repeat([]float32{1}, chunk)
	return h
}

// reload takes up the network's weights.
func (h *head) reload(k *kernel.Set) {
	k.Transpose(h.transposed, h.In, h.Weight, h.In, h.Out)
	for i := range h.In + 1 {
		copy(h.mixer[i*h.mixWidth:], withBias(h.Layer)[i*h.Out+h.actions:][:h.features+1])
	}
}

// forward writes the scores and the values of a batch's rows from first on, given the trunk's output x for each.
// The scores are all the batch's.
func (h *head) forward(k *kernel.Set, scores, values, x []float32, b *batch.Batch, first int) {
	k.Multiply(kernel.Product{M: len(values), N: h.mixWidth, K: h.In, A: x, ARow: h.In, ACol: 1, B: h.mixer, C: h.mixes, Bias: h.mixer[h.In*h.mixWidth:]})
	for i := range values {
		values[i] = h.mixes[i*h.mixWidth+h.features]
		from, to := b.Span(first + i)
		actions, features := b.Legal(first + i)
		scores := scores[from:to]
		k.Dots(scores, features, h.mixes[i*h.mixWidth:][:h.features])
		if h.actions > 0 {
			h.logits = h.logits[:0]
			k.PickDots(batch.Extend(&h.logits, len(actions)), h.transposed[:h.actions*h.In], actions, x[i*h.In:][:h.In])
			for j, a := range actions {
				scores[j] += h.logits[j] + h.Bias[a]
			}
		}
	}
}

// backward is the derivative of forward, for a whole batch. It writes the gradient of x, and adds to its own.
func (h *head) backward(p *program, dx, dScores, dValues, x []float32, b *batch.Batch) {
	rows := len(dValues)
	clear(h.dOut[:rows*h.Out])
	for i, dValue := range dValues {
		from, to := b.Span(i)
		actions, features := b.Legal(i)
		dOut, dScores := h.dOut[i*h.Out:][:h.Out], dScores[from:to]
		if h.actions > 0 {
			for j, a := range actions {
				dOut[a] = dScores[j]
			}
		}
		p.kernel.Blend(dOut[h.actions:h.Out-1], features, dScores)
		dOut[h.Out-1] = dValue
	}
	clear(dx[rows*h.In : p.positions*h.In])
	p.multiply(kernel.Product{M: rows, N: h.In, K: h.Out, A: h.dOut, ARow: h.Out, ACol: 1, B: h.transposed, C: dx})
	p.multiply(kernel.Product{M: h.Out, N: h.In, K: rows, A: h.dOut, ARow: 1, ACol: h.Out, B: x, C: h.gradient, Add: true})
	p.multiply(kernel.Product{M: 1, N: h.Out, K: rows, A: h.ones, ACol: 1, B: h.dOut, C: h.gradient[len(h.Weight):], Add: true})
}

// writeGradient writes the gradient as the layer's weights lie.
func (h *head) writeGradient(k *kernel.Set, dst []float32) {
	k.Transpose(dst, h.Out, h.gradient, h.Out, h.In)
	copy(dst[len(h.Weight):], h.gradient[len(h.Weight):])
}
