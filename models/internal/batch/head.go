package batch

import "github.com/rlcard/rlcard/models/internal/kernel"

// A head is one row of a network's last layer: the logits, the features' weights and the value.

// HeadForward appends the scores of a plain row's actions, and returns its value.
func (b *Batch) HeadForward(k *kernel.Set, scores *[]float32, head []float32, row int) (value float32) {
	actions, features := b.legal(row)
	dst, logits := Extend(scores, len(actions)), head[:len(head)-b.perAction-1]
	k.Dots(dst, features, head[len(logits):len(head)-1])
	if len(logits) > 0 {
		for i, a := range actions {
			dst[i] += logits[a]
		}
	}
	return head[len(head)-1]
}

// HeadBackward is the derivative of HeadForward. It writes the gradient of the row's head over zeros.
func (b *Batch) HeadBackward(k *kernel.Set, dHead, dScores []float32, dValue float32, row int) {
	actions, features := b.legal(row)
	dLogits := dHead[:len(dHead)-b.perAction-1]
	if len(dLogits) > 0 {
		for i, a := range actions {
			dLogits[a] = dScores[i]
		}
	}
	k.Blend(dHead[len(dLogits):len(dHead)-1], features, dScores)
	dHead[len(dHead)-1] = dValue
}
