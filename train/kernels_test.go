package train_test

import (
	"testing"

	"github.com/rlcard/rlcard/models/nn"
	"github.com/rlcard/rlcard/train"
)

// The run is as short as it can be and still use each routine, since CI emulates it for NEON.
func TestEachKernelLearns(t *testing.T) {
	t.Parallel()
	for _, kernel := range nn.Kernels() {
		t.Run(kernel, func(t *testing.T) {
			t.Parallel()
			c := train.Defaults()
			c.Kernel, c.Hidden, c.Workers, c.EvalGames = kernel, []int{64}, 1, 100
			c.Steps, c.Rollout, c.Minibatch, c.Tables, c.LearningRate = 10_000, 1024, 512, 16, 0.01
			summary := must(train.Run(t.Context(), "", c, train.Options{}))
			if score := summary.Eval["greedy"].Score; score.Low < 0 { // an untrained network scores -0.9
				t.Errorf("it scores %v against greedy", score)
			}
		})
	}
}
