package rollout

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/rlcard/rlcard/models/nn"
)

// Transition is a sample that outlives its Buffer, as a replay buffer needs.
type Transition struct {
	Sample
	Position     Position
	NextPosition Position // nil if the sample's Discount is 0
}

// Transitions returns a copy of each of the buffer's Rows.
func (b *Buffer) Transitions() []Transition {
	positions, scratch := make([]Position, len(b.Samples)), Position(nil)
	for row := range positions {
		scratch = scratch[:0].pack(b.Positions.Row(row))
		positions[row] = slices.Clone(scratch)
	}
	all := make([]Transition, len(b.Rows))
	for i, row := range b.Rows {
		all[i] = Transition{Sample: b.Samples[row], Position: positions[row]}
		if all[i].Discount != 0 {
			all[i].NextPosition = positions[all[i].Next]
		}
	}
	return all
}

// Position is all that a network reads at a decision, packed. Checkpoints hold it: the
// count of legal actions and each of them, as uint32s, then the inputs and the features.
// Most of those are 0, so each eight are a byte that marks the others, and then those alone.
type Position []byte

func (p Position) pack(inputs []float32, actions []int32, features []float32) Position {
	p = binary.LittleEndian.AppendUint32(p, uint32(len(actions)))
	for _, a := range actions {
		p = binary.LittleEndian.AppendUint32(p, uint32(a))
	}
	return p.packFloats(inputs).packFloats(features)
}

func (p Position) packFloats(floats []float32) Position {
	for eight := range slices.Chunk(floats, 8) {
		marks := len(p)
		p = append(p, 0)
		for i, x := range eight {
			if x != 0 {
				p[marks] |= 1 << i
				p = binary.LittleEndian.AppendUint32(p, math.Float32bits(x))
			}
		}
	}
	return p
}

// AddTo adds the position to a batch, as its last row.
func (p Position) AddTo(batch *nn.Batch) {
	actions := make([]int32, 0, 64)
	for range binary.LittleEndian.Uint32(p) {
		p = p[4:]
		actions = append(actions, int32(binary.LittleEndian.Uint32(p)))
	}
	inputs, features := nn.AddRow(batch, actions)
	p[4:].unpackFloats(inputs).unpackFloats(features)
}

func (p Position) unpackFloats(dst []float32) (rest Position) {
	clear(dst)
	for first := 0; first < len(dst); first += 8 {
		marks := p[0]
		for p = p[1:]; marks != 0; p, marks = p[4:], marks&(marks-1) {
			dst[first+bits.TrailingZeros8(marks)] = math.Float32frombits(binary.LittleEndian.Uint32(p))
		}
	}
	return p
}
