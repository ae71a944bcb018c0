package rollout

import "github.com/rlcard/rlcard/models"

// Choice is what the learner did at a decision, and expected of it.
type Choice struct {
	Index   int // among the legal actions
	LogProb float32
	Value   float32
}

// Sample is a decision to learn from.
type Sample struct {
	Choice
	Advantage, Return float32

	reward   float32 // what its player earned before their next decision
	next     int32   // that decision's row, or one of the constants
	newRound bool    // a round ended in between
}

const (
	cutOff   = -1 // the rollout ended first, so what followed is unknown
	gameOver = -2
)

// Buffer holds one worker's rollout: a position and a sample in each row.
type Buffer struct {
	Positions *models.Batch
	Samples   []Sample
	Rows      []int // those to learn from
}

func (b *Buffer) reset() {
	b.Positions.Reset()
	b.Samples, b.Rows = b.Samples[:0], b.Rows[:0]
}

// Discount weighs what follows a decision.
type Discount struct {
	Gamma float32 // from one of a player's decisions to their next
	Round float32 // and, besides, across the end of a round
}

// Estimate fills in the advantages and returns, by GAE along each player's own
// decisions. One that was cut off lends its value to the one before, and is left
// out of Rows.
func (b *Buffer) Estimate(discount Discount, lambda float32) {
	for row := len(b.Samples) - 1; row >= 0; row-- {
		s := &b.Samples[row]
		switch s.next {
		case cutOff:
			continue
		case gameOver:
			s.Advantage = s.reward - s.Value
		default:
			next, gamma := &b.Samples[s.next], discount.Gamma
			if s.newRound {
				gamma *= discount.Round
			}
			s.Advantage = s.reward + gamma*(next.Value+lambda*next.Advantage) - s.Value
		}
		s.Return = s.Value + s.Advantage
		b.Rows = append(b.Rows, row)
	}
}

// Losses are sums over the samples that a learner has seen.
type Losses struct {
	Samples                             int
	Policy, Value, Entropy, KL, Clipped float64
}

// Add adds another worker's sums.
func (l *Losses) Add(other Losses) {
	l.Samples += other.Samples
	l.Policy += other.Policy
	l.Value += other.Value
	l.Entropy += other.Entropy
	l.KL += other.KL
	l.Clipped += other.Clipped
}
