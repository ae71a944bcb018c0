package eval

import (
	"encoding/json"
	"errors"
	"math"
	"testing"

	"github.com/rlcard/rlcard/env"
)

// A population draws a set's score, whose expectation is mean.
type population func(rng *env.Rand, mean float64) float64

// everyday spreads as sets of Ruler do.
func everyday(rng *env.Rand, mean float64) float64 { return mean + 0.6*(rng.Float64()-rng.Float64()) }

// jackpot is two agents that differ rarely, always one way, and by all they can.
func jackpot(rng *env.Rand, mean float64) float64 {
	if rng.Float64() < math.Abs(mean) {
		return math.Copysign(1, mean)
	}
	return 0
}

// lopsided is frequent small gains, and rare large losses.
func lopsided(rng *env.Rand, mean float64) float64 {
	return jackpot(rng, -0.01) + 0.25*jackpot(rng, 4*(mean+0.01))
}

func TestIntervalIsStudentsForEvenSamples(t *testing.T) {
	var tally Tally
	for _, x := range []float64{1, 2, 3, 4, 5} {
		tally.Add(x, 1)
	}
	margin := 2.776445 * math.Sqrt(2.5/5)
	if got := tally.Interval(0, math.Inf(1)); got.Mean != 3 || math.Abs(got.Low-(3-margin)) > 1e-5 || math.Abs(got.High-(3+margin)) > 1e-5 {
		t.Errorf("got %v, want 3 ± %v", got, margin)
	}
}

func TestIntervalReachesAsFarAsWilsons(t *testing.T) {
	var tally Tally
	for i := range 1000 {
		tally.Add(float64(max(1-i/2, 0)), 1) // 2 in 1000
	}
	if got := tally.Interval(0, 1); math.Abs(got.High-0.00726) > 5e-5 {
		t.Errorf("got up to %v, and Wilson's interval ends at 0.00726", got.High)
	}
}

func TestIntervalsCoverRareEvents(t *testing.T) {
	const samples, trials = 200, 1000
	rng := env.NewRand(1)
	for name, draw := range map[string]population{"jackpot": jackpot, "lopsided": lopsided} {
		for _, mean := range []float64{0, 0.005, 0.016, 0.021, 0.026, 0.033, 0.06} {
			covered := 0
			for range trials {
				var tally Tally
				for range samples {
					tally.Add(draw(&rng, mean), 1)
				}
				if i := tally.Interval(-1, 1); i.Low <= mean && mean <= i.High {
					covered++
				}
			}
			if t.Logf("%s at %v: %d of %d", name, mean, covered, trials); covered < 930 {
				t.Error("want 930 or more")
			}
		}
	}
}

func TestIntervalsCoverClustersOfAnySize(t *testing.T) {
	rng, covered := env.NewRand(2), 0
	for range 1000 {
		var tally Tally
		for range 300 { // every observation in a cluster is the same, so counting them apart would cover far less
			count := float64(rng.IntN(9))
			tally.Add(count*everyday(&rng, 0.2), count)
		}
		if i := tally.Interval(-1, 1); i.Low <= 0.2 && 0.2 <= i.High {
			covered++
		}
	}
	if covered < 930 || covered > 970 {
		t.Errorf("%d of 1000 covered the mean", covered)
	}
}

func TestStoredTalliesMerge(t *testing.T) {
	var whole, first, second, stored Tally
	for i := range 50 {
		sum, count := float64(i*i%7)/2, float64(4+i%3)
		whole.Add(sum, count)
		[]*Tally{&first, &second}[i%2].Add(sum, count)
	}
	data, err := json.Marshal(second)
	if err := errors.Join(err, json.Unmarshal(data, &stored)); err != nil {
		t.Fatal(err)
	}
	if first.Merge(stored); first != whole {
		t.Errorf("got %v, want %v", first, whole)
	}
}

func TestSequentialTestKeepsItsErrorRates(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs 6,000 tests")
	}
	const trials = 1000
	test := &SPRT{0, 0.02}
	for name, draw := range map[string]population{"everyday": everyday, "jackpot": jackpot, "lopsided": lopsided} {
		for mean, right := range map[float64]Verdict{test.H0: NotBetter, test.H1: Better} {
			wrong := 0
			for trial := range trials {
				rng := env.NewRand(uint64(trial))
				s, tally := match{options: Options{SPRT: test}}, new(Tally)
				for !s.enough(tally) {
					tally.Add(draw(&rng, mean), 1)
				}
				if test.verdict(s.evidence) != right {
					wrong++
				}
			}
			if t.Logf("%s at %v: %d wrong of %d", name, mean, wrong, trials); wrong > trials/20 {
				t.Error("want at most 5%")
			}
		}
	}
}

func TestPrecisionKeepsItsCoverage(t *testing.T) {
	rng, covered := env.NewRand(4), 0
	for range 1000 {
		s, tally := match{options: Options{Precision: 0.02}}, new(Tally)
		for !s.enough(tally) {
			tally.Add(everyday(&rng, 0.3), 1)
		}
		if i := tally.Interval(-1, 1); i.Low <= 0.3 && 0.3 <= i.High {
			covered++
		}
	}
	if covered < 930 || covered > 970 {
		t.Errorf("%d of 1000 covered the mean", covered)
	}
}
