// Package bc is behaviour cloning: the policy is fitted to a teacher's moves, and the value to the returns.
//
// The moves may come from records. With a live teacher the learner plays, and the teacher says what it
// would have done, as in DAgger (arXiv 1011.0686). The learner so meets the positions that its own mistakes lead to.
package bc

import (
	"github.com/rlcard/rlcard/train/algo"
	"github.com/rlcard/rlcard/train/rollout"
)

// valueWeight is small, since returns are far noisier than the teacher's moves.
const valueWeight = 0.25

type bc struct{}

// New is behaviour cloning's [algo.Maker]. It takes no arguments, since its settings are the run's.
func New(arguments string, _ algo.Settings) (algo.Algorithm, error) {
	return bc{}, algo.ParseArguments(arguments, &struct{}{})
}

func (bc) Traits() algo.Traits {
	return algo.Traits{Reads: []string{"epochs", "teacher", "records", "agents"}, Imitates: true}
}

func (bc) Policies(t algo.Trainer) []algo.Policy {
	return []algo.Policy{{Network: t.Network(algo.Model), Choose: algo.Sample}}
}

func (bc) Learn(t algo.Trainer) error { return t.Fit(func(b *rollout.Buffer) { b.GAE(1) }, loss) }

// loss is the cross-entropy of the teacher's move, and the squared error of the value.
func loss(dScores []float32, s *rollout.Sample, scores []float32, value float32, sums *algo.Sums) (loss, dValue float32) {
	crossEntropy, entropy := algo.CrossEntropy(dScores, scores, int(s.Teacher))
	valueError := value - s.Return
	sums.PolicyLoss += float64(crossEntropy)
	sums.ValueLoss += float64(valueError * valueError)
	sums.Entropy += float64(entropy)
	return crossEntropy + valueWeight*valueError*valueError, 2 * valueWeight * valueError
}
