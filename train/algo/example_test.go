package algo_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/models/nn"
	"github.com/rlcard/rlcard/train"
	"github.com/rlcard/rlcard/train/algo"
	"github.com/rlcard/rlcard/train/rollout"
)

// reinforce makes each action likelier in proportion to the return that followed it.
type reinforce struct{}

func (reinforce) Policies(t algo.Trainer) []algo.Policy {
	return []algo.Policy{{Network: t.Network(algo.Model), Choose: func(scores []float32, _ float32, rng *env.Rand) rollout.Choice {
		nn.Softmax(scores, scores)
		return rollout.Choice{Index: rng.Pick(scores)}
	}}}
}

func (reinforce) Learn(t algo.Trainer) error {
	returns := func(b *rollout.Buffer) { b.GAE(1) }
	return t.Fit(returns, func(dScores []float32, s *rollout.Sample, scores []float32, _ float32, _ *algo.Sums) (loss, dValue float32) {
		logSum := nn.Softmax(dScores, scores)
		for i := range dScores {
			dScores[i] *= s.Return
		}
		dScores[s.Index] -= s.Return
		return -s.Return * (scores[s.Index] - logSum), 0
	})
}

func init() {
	algo.Register("reinforce", func(string, algo.Settings) (algo.Algorithm, error) { return reinforce{}, nil })
}

func Example() {
	config := train.Defaults()
	config.Algo, config.Hidden, config.Steps, config.EvalGames = "reinforce", []int{32}, 40_000, 200
	config.Tables, config.Rollout, config.Minibatch = 16, 2048, 512
	summary, err := train.Run(context.Background(), "", config, train.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("beats random:", summary.Eval["random"].Score.Low > 0)
	// Output: beats random: true
}
