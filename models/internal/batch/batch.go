// Package batch is the inside of nn.Batch, which the evaluator and the graph share: how positions are stored.
package batch

import (
	"slices"
	"unsafe"

	"github.com/rlcard/rlcard/models/internal/kernel"
)

// Batch holds a position in each row. Its first rows may be compressed, and the others are plain.
type Batch struct {
	width, perAction int
	starts           []int32 // of each row among the actions, and then their end

	compressed []float32 // each row's actions, inputs and features together, to be fetched at once
	ends       []int     // of each compressed row

	// These hold the plain rows.
	actions          []int32
	inputs, features []float32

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

// Actions returns the number of legal actions in all the rows.
func (b *Batch) Actions() int { return int(b.starts[b.Len()]) }

// Reset empties the batch, and keeps its memory.
func (b *Batch) Reset() {
	b.actions, b.starts = b.actions[:0], append(b.starts[:0], 0)
	b.compressed, b.ends, b.inputs, b.features = b.compressed[:0], b.ends[:0], b.inputs[:0], b.features[:0]
}

// Span returns where a row's actions lie among all the batch's.
func (b *Batch) Span(row int) (from, to int) { return int(b.starts[row]), int(b.starts[row+1]) }

// Add adds a plain row, whose inputs and features the caller fills in.
func Add[Action ~int32](b *Batch, legal []Action) (inputs, features []float32) {
	inputs, actions, features := b.add(len(legal))
	for i, a := range legal {
		actions[i] = int32(a)
	}
	return inputs, features
}

func (b *Batch) add(legal int) (inputs []float32, actions []int32, features []float32) {
	b.starts = append(b.starts, b.starts[b.Len()]+int32(legal))
	return Extend(&b.inputs, b.width), Extend(&b.actions, legal), Extend(&b.features, legal*b.perAction)
}

// Inputs returns the inputs of some plain rows.
func (b *Batch) Inputs(first, rows int) []float32 {
	return b.inputs[(first-len(b.ends))*b.width:][:rows*b.width]
}

// Legal returns a plain row's actions and their features.
func (b *Batch) Legal(row int) (actions []int32, features []float32) {
	skipped := b.starts[len(b.ends)]
	from, to := int(b.starts[row]-skipped), int(b.starts[row+1]-skipped)
	return b.actions[from:to], b.features[from*b.perAction : to*b.perAction]
}

// Words returns a row compressed: its actions, and then what kernel.Compress makes of its inputs and its features.
// Checkpoints hold them, so the layout must not change.
func (b *Batch) Words(row int) []float32 {
	if row >= len(b.ends) {
		var alone Batch
		alone.compress(b.Row(row))
		return alone.compressed
	}
	if row == 0 {
		return b.compressed[:b.ends[0]]
	}
	return b.compressed[b.ends[row-1]:b.ends[row]]
}

// Row returns all of a row. If that is compressed, the result is valid until the next Row.
func (b *Batch) Row(row int) (inputs []float32, actions []int32, features []float32) {
	if row >= len(b.ends) {
		actions, features = b.Legal(row)
		return b.Inputs(row, 1), actions, features
	}
	if b.expanded == nil {
		b.expanded = &Batch{}
	}
	b.expanded.Gather(b, []int{row})
	return b.expanded.Row(0)
}

// Copy adds a row of another batch, compressed.
func (b *Batch) Copy(from *Batch, row int) {
	first, end := from.Span(row)
	if row < len(from.ends) {
		b.AddWords(from.Words(row), end-first)
		return
	}
	b.compressAll()
	b.compress(from.Row(row))
	b.starts = append(b.starts, int32(b.Actions()+end-first))
}

// AddWords adds a compressed row that has some number of legal actions.
func (b *Batch) AddWords(words []float32, legal int) {
	b.compressAll()
	b.compressed = slices.Grow(append(b.compressed, words...), kernel.Overrun)
	b.ends, b.starts = append(b.ends, len(b.compressed)), append(b.starts, int32(b.Actions()+legal))
}

// compressAll compresses any plain rows, so that a compressed one can follow.
func (b *Batch) compressAll() {
	if len(b.ends) < b.Len() {
		plain := *b
		for row := len(b.ends); row < b.Len(); row++ {
			b.compress(plain.Row(row))
		}
		b.inputs, b.actions, b.features = b.inputs[:0], b.actions[:0], b.features[:0]
	}
}

func (b *Batch) compress(inputs []float32, actions []int32, features []float32) {
	b.compressed = fastest.Compress(fastest.Compress(append(b.compressed, asWords(actions)...), inputs), features)
	b.ends = append(b.ends, len(b.compressed))
}

func asWords(actions []int32) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(actions))), len(actions))
}

// Gather replaces the batch with some rows of another, all plain.
func (b *Batch) Gather(from *Batch, rows []int) {
	b.Reset()
	b.width, b.perAction = from.width, from.perAction
	for _, row := range rows {
		first, end := from.Span(row)
		inputs, actions, features := b.add(end - first)
		if row < len(from.ends) {
			words := from.Words(row)
			fastest.Expand(features, fastest.Expand(inputs, words[copy(asWords(actions), words):]))
		} else {
			oldInputs, oldActions, oldFeatures := from.Row(row)
			copy(inputs, oldInputs)
			copy(actions, oldActions)
			copy(features, oldFeatures)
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
