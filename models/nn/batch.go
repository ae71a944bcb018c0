package nn

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/rlcard/rlcard/models/internal/batch"
)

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

// Pack returns a row on its own, compressed as a batch holds it: the number of
// legal actions in a uint32, with its top bit set, and then the row's words.
func (b *Batch) Pack(row int) []byte {
	from, to := b.Span(row)
	words := b.rows().Words(row)
	packed := binary.LittleEndian.AppendUint32(make([]byte, 0, 4+4*len(words)), packedBit|uint32(to-from))
	return append(packed, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 4*len(words))...)
}

const packedBit = 1 << 31

// AddPacked adds a row that Pack returned, or that a checkpoint of format 1 holds.
func (b *Batch) AddPacked(packed []byte) {
	count, rest := binary.LittleEndian.Uint32(packed), packed[4:]
	if count&packedBit != 0 {
		b.rows().AddWords(unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(rest))), len(rest)/4), int(count&^packedBit))
		return
	}
	// In format 1 the actions follow as uint32s. Each eight floats are then a byte that marks those that are not 0, and those alone.
	actions := make([]int32, count)
	_, _ = binary.Decode(rest, binary.LittleEndian, actions) // a row that is too short fails below
	rest = rest[4*count:]
	inputs, features := AddRow(b, actions)
	for _, floats := range [][]float32{inputs, features} {
		clear(floats)
		for eight := range slices.Chunk(floats, 8) {
			marks := rest[0]
			for rest = rest[1:]; marks != 0; rest, marks = rest[4:], marks&(marks-1) {
				eight[bits.TrailingZeros8(marks)] = math.Float32frombits(binary.LittleEndian.Uint32(rest))
			}
		}
	}
}
