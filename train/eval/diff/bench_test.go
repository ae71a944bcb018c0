package diff_test

import (
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/eval/diff"
)

// BenchmarkDefaults is "rlcard diff heuristic pretrained", on one thread.
func BenchmarkDefaults(b *testing.B) {
	game := must(env.Make("ruler", nil))
	o := diff.Options{A: must(agents.New("heuristic", game, agents.Options{})), B: must(agents.New("pretrained", game, agents.Options{})), Seed: 1, Workers: 1}
	for b.Loop() {
		b.ReportMetric(must(diff.Run(b.Context(), game, o)).Total.Cost.Margin(), "margin")
	}
}
