package diff

import (
	"math"
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/agents/protocol"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/eval"
)

// With so few playouts the stages select mostly by luck, which the reported costs must not carry.
func TestReportedCostsHaveNoWinnersCurse(t *testing.T) {
	game, err := env.Make("ruler", env.Options{"ranks": 6, "rounds": 1})
	if err != nil {
		t.Fatal(err)
	}
	random := agents.Random()
	o := Options{A: random, B: random, Judge: random, Games: 200, Candidates: 600, Positions: 100, Playouts: 16, Seed: 1, Progress: func(float64, string) {}}
	result, err := Run(t.Context(), game, o)
	if err != nil || len(result.Positions) != o.Positions {
		t.Fatalf("got %d positions, %v", len(result.Positions), err)
	}
	if result.MeanCost.Low > 0 || result.MeanCost.High < 0 {
		t.Errorf("between equals the mean cost is %v", result.MeanCost)
	}

	var again []*candidate
	for _, p := range result.Positions {
		_, view, err := protocol.Parse(p.Request)
		if err != nil {
			t.Fatal(err)
		}
		a, _ := game.ParseAction(p.A)
		b, _ := game.ParseAction(p.B)
		again = append(again, &candidate{view: view, a: a, b: b})
	}
	if err := measure(t.Context(), again, o, stage{stream: "truth", playouts: 400}); err != nil {
		t.Fatal(err)
	}
	var bias eval.Tally
	covered := 0
	for i, p := range result.Positions {
		truth := again[i].cost.Mean
		if bias.Add(p.Cost.Mean-truth, 1); p.Cost.Low <= truth && truth <= p.Cost.High {
			covered++
		}
	}
	if mean, standardError := bias.Mean(); math.Abs(mean) > 3*standardError || covered < 88 {
		t.Errorf("costs are off by %.3f ± %.3f, and %d of 100 intervals hold the truth", mean, standardError, covered)
	}
}
