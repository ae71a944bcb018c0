package lookahead

import (
	"math"
	"slices"
	"testing"

	"github.com/rlcard/rlcard/env"
)

// numbered is a game that only tells samples apart.
type numbered struct {
	env.Env
	n int
}

func TestThinningKeepsEachSampleItsWeightOnAverage(t *testing.T) {
	b := Belief{Weights: []float64{0.02, 0.5, 0.1, 0.03, 0.2, 0.05, 0.1}}
	for n := range b.Weights {
		b.Games = append(b.Games, numbered{n: n})
	}
	const trials = 5000
	rng, means := env.NewRand(1), make([]float64, len(b.Weights))
	for range trials {
		thin := b.Thin(4, &rng).HeaviestFirst()
		if len(thin.Games) != 4 || thin.Games[0] != b.Games[1] || thin.Weights[0] != 0.5 {
			t.Fatalf("got %v", thin)
		}
		for i, game := range thin.Games {
			means[game.(numbered).n] += thin.Weights[i] / trials
		}
	}
	if !slices.EqualFunc(means, b.Weights, func(x, y float64) bool { return math.Abs(x-y) < 0.004 }) {
		t.Errorf("the weights %v became %v", b.Weights, means)
	}
}

func TestWeightsAreFlattenedOnlyWhereNeeded(t *testing.T) {
	samples := []sample{{likelihood: math.Log(0.9)}, {likelihood: math.Log(0.09)}, {likelihood: math.Log(0.01)}}
	if w := weigh(samples, 1).Weights; math.Abs(w[0]-0.9) > 1e-9 {
		t.Errorf("with no spread asked for: %v", w)
	}
	w := weigh(samples, 2).Weights
	if size := 1 / (w[0]*w[0] + w[1]*w[1] + w[2]*w[2]); size < 2 || size > 2.3 || w[0] <= w[1] || w[1] <= w[2] {
		t.Errorf("%v are worth %.2f equal weights, not 2", w, size)
	}
}

func TestMeanWithEqualWeightsIsTheTextbookOne(t *testing.T) {
	mean, standardError := Mean([]float64{2, 4, 9}, []float64{1, 1, 1}, []float64{0.2, 0.2, 0.2})
	if math.Abs(mean-4) > 1e-9 || math.Abs(standardError-math.Sqrt(13.0/3)) > 1e-9 {
		t.Errorf("got %v ± %v", mean, standardError)
	}
}
