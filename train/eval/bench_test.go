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

// BenchmarkDuplicateDeals reports how many games on fresh deals are worth one on
// duplicate deals: the ratio of the variances that the two give for the same games.
func BenchmarkDuplicateDeals(b *testing.B) {
	for _, c := range []struct{ game, agent, against string }{
		{"ruler", "random", "random"}, {"ruler", "greedy", "random"}, {"ruler", "heuristic", "greedy"}, {"ruler", "slipping", "greedy"},
		{"ladder", "greedy", "random"}, {"ladder", "slipping", "greedy"},
	} {
		b.Run(c.game+"/"+c.agent+"-"+c.against, func(b *testing.B) {
			game := table(b, c.game, nil)
			named := func(name string) agents.Agent {
				if name == "slipping" {
					return slipping(0.02)
				}
				agent, err := agents.New(name, game, agents.Options{})
				if err != nil {
					b.Fatal(err)
				}
				return agent
			}
			spec, points := game.Spec(), 0.0
			var games, sets eval.Tally
			run(b, game, named(c.agent), named(c.against), eval.Options{Games: b.N, Each: func(o *eval.Outcome) error {
				player := o.Game % spec.Players
				games.Add(o.Returns[player], 1)
				if points += o.Returns[player]; player == spec.Players-1 {
					sets.Add(points, float64(spec.Players))
					points = 0
				}
				return nil
			}})
			_, fresh := games.Mean()
			_, duplicate := sets.Mean()
			b.ReportMetric(fresh*fresh/(duplicate*duplicate), "games-saved-ratio")
		})
	}
}
