package batch

import "github.com/rlcard/rlcard/models/internal/kernel"

// Head runs a network's last layer, whose outputs are the logits, the features' weights and the value.
// Where there are many logits it computes only those of the legal actions, each as a dot product.
// It serves one goroutine.
type Head struct {
	weight, bias    []float32
	in, out, logits int
	first           int // the first output that every row computes

	outputs []float32
	columns []float32 // each logit's weights, side by side
	copied  []bool    // which of those are up to date
}

// NewHead returns a Head that follows a layer's weights, as long as it is told to Forget when they change.
func NewHead(weight, bias []float32, logits int) *Head {
	const block = 32 // the kernels compute this many outputs as fast as fewer
	h := &Head{weight: weight, bias: bias, in: len(weight) / len(bias), out: len(bias), logits: logits}
	if first := h.out - (h.out-logits+block-1)/block*block; first >= block {
		h.first, h.columns, h.copied = first, make([]float32, logits*h.in), make([]bool, logits)
	}
	return h
}

// Forget drops what was copied from the weights.
func (h *Head) Forget() { clear(h.copied) }

// Forward appends the scores, and writes the values, of some plain rows of a batch, from the last hidden layer's output.
func (h *Head) Forward(k *kernel.Set, scores *[]float32, values, hidden []float32, b *Batch, firstRow int, scratch *kernel.Scratch) {
	width := h.out - h.first
	h.outputs = h.outputs[:0]
	k.Multiply(kernel.Product{
		M: len(values), N: width, K: h.in, A: hidden, ARow: h.in, ACol: 1, B: h.weight[h.first:], BRow: h.out,
		C: Extend(&h.outputs, len(values)*width), Bias: h.bias[h.first:], Sparse: scratch,
	})
	for i := range values {
		actions, features := b.legal(firstRow + i)
		outputs, dst := h.outputs[i*width:][:width], Extend(scores, len(actions))
		switch {
		case h.first > 0:
			for j, a := range actions {
				if dst[j] = h.bias[a]; !h.copied[a] {
					h.copyColumn(int(a))
				}
			}
			k.AddDots(dst, h.columns, actions, hidden[i*h.in:][:h.in])
		case h.logits > 0:
			for j, a := range actions {
				dst[j] = outputs[:h.logits][a]
			}
		default:
			clear(dst)
		}
		k.AddDots(dst, features, nil, outputs[h.logits-h.first:width-1])
		values[i] = outputs[width-1]
	}
}

func (h *Head) copyColumn(logit int) {
	column := h.columns[logit*h.in:][:h.in]
	for i := range column {
		column[i] = h.weight[i*h.out+logit]
	}
	h.copied[logit] = true
}

// Backward writes the gradient of all the head's outputs for each row, given that of the scores and the values.
func (h *Head) Backward(k *kernel.Set, dOutputs, dScores, dValues []float32, b *Batch) {
	clear(dOutputs[:b.Len()*h.out])
	for row := range b.Len() {
		from, to := b.Span(row)
		actions, features := b.legal(row)
		dst, dScores := dOutputs[row*h.out:][:h.out], dScores[from:to]
		if h.logits > 0 {
			for j, a := range actions {
				dst[a] = dScores[j]
			}
		}
		k.Blend(dst[h.logits:h.out-1], features, dScores)
		dst[h.out-1] = dValues[row]
	}
}
