package nn

import "github.com/rlcard/rlcard/models/internal/batch"

// Batch holds positions for a network: each one's inputs, its legal actions and their features.
type Batch batch.Batch

// NewBatch returns an empty batch for networks of a shape.
func NewBatch(shape Shape) *Batch {
	return (*Batch)(batch.New(shape.Inputs, shape.Features, 0))
}

func (b *Batch) rows() *batch.Batch { return (*batch.Batch)(b) }

// Len returns the number of rows.
func (b *Batch) Len() int { return b.rows().Len() }

// Reset empties the batch, and keeps its memory.
func (b *Batch) Reset() { b.rows().Reset() }

// Span returns where a row's actions lie in a list that has an entry for each action of the batch.
func (b *Batch) Span(row int) (from, to int) { return b.rows().Span(row) }

// AddRow adds a position to a batch. The caller fills in the inputs, and the
// features of each legal action in turn.
func AddRow[Action ~int32](b *Batch, legal []Action) (inputs, features []float32) {
	return batch.Add(b.rows(), legal)
}

// Row returns what AddRow was given for a row, to be read and not changed.
// It is valid until the next Row, so Row serves one goroutine at a time.
func (b *Batch) Row(row int) (inputs []float32, actions []int32, features []float32) {
	return b.rows().Row(row)
}

// CopyRow adds a row of another batch. It compresses the row, so this is the way to keep many.
func (b *Batch) CopyRow(from *Batch, row int) { b.rows().Copy(from.rows(), row) }
