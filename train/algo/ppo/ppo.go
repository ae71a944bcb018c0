// Package ppo is proximal policy optimisation: the network's scores are the
// logits of a policy, and its value is the baseline.
package ppo

import (
	"math"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/models"
	"github.com/rlcard/rlcard/train/rollout"
)

// PPO holds the settings of one update.
type PPO struct {
	Discount                           rollout.Discount
	Lambda, Clip, Entropy, ValueWeight float32
}

// Choose draws an action from the policy.
func (PPO) Choose(scores []float32, value float32, rng *env.Rand) rollout.Choice {
	models.Softmax(scores, scores)
	i := rng.Pick(scores)
	return rollout.Choice{Index: i, LogProb: float32(math.Log(float64(scores[i]))), Value: value}
}

// Prepare estimates a rollout's advantages, and standardises them.
func (p PPO) Prepare(b *rollout.Buffer) {
	b.Estimate(p.Discount, p.Lambda)
	if len(b.Rows) < 2 {
		return
	}
	var sum, squares float64
	for _, row := range b.Rows {
		a := float64(b.Samples[row].Advantage)
		sum, squares = sum+a, squares+a*a
	}
	n := float64(len(b.Rows))
	mean := sum / n
	scale := 1 / (math.Sqrt(max(squares/n-mean*mean, 0)) + 1e-8)
	for _, row := range b.Rows {
		s := &b.Samples[row]
		s.Advantage = float32((float64(s.Advantage) - mean) * scale)
	}
}

// Loss is the clipped surrogate, less the entropy bonus, plus the squared error of the value.
func (p PPO) Loss(b *rollout.Buffer, sums *rollout.Losses) models.Loss {
	return func(dScores []float32, row int, scores []float32, value float32) (loss, dValue float32) {
		s, policy := &b.Samples[row], dScores
		logSum := models.Softmax(policy, scores)
		var entropy float32
		for i, probability := range policy {
			entropy -= probability * (scores[i] - logSum)
		}

		logRatio := scores[s.Index] - logSum - s.LogProb
		ratio := float32(math.Exp(float64(logRatio)))
		gain := ratio * s.Advantage
		pull := gain // the gain's derivative by the chosen action's log probability
		if clipped := min(max(ratio, 1-p.Clip), 1+p.Clip) * s.Advantage; clipped < gain {
			gain, pull = clipped, 0
			sums.Clipped++
		}
		for i, probability := range policy {
			dScores[i] = probability * (pull + p.Entropy*(scores[i]-logSum+entropy))
		}
		dScores[s.Index] -= pull

		miss := value - s.Return
		sums.Samples++
		sums.Policy -= float64(gain)
		sums.Value += float64(miss * miss)
		sums.Entropy += float64(entropy)
		sums.KL += float64(ratio - 1 - logRatio)
		return p.ValueWeight*miss*miss - gain - p.Entropy*entropy, 2 * p.ValueWeight * miss
	}
}
