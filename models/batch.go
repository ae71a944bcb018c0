package models

import (
	"slices"

	"github.com/rlcard/rlcard/models/internal/kernel"
)

// Batch holds positions for a network: each one's inputs, its legal actions and their features.
type Batch struct {
	width, perAction int
	inputs, features []float32
	actions          []int32
	starts           []int32 // of each row among the actions, and then their end
}

// NewBatch returns an empty batch for networks of a shape.
func NewBatch(shape Shape) *Batch {
	return &Batch{width: shape.Inputs, perAction: shape.Features, starts: []int32{0}}
}

// Len returns the number of rows.
func (b *Batch) Len() int { return len(b.starts) - 1 }

// Reset empties the batch, and keeps its memory.
func (b *Batch) Reset() {
	b.inputs, b.features, b.actions, b.starts = b.inputs[:0], b.features[:0], b.actions[:0], b.starts[:1]
}

// Span returns where a row's actions lie in a list that has an entry for each action of the batch.
func (b *Batch) Span(row int) (from, to int) { return int(b.starts[row]), int(b.starts[row+1]) }

// AddRow adds a position to a batch. The caller fills in the inputs, and the
// features of each legal action in turn.
func AddRow[Action ~int32](b *Batch, legal []Action) (inputs, features []float32) {
	for _, a := range legal {
		b.actions = append(b.actions, int32(a))
	}
	b.starts = append(b.starts, int32(len(b.actions)))
	return extend(&b.inputs, b.width), extend(&b.features, len(legal)*b.perAction)
}

// CopyRow adds a row of another batch.
func (b *Batch) CopyRow(from *Batch, row int) {
	actions, features := from.legal(row)
	newInputs, newFeatures := AddRow(b, actions)
	copy(newInputs, from.row(row))
	copy(newFeatures, features)
}

// gather replaces the batch with some rows of another, fetching ahead since they lie far apart.
func (b *Batch) gather(from *Batch, rows []int) {
	const ahead = 2
	b.Reset()
	for i, row := range rows {
		if i+ahead < len(rows) {
			_, features := from.legal(rows[i+ahead])
			kernel.Prefetch(from.row(rows[i+ahead]))
			kernel.Prefetch(features)
		}
		b.CopyRow(from, row)
	}
}

func (b *Batch) row(row int) []float32 { return b.inputs[row*b.width:][:b.width] }

func (b *Batch) legal(row int) (actions []int32, features []float32) {
	from, to := b.Span(row)
	return b.actions[from:to], b.features[from*b.perAction : to*b.perAction]
}

// extend lengthens a slice, and returns the new part, which may hold old values.
func extend(s *[]float32, n int) []float32 {
	old := len(*s)
	*s = slices.Grow(*s, n)[:old+n]
	return (*s)[old:]
}
