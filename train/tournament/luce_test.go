package tournament

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rlcard/rlcard/env"
)

// drawPlaces draws a finishing order from the Plackett-Luce model. With winnerOnly, the others tie.
func drawPlaces(rng *env.Rand, strengths []float64, seats []int, winnerOnly bool) []int {
	times, places := make([]float64, len(seats)), make([]int, len(seats))
	for player, agent := range seats {
		times[player] = -math.Log(rng.Float64()) / math.Exp(strengths[agent])
	}
	order := slices.Sorted(slices.Values(times))
	for player, time := range times {
		if places[player] = slices.Index(order, time); winnerOnly {
			places[player] = min(places[player], 1)
		}
	}
	return places
}

// simulated rates shards of random tables, each result counted some times over.
func simulated(t *testing.T, seed uint64, strengths []float64, shards, rounds, repeats int, winnerOnly bool) *ratings {
	t.Helper()
	rng, all, seats := env.NewRand(seed), new(pool), make([]int, 4)
	for range shards {
		e := evidence{Wins: make([]float64, len(strengths))}
		for range rounds {
			for player := range seats {
				seats[player] = rng.IntN(len(strengths))
			}
			places := drawPlaces(&rng, strengths, seats, winnerOnly)
			for range repeats {
				e.addRound(seats, places)
			}
		}
		all.add(upTo(len(e.Wins)), []*part{{Agents: upTo(len(e.Wins)), evidence: e}})
	}
	r, err := all.rate(t.Context(), seed)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestTheFitRecoversKnownStrengths(t *testing.T) {
	strengths := []float64{1.5, 0.2, 0, -0.4, -1.3}
	for _, winnerOnly := range []bool{false, true} {
		got := simulated(t, 1, strengths, 20, 2000, 1, winnerOnly).best
		if want := toElo(strengths); !floats.EqualApprox(floats.SubTo(got, got, want), make([]float64, 5), 8) {
			t.Errorf("winners only %v: off by %.1f", winnerOnly, got)
		}
	}
}

// Each result is counted five times, as if rounds were wholly linked. A bootstrap of rounds would cover 62%.
func TestIntervalsCoverTheTruthWhenRoundsAreLinked(t *testing.T) {
	if testing.Short() {
		t.Skip("it fits 40,000 times")
	}
	const trials = 200
	strengths, covered := []float64{0.5, 0}, 0
	for seed := range uint64(trials) {
		lead := simulated(t, seed, strengths, 16, 8, 5, false).interval(func(r []float64) float64 { return r[0] - r[1] })
		if lead.Low <= 0.5*eloScale && 0.5*eloScale <= lead.High {
			covered++
		}
	}
	if t.Logf("%d of %d", covered, trials); covered < trials*91/100 || covered > trials*99/100 {
		t.Error("want 91 to 99%")
	}
}

func TestAnAgentThatAlwaysWinsIsFiniteAndUncertain(t *testing.T) {
	for _, wins := range []float64{10, 1e4, 1e9} {
		all := new(pool)
		for range 10 {
			all.add(upTo(2), []*part{{Agents: upTo(2), evidence: evidence{Wins: []float64{wins / 10, 0}, Fields: [][]int{{0, 1}}, Times: []float64{wins / 10}}}})
		}
		r, err := all.rate(t.Context(), 1)
		if err != nil {
			t.Fatal(err)
		}
		// With one imaginary loss, the odds are about the number of wins.
		lead, want := r.interval(func(r []float64) float64 { return r[0] - r[1] }), eloScale*math.Log(wins)
		if !(math.Abs(lead.Mean-want) < 100 && lead.Margin() > 100 && lead.Margin() < 1500) {
			t.Errorf("%v wins gave a lead of %v, want about %.0f", wins, lead, want)
		}
	}
}

func TestTiesShareAChoice(t *testing.T) {
	for _, c := range []struct {
		places []int
		wins   []float64
		fields [][]int
	}{
		{[]int{2, 0, 1, 3}, []float64{1, 1, 1}, [][]int{{0, 1, 2, 2}, {0, 2, 2}, {0, 2}}},
		{[]int{0, 1, 2, 3}, []float64{1, 1, 0}, [][]int{{0, 1, 2, 2}, {1, 2, 2}}},
		{[]int{1, 0, 1, 1}, []float64{0, 1, 0}, [][]int{{0, 1, 2, 2}}},
		{[]int{0, 2, 0, 2}, []float64{0.5, 0, 0.5}, [][]int{{0, 1, 2, 2}}},
		{[]int{0, 0, 0, 0}, []float64{0.25, 0.25, 0.5}, [][]int{{0, 1, 2, 2}}},
	} {
		e := evidence{Wins: make([]float64, 3)}
		if e.addRound([]int{0, 1, 2, 2}, c.places); !slices.Equal(e.Wins, c.wins) || !slices.EqualFunc(e.Fields, c.fields, slices.Equal) {
			t.Errorf("places %v: wins %v among %v", c.places, e.Wins, e.Fields)
		}
	}
}

func TestDerivativesMatchFiniteDifferences(t *testing.T) {
	l := likelihood{
		&evidence{Wins: []float64{4, 2.5, 2.5}, Fields: [][]int{{0, 1, 2, 2}, {1, 2}, {0, 0, 1}}, Times: []float64{5, 1, 3}},
		prior{[]float64{1, 0.3, 2}, []float64{0.5, 1, 1}},
	}
	x, value := []float64{0.3, -1, 0.6}, func(x []float64) float64 { return l.at(x, nil, nil) }
	gradient, hessian, want := make([]float64, 3), mat.NewSymDense(3, nil), mat.NewSymDense(3, nil)
	l.at(x, gradient, hessian)
	fd.Hessian(want, value, x, &fd.Settings{Formula: fd.Central, Step: 1e-3})
	if !floats.EqualApprox(gradient, fd.Gradient(nil, value, x, nil), 1e-5) || !mat.EqualApprox(hessian, want, 1e-4) {
		t.Errorf("got %v and %v", gradient, mat.Formatted(hessian))
	}
}

// The fewer the rounds and the further apart the agents, the flatter the likelihood.
func TestTheFitConvergesOnThinAndLopsidedEvidence(t *testing.T) {
	for seed := range uint64(12) {
		strengths := make([]float64, 2+seed%7)
		for a := range strengths {
			strengths[a] = float64(a) * []float64{0, 3, 30}[seed%3]
		}
		r := simulated(t, seed, strengths, 2+int(seed%2), []int{1, 30}[seed/10], 1+int(seed%5*100), seed%4 == 0)
		if i := r.interval(func(r []float64) float64 { return r[0] }); !(i.Margin() < 2e4) {
			t.Errorf("seed %d: %v", seed, i)
		}
	}
}
