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

	// The products are quickest at these widths, to which their matrices are padded with zeros.
	mixWidth, outWidth int

	transposed []float32 // a row of weights for each output
	mixer      []float32 // the weights and the bias that give the features' weights
	gradient   []float32 // of transposed, and then of the bias

	mixes, logits, dOut, ones []float32
}

func newHead(n *nn.Network) *head {
	shape := n.Shape()
	h := &head{Layer: n.Layers()[len(n.Layers())-1], actions: shape.Actions, features: shape.Features, ones: slices.Repeat([]float32{1}, chunk)}
	h.mixWidth, h.outWidth = (h.features+kernel.BlockWidth-1)/kernel.BlockWidth*kernel.BlockWidth, max(h.Out, kernel.PanelDepth)
	h.transposed, h.gradient = make([]float32, h.outWidth*h.In), make([]float32, h.outWidth*(h.In+1))
	h.mixer, h.mixes, h.dOut = make([]float32, (h.In+1)*h.mixWidth), make([]float32, chunk*h.mixWidth), make([]float32, chunk*h.outWidth)
	return h
}

// reload takes up the network's weights.
func (h *head) reload(k *kernel.Set) {
	k.Transpose(h.transposed, h.In, h.Weight, h.In, h.Out)
	for i := range h.In + 1 {
		copy(h.mixer[i*h.mixWidth:], withBias(h.Layer)[i*h.Out+h.actions:][:h.features])
	}
}

// forward writes the scores and the values of a batch's rows from first on, given the trunk's output x for each.
// The scores are all the batch's.
func (h *head) forward(p *program, scores, values, x []float32, b *batch.Batch, first int) {
	k := p.kernel
	if h.features > 0 {
		p.multiply(kernel.Product{M: len(values), N: h.mixWidth, K: h.In, A: x, ARow: h.In, ACol: 1, B: h.mixer, C: h.mixes, Bias: h.mixer[h.In*h.mixWidth:]})
	}
	k.Dots(values, x, h.transposed[(h.Out-1)*h.In:][:h.In])
	for i := range values {
		values[i] += h.Bias[h.Out-1]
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
	clear(h.dOut[:rows*h.outWidth])
	for i, dValue := range dValues {
		from, to := b.Span(i)
		actions, features := b.Legal(i)
		dOut, dScores := h.dOut[i*h.outWidth:][:h.Out], dScores[from:to]
		if h.actions > 0 {
			for j, a := range actions {
				dOut[a] = dScores[j]
			}
		}
		p.kernel.Blend(dOut[h.actions:h.Out-1], features, dScores)
		dOut[h.Out-1] = dValue
	}
	clear(dx[rows*h.In : p.positions*h.In])
	p.multiply(kernel.Product{M: rows, N: h.In, K: h.outWidth, A: h.dOut, ARow: h.outWidth, ACol: 1, B: h.transposed, C: dx})
	p.multiply(kernel.Product{M: h.Out, N: h.In, K: rows, A: h.dOut, ARow: 1, ACol: h.outWidth, B: x, C: h.gradient, Add: true})
	p.multiply(kernel.Product{M: 1, N: h.outWidth, K: rows, A: h.ones, ACol: 1, B: h.dOut, C: h.gradient[h.outWidth*h.In:], Add: true})
}

// writeGradient writes the gradient as the layer's weights lie.
func (h *head) writeGradient(k *kernel.Set, dst []float32) {
	k.Transpose(dst, h.Out, h.gradient, h.Out, h.In)
	copy(dst[len(h.Weight):], h.gradient[h.outWidth*h.In:])
}
