// Package batch is the inside of nn.Batch, which the evaluator and the graph share:
// how positions are stored, and how a network's head scores their actions.
package batch

import (
	"slices"

	"github.com/rlcard/rlcard/models/internal/kernel"
)

// Batch holds a position in each row. Its first rows may be compressed, and the others are plain.
type Batch struct {
	width, perAction int
	actions          []int32
	starts           []int32 // of each row among the actions, and then their end

	compressed       []float32
	ends             []int     // of each compressed row
	inputs, features []float32 // of the plain rows

	expanded *Batch // what Row returned last
}

// fastest compresses rows. Every set would give the same result.
var fastest = kernel.Available()[0]

// New returns an empty batch, with room for the inputs of some rows.
func New(inputs, features, rows int) *Batch {
	return &Batch{width: inputs, perAction: features, inputs: make([]float32, 0, rows*inputs), starts: []int32{0}}
}

// Len returns the number of rows.
func (b *Batch) Len() int { return len(b.starts) - 1 }

// Reset empties the batch, and keeps its memory.
func (b *Batch) Reset() {
	b.actions, b.starts = b.actions[:0], append(b.starts[:0], 0)
	b.compressed, b.ends, b.inputs, b.features = b.compressed[:0], b.ends[:0], b.inputs[:0], b.features[:0]
}

// Span returns where a row's actions lie among all the batch's.
func (b *Batch) Span(row int) (from, to int) { return int(b.starts[row]), int(b.starts[row+1]) }

func (b *Batch) legal(row int) []int32 { return b.actions[b.starts[row]:b.starts[row+1]] }

// Add adds a plain row, whose inputs and features the caller fills in.
func Add[Action ~int32](b *Batch, legal []Action) (inputs, features []float32) {
	actions := Extend(&b.actions, len(legal))
	for i, a := range legal {
		actions[i] = int32(a)
	}
	b.starts = append(b.starts, int32(len(b.actions)))
	return Extend(&b.inputs, b.width), Extend(&b.features, len(legal)*b.perAction)
}

// Inputs returns the inputs of some plain rows.
func (b *Batch) Inputs(first, rows int) []float32 {
	return b.inputs[(first-len(b.ends))*b.width:][:rows*b.width]
}

// plainFeatures returns the features of a plain row's actions.
func (b *Batch) plainFeatures(row int) []float32 {
	from, to := b.Span(row)
	skipped := int(b.starts[len(b.ends)])
	return b.features[(from-skipped)*b.perAction : (to-skipped)*b.perAction]
}

// words returns a compressed row.
func (b *Batch) words(row int) []float32 {
	if row == 0 {
		return b.compressed[:b.ends[0]]
	}
	return b.compressed[b.ends[row-1]:b.ends[row]]
}

// Row returns all of a row. If that is compressed, the result is valid until the next Row.
func (b *Batch) Row(row int) (inputs []float32, actions []int32, features []float32) {
	if row >= len(b.ends) {
		return b.Inputs(row, 1), b.legal(row), b.plainFeatures(row)
	}
	if b.expanded == nil {
		b.expanded = &Batch{}
	}
	b.expanded.Gather(b, []int{row})
	return b.expanded.Row(0)
}

// Copy adds a row of another batch, compressed. So that it can, it compresses any plain rows first.
func (b *Batch) Copy(from *Batch, row int) {
	if len(b.ends) < b.Len() {
		b.compressPlainRows()
	}
	if b.actions = append(b.actions, from.legal(row)...); row < len(from.ends) {
		b.compressed = slices.Grow(append(b.compressed, from.words(row)...), kernel.Overrun)
		b.ends = append(b.ends, len(b.compressed))
	} else {
		b.compress(from.Inputs(row, 1), from.plainFeatures(row))
	}
	b.starts = append(b.starts, int32(len(b.actions)))
}

func (b *Batch) compressPlainRows() {
	plain := *b
	for row := len(b.ends); row < b.Len(); row++ {
		b.compress(plain.Inputs(row, 1), plain.plainFeatures(row))
	}
	b.inputs, b.features = b.inputs[:0], b.features[:0]
}

func (b *Batch) compress(inputs, features []float32) {
	b.compressed = fastest.Compress(fastest.Compress(b.compressed, inputs), features)
	b.ends = append(b.ends, len(b.compressed))
}

// Gather replaces the batch with some rows of another, all plain. It fetches ahead, since they lie far apart.
func (b *Batch) Gather(from *Batch, rows []int) {
	const ahead = 6
	b.Reset()
	b.width, b.perAction = from.width, from.perAction
	for i, row := range rows {
		if i+ahead < len(rows) && rows[i+ahead] < len(from.ends) {
			kernel.Prefetch(from.words(rows[i+ahead]))
		}
		inputs, features := Add(b, from.legal(row))
		if row < len(from.ends) {
			fastest.Expand(features, fastest.Expand(inputs, from.words(row)))
		} else {
			copy(inputs, from.Inputs(row, 1))
			copy(features, from.plainFeatures(row))
		}
	}
}

// Plain returns the batch if all its rows are plain, or else expands them into spare.
func (b *Batch) Plain(spare *Batch) *Batch {
	if len(b.ends) == 0 {
		return b
	}
	rows := make([]int, b.Len())
	for row := range rows {
		rows[row] = row
	}
	spare.Gather(b, rows)
	return spare
}

// Extend lengthens a slice, and returns the new part, which may hold old values.
func Extend[T any](s *[]T, n int) []T {
	old := len(*s)
	*s = slices.Grow(*s, n)[:old+n]
	return (*s)[old:]
}
