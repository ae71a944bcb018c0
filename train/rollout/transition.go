package rollout

import "github.com/rlcard/rlcard/models/nn"

// Transition is a sample that outlives its Buffer, as a replay buffer needs.
type Transition struct {
	Sample
	Position     Position
	NextPosition Position // nil if the sample's Discount is 0
}

// Transitions returns a copy of each of the buffer's Rows.
func (b *Buffer) Transitions() []Transition {
	positions := make([]Position, len(b.Samples))
	for row := range positions {
		positions[row] = b.Positions.Pack(row)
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

// Position is all that a network reads at a decision, as [nn.Batch.Pack] gives it. Checkpoints hold it.
type Position []byte

// AddTo adds the position to a batch, as its last row.
func (p Position) AddTo(batch *nn.Batch) { batch.AddPacked(p) }
