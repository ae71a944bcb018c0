// Package batch is the inside of nn.Batch, which the evaluator and the graph share:
// how positions are stored, and how a network's head scores their actions.
package batch

import (
	"slices"

	"github.com/rlcard/rlcard/models/internal/kernel"
)

// Batch holds a position in each row.
type Batch struct {
	width, logits, perAction int
	inputs, features         []float32
	actions                  []int32
	starts                   []int32 // of each row among the actions, and then their end
}

// New returns an empty batch, with room for the inputs of some rows.
func New(inputs, logits, features, rows int) *Batch {
	return &Batch{width: inputs, logits: logits, perAction: features, inputs: make([]float32, 0, rows*inputs), starts: []int32{0}}
}

// Len returns the number of rows.
func (b *Batch) Len() int { return len(b.starts) - 1 }

// Reset empties the batch, and keeps its memory.
func (b *Batch) Reset() {
	b.inputs, b.features, b.actions, b.starts = b.inputs[:0], b.features[:0], b.actions[:0], b.starts[:1]
}

// Span returns where a row's actions lie among all the batch's.
func (b *Batch) Span(row int) (from, to int) { return int(b.starts[row]), int(b.starts[row+1]) }

// Add adds a row, whose inputs and features the caller fills in.
func Add[Action ~int32](b *Batch, legal []Action) (inputs, features []float32) {
	for _, a := range legal {
		b.actions = append(b.actions, int32(a))
	}
	b.starts = append(b.starts, int32(len(b.actions)))
	return Extend(&b.inputs, b.width), Extend(&b.features, len(legal)*b.perAction)
}

// Copy adds a row of another batch.
func (b *Batch) Copy(from *Batch, row int) {
	actions, features := from.Legal(row)
	newInputs, newFeatures := Add(b, actions)
	copy(newInputs, from.Inputs(row, 1))
	copy(newFeatures, features)
}

// Gather replaces the batch with some rows of another, fetching ahead since they lie far apart.
func (b *Batch) Gather(from *Batch, rows []int) {
	const ahead = 2
	b.Reset()
	for i, row := range rows {
		if i+ahead < len(rows) {
			_, features := from.Legal(rows[i+ahead])
			kernel.Prefetch(from.Inputs(rows[i+ahead], 1))
			kernel.Prefetch(features)
		}
		b.Copy(from, row)
	}
}

// Inputs returns the inputs of some rows.
func (b *Batch) Inputs(first, rows int) []float32 { return b.inputs[first*b.width:][:rows*b.width] }

// Legal returns a row's actions and their features.
func (b *Batch) Legal(row int) (actions []int32, features []float32) {
	from, to := b.Span(row)
	return b.actions[from:to], b.features[from*b.perAction : to*b.perAction]
}

// HeadForward appends the score of each of a row's actions, given the row's head, and returns its value.
func (b *Batch) HeadForward(k *kernel.Set, scores *[]float32, head []float32, row int) (value float32) {
	actions, features := b.Legal(row)
	dst := Extend(scores, len(actions))
	k.Dots(dst, features, head[b.logits:][:b.perAction])
	if b.logits > 0 {
		for i, a := range actions {
			dst[i] += head[:b.logits][a]
		}
	}
	return head[b.logits+b.perAction]
}

// HeadBackward is the derivative of HeadForward. It writes the gradient of the row's head.
func (b *Batch) HeadBackward(k *kernel.Set, dHead, dScores []float32, dValue float32, row int) {
	actions, features := b.Legal(row)
	if b.logits > 0 {
		clear(dHead[:b.logits])
		for i, a := range actions {
			dHead[a] = dScores[i]
		}
	}
	k.Blend(dHead[b.logits:][:b.perAction], features, dScores)
	dHead[b.logits+b.perAction] = dValue
}

// Extend lengthens a slice, and returns the new part, which may hold old values.
func Extend(s *[]float32, n int) []float32 {
	old := len(*s)
	*s = slices.Grow(*s, n)[:old+n]
	return (*s)[old:]
}
