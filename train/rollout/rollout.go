// Package rollout holds the experience that a learner learns from: each decision
// that it made, and what came of it.
//
// Rewards belong to seats. A decision is followed by the same player's next one,
// and earns whatever that player was paid in between. Forced moves do not appear.
package rollout

import "github.com/rlcard/rlcard/models/nn"

// Choice is what the learner did at a decision, and expected of it.
type Choice struct {
	Index   int // among the legal actions
	LogProb float32
	Value   float32
	// Explored marks a move that was made at random, in place of the policy's own.
	Explored bool
}

// Sample is a decision, and what came of it.
type Sample struct {
	Choice
	Policy  int32 // which of the learner's policies chose
	Teacher int32 // the index of the teacher's move among the legal actions, in a run that has a teacher or records

	Reward   float32 // what the player earned before their next decision
	Next     int32   // that decision's row in the Buffer, or CutOff or GameOver
	Discount float32 // the weight of that decision: gamma, times round-gamma if a round ended, or 0 if there is none

	// The learner's targets, which it fills in, with GAE or as it likes.
	Advantage, Return float32
}

// The values of Sample.Next that are not rows.
const (
	CutOff   = -1 // the rollout ended first, so what followed is unknown
	GameOver = -2
)

// Buffer holds one worker's rollout: a position and a sample in each row, in the order of play.
type Buffer struct {
	Positions *nn.Batch
	Samples   []Sample
	Rows      []int // those to learn from, shuffled in runs from different tables; none of them was cut off
}

// GAE fills in the advantages and returns by generalised advantage estimation.
// A lambda of 1 gives Monte Carlo returns. A decision that was cut off lends its
// value to the one before.
func (b *Buffer) GAE(lambda float32) {
	for row := len(b.Samples) - 1; row >= 0; row-- {
		s := &b.Samples[row]
		switch s.Next {
		case CutOff:
			continue
		case GameOver:
			s.Advantage = s.Reward - s.Value
		default:
			next := &b.Samples[s.Next]
			s.Advantage = s.Reward + s.Discount*(next.Value+lambda*next.Advantage) - s.Value
		}
		s.Return = s.Value + s.Advantage
	}
}
