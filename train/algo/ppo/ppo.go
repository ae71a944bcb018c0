// Package ppo is proximal policy optimisation (arXiv 1707.06347): the network's
// scores are the logits of a policy, and its value is the baseline.
package ppo

import (
	"math"
	"slices"

	"github.com/rlcard/rlcard/models/nn"
	"github.com/rlcard/rlcard/train/algo"
	"github.com/rlcard/rlcard/train/rollout"
)

// teacherShare is the share of the schedule over which the pull towards a teacher fades to nothing.
const teacherShare = 0.25

type ppo struct{ algo.Settings }

// New is PPO's [algo.Maker]. It takes no arguments, since its settings are the run's.
func New(arguments string, settings algo.Settings) (algo.Algorithm, error) {
	return ppo{settings}, algo.ParseArguments(arguments, &struct{}{})
}

func (ppo) Traits() algo.Traits {
	return algo.Traits{Reads: []string{"epochs", "lambda", "clip", "entropy", "final-entropy", "value-weight", "teacher", "teacher-weight"}}
}

func (ppo) Policies(t algo.Trainer) []algo.Policy {
	return []algo.Policy{{Network: t.Network(algo.Model), Choose: algo.Sample}}
}

func (p ppo) Learn(t algo.Trainer) error {
	entropyWeight := p.Entropy + (p.FinalEntropy-p.Entropy)*t.Progress()
	teacherWeight := p.TeacherWeight * max(1-t.Progress()/teacherShare, 0)
	return t.Fit(p.advantages, objective{float32(p.Clip), float32(entropyWeight), float32(p.ValueWeight), float32(teacherWeight)}.loss)
}

// advantages estimates a rollout's advantages, and standardises them.
func (p ppo) advantages(b *rollout.Buffer) {
	b.GAE(float32(p.Lambda))
	var n, sum, squares float64
	for _, s := range slices.Backward(b.Samples) {
		if a := float64(s.Advantage); s.Next != rollout.CutOff {
			n, sum, squares = n+1, sum+a, squares+a*a
		}
	}
	if n < 2 {
		return
	}
	mean := sum / n
	scale := 1 / (math.Sqrt(max(squares/n-mean*mean, 0)) + 1e-8)
	for i := range b.Samples {
		s := &b.Samples[i]
		s.Advantage = float32((float64(s.Advantage) - mean) * scale)
	}
}

type objective struct{ clip, entropyWeight, valueWeight, teacherWeight float32 }

// loss is the squared error of the value, less the clipped surrogate and the entropy bonus.
// With a teacher it adds the cross-entropy of the teacher's move, as in kickstarting (arXiv 1803.03835).
func (o objective) loss(dScores []float32, s *rollout.Sample, scores []float32, value float32, sums *algo.Sums) (loss, dValue float32) {
	policy := dScores
	logSum := nn.Softmax(policy, scores)
	var entropy float32
	for i, probability := range policy {
		entropy -= probability * (scores[i] - logSum)
	}

	logRatio := scores[s.Index] - logSum - s.LogProb
	ratio := nn.Exp(logRatio)
	surrogate := ratio * s.Advantage
	dLogProb := surrogate // its derivative by the chosen action's log probability
	if clipped := min(max(ratio, 1-o.clip), 1+o.clip) * s.Advantage; clipped < surrogate {
		surrogate, dLogProb = clipped, 0
	}
	if max(ratio-1, 1-ratio) > o.clip {
		sums.Clipped++
	}
	for i, probability := range policy {
		dScores[i] = probability * (dLogProb + o.teacherWeight + o.entropyWeight*(scores[i]-logSum+entropy))
	}
	dScores[s.Index] -= dLogProb
	dScores[s.Teacher] -= o.teacherWeight

	valueError := value - s.Return
	sums.PolicyLoss -= float64(surrogate)
	sums.ValueLoss += float64(valueError * valueError)
	sums.Entropy += float64(entropy)
	sums.KL += float64(ratio - 1 - logRatio)
	imitation := o.teacherWeight * (logSum - scores[s.Teacher])
	return o.valueWeight*valueError*valueError - surrogate - o.entropyWeight*entropy + imitation, 2 * o.valueWeight * valueError
}
