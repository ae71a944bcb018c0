package playout_test

import (
	"flag"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/agents/playout"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/stats"
)

var model = flag.String("model", "pretrained", "the model of BenchmarkLosses")

// BenchmarkLosses seats heuristic among copies of a model for one round, and adds up what the playouts say
// that it loses where the model would move otherwise. With a perfect belief, the mean would be its real
// loss, which "rlcard eval --agent heuristic --against pretrained --rounds 1" measures.
func BenchmarkLosses(b *testing.B) {
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	game, err := env.Make("ruler", env.Options{"rounds": 1})
	must(err)
	strong, err := agents.New(*model, game, agents.Options{})
	must(err)
	weak, err := agents.New("heuristic", game, agents.Options{})
	must(err)
	var losses []float64
	for e := game.New(); b.Loop(); {
		n, loss := len(losses), 0.0
		rng := env.NewRand(uint64(n))
		for e.Reset(uint64(9e6 + n)); e.Player() != env.Nobody; {
			turn := []agents.Turn{{View: e.View(e.Player()), Rand: &rng}}
			moves := []env.Action{e.Legal()[0], e.Legal()[0]} // the model's, and the one that is made
			if len(e.Legal()) > 1 {
				must(strong.Act(b.Context(), moves[:1], turn))
				if moves[1] = moves[0]; e.Player() == n%game.Spec().Players {
					must(weak.Act(b.Context(), moves[1:], turn))
				}
			}
			if moves[0] != moves[1] {
				values, err := playout.Values(b.Context(), turn[0].View, strong, &rng, playout.Options{Deals: 8, Actions: moves})
				must(err)
				loss += values[0].Reward.Mean - values[1].Reward.Mean
			}
			_, err := e.Step(moves[1])
			must(err)
		}
		losses = append(losses, loss)
	}
	mean, deviation := stat.MeanStdDev(losses, nil)
	b.ReportMetric(mean, "loss")
	b.ReportMetric(stats.Margin(stat.StdErr(deviation, float64(len(losses))), len(losses)), "margin")
}
