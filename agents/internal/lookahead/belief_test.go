package lookahead

import (
	"math"
	"slices"
	"testing"

	"github.com/rlcard/rlcard/env"
)

func TestThinningKeepsEachDealItsWeightOnAverage(t *testing.T) {
	weights := []float64{0.5, 0.02, 0.1, 0.03, 0.2, 0.05, 0.1}
	var b Belief
	for n, weight := range weights {
		b = append(b, Deal{Weight: weight, likelihood: float64(n)}) // which tells them apart
	}
	const trials = 5000
	rng, means := env.NewRand(1), make([]float64, len(b))
	for range trials {
		thin := b.Thin(4, &rng)
		if len(thin) != 4 || thin[0].Weight != 0.5 {
			t.Fatalf("got %v", thin)
		}
		for _, d := range thin {
			means[int(d.likelihood)] += d.Weight / trials
		}
	}
	if !slices.EqualFunc(means, weights, func(x, y float64) bool { return math.Abs(x-y) < 0.004 }) {
		t.Errorf("the weights %v became %v", weights, means)
	}
}

func TestWeightsAreFlattenedOnlyWhereNeeded(t *testing.T) {
	b := Belief{{likelihood: math.Log(0.9)}, {likelihood: math.Log(0.09)}, {likelihood: math.Log(0.01)}}
	if b = b.weigh(1); math.Abs(b[0].Weight-0.9) > 1e-9 {
		t.Errorf("with no spread asked for: %v", b)
	}
	b = b.weigh(2)
	x, y, z := b[0].Weight, b[1].Weight, b[2].Weight
	if size := 1 / (x*x + y*y + z*z); size < 2 || size > 2.3 || x <= y || y <= z {
		t.Errorf("%v are worth %.2f equal weights, not 2", b, size)
	}
}

func TestMeanWithEqualWeightsIsTheTextbookOne(t *testing.T) {
	mean, standardError := slices.Repeat(Belief{{Weight: 0.2}}, 5).Mean([]float64{2, 4, 9}, []float64{1, 1, 1})
	if math.Abs(mean-4) > 1e-9 || math.Abs(standardError-math.Sqrt(13.0/3)) > 1e-9 {
		t.Errorf("got %v ± %v", mean, standardError)
	}
}
