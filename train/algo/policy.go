package algo

import (
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/models/nn"
	"github.com/rlcard/rlcard/train/rollout"
)

// Sample is the Policy.Choose that draws an action from the softmax of the scores.
func Sample(scores []float32, value float32, rng *env.Rand) rollout.Choice {
	nn.Softmax(scores, scores)
	i := rng.Pick(scores)
	return rollout.Choice{Index: i, LogProb: nn.Log(scores[i]), Value: value}
}

// CrossEntropy returns the negative log probability of an action under the softmax of the scores,
// and writes its derivative by each score to dScores. It also returns the softmax's own entropy.
func CrossEntropy(dScores, scores []float32, action int) (loss, entropy float32) {
	logSum := nn.Softmax(dScores, scores)
	for i, probability := range dScores {
		entropy -= probability * (scores[i] - logSum)
	}
	dScores[action]--
	return logSum - scores[action], entropy
}
