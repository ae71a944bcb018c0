package eval_test

import (
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/eval"
)

// BenchmarkOverhead times a move of greedy against random, as rlcard eval plays it,
// beside a bare random move, as rlcard bench times it.
func BenchmarkOverhead(b *testing.B) {
	game := table(b, "ruler", nil)
	b.Run("bare", func(b *testing.B) {
		e, rng := game.New(), env.NewRand(1)
		for range b.N {
			legal := e.Legal()
			if result, _ := e.Step(legal[rng.IntN(len(legal))]); result.Done {
				e.Reset(rng.Uint64())
			}
		}
		b.ReportMetric(float64(b.Elapsed())/float64(b.N), "ns/move")
	})
	b.Run("eval", func(b *testing.B) {
		moves := 0
		run(b, game, agents.Greedy(), agents.Random(), eval.Options{Games: b.N, Workers: 1, Breakdown: true, Each: func(o *eval.Outcome) error {
			moves += len(o.Moves)
			return nil
		}})
		b.ReportMetric(float64(b.Elapsed())/float64(moves), "ns/move")
	})
}
