package tune

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// The noise is that of the games that a search plays, on its default budget.
func TestTheMethodFindsTheOptimumOfNoisyFunctions(t *testing.T) {
	inside := func(i int) float64 { return 0.15 + 0.7*math.Mod(0.2+0.618*float64(i), 1) }
	for name, f := range map[string]struct {
		optimum func(i int) float64
		loss    func(miss float64) float64
		within  float64 // the mean miss, as a share of the range
	}{
		"a bowl":            {inside, func(miss float64) float64 { return miss * miss / 2 }, 0.05},
		"a slope to an end": {func(i int) float64 { return float64(i % 2) }, func(miss float64) float64 { return miss / 10 }, 0.03},
	} {
		for n, repeats := range map[int]int{2: 10, 10: 2, 30: 1} {
			missed := 0.0
			for seed := range uint64(repeats) {
				m, noise := newCMA(slices.Repeat([]float64{0.5}, n), make([]float64, n), seed), rand.New(rand.NewPCG(seed, 1))
				for games, left := 32, 40_000*n; left > 0; games, left = games+8, left-games*population(n) {
					var fitness []float64
					for _, point := range m.ask() {
						score := 0.4 / math.Sqrt(float64(games)) * noise.NormFloat64()
						for i, x := range point {
							score -= f.loss(math.Abs(fold(x) - f.optimum(i)))
						}
						fitness = append(fitness, score)
					}
					m.tell(fitness)
				}
				for i, x := range m.best() {
					missed += math.Abs(fold(x)-f.optimum(i)) / float64(n*repeats)
				}
			}
			if t.Logf("%s, %d parameters: %.4f", name, n, missed); missed > f.within {
				t.Errorf("%s with %d parameters was missed by %.3f", name, n, missed)
			}
		}
	}
}

func TestALogRangeGivesEachPowerAsMuchRoom(t *testing.T) {
	p := Parameter{Low: 1e-4, High: 100, Log: true}
	for share, want := range map[float64]float64{0: 1e-4, 0.25: 0.00316, 0.5: 0.1, 1: 100} {
		if got := p.at(share); got != want || math.Abs(p.share(got)-share) > 1e-3 {
			t.Errorf("at %v: got %v, want %v", share, got, want)
		}
	}
}
