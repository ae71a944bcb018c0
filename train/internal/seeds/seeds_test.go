package seeds

import (
	"math"
	"testing"

	"github.com/rlcard/rlcard/train/eval"
)

func TestIntervalsAcrossSeeds(t *testing.T) {
	at := func(mean, margin float64) eval.Interval {
		return eval.Interval{Mean: mean, Low: mean - margin, High: mean + margin}
	}
	for _, c := range []struct {
		scores []eval.Interval
		want   eval.Interval
	}{
		{[]eval.Interval{at(0.1, 0), at(0.2, 0), at(0.3, 0)}, at(0.2, 0.24841)}, // 4.3027 × 0.1 / √3
		{[]eval.Interval{at(0.5, 0.02), at(0.5, 0.02)}, at(0.5, 0.02)},
		{[]eval.Interval{at(0.5, 0.02)}, eval.Interval{Mean: 0.5, Low: -1, High: 1}},
	} {
		if got := MeanOnSharedDeals(c.scores); math.Abs(got.Mean-c.want.Mean)+math.Abs(got.Low-c.want.Low)+math.Abs(got.High-c.want.High) > 1e-4 {
			t.Errorf("%v: got %v, want %v", c.scores, got, c.want)
		}
	}
}
