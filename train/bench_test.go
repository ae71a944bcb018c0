package train_test

import (
	"testing"

	"github.com/rlcard/rlcard/train"
)

func BenchmarkRun(b *testing.B) {
	config := train.Defaults()
	config.Steps, config.Workers, config.EvalGames = 500_000, 1, 0
	for b.Loop() {
		if _, err := train.Run(b.Context(), b.TempDir(), config, train.Options{}); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.N*config.Steps)/b.Elapsed().Seconds(), "decisions/s")
}
