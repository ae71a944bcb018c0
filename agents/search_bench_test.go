package agents_test

import (
	"flag"
	"slices"
	"testing"
	"time"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
)

var searchName = flag.String("search", "search", "the agent of BenchmarkSearch")

// BenchmarkSearch times each decision of games in which search plays every seat.
func BenchmarkSearch(b *testing.B) {
	game, err := env.Make("ruler", nil)
	if err != nil {
		b.Fatal(err)
	}
	agent, err := agents.New(*searchName, game, agents.Options{})
	if err != nil {
		b.Fatal(err)
	}
	e, rng := game.New(), env.NewRand(1)
	var times []float64
	for b.Loop() {
		for e.Reset(rng.Uint64()); e.Player() != env.Nobody; {
			move, start := []env.Action{e.Legal()[0]}, time.Now()
			if len(e.Legal()) > 1 {
				if err := agent.Act(b.Context(), move, []agents.Turn{{View: e.View(e.Player()), Rand: &rng}}); err != nil {
					b.Fatal(err)
				}
				times = append(times, 1000*time.Since(start).Seconds())
			}
			if _, err := e.Step(move[0]); err != nil {
				b.Fatal(err)
			}
		}
	}
	slices.Sort(times)
	b.ReportMetric(1000*b.Elapsed().Seconds()/float64(len(times)), "mean-ms/move")
	b.ReportMetric(times[len(times)*99/100], "p99-ms/move")
	b.ReportMetric(times[len(times)-1], "max-ms/move")
}
