package report

import (
	"bytes"
	"encoding/csv"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/models/nn"
	"github.com/rlcard/rlcard/train"
	"github.com/rlcard/rlcard/train/eval"
	"github.com/rlcard/rlcard/train/sweep"
	"github.com/rlcard/rlcard/train/tournament"
)

func withModel(game env.Game, name string, seed uint64, network *nn.Network) Run {
	return Run{Name: name, Config: train.Config{Table: game.Spec().Table, Seed: seed, Hidden: network.Shape().Hidden}, Summary: &train.Summary{Network: network}}
}

func untrained(t *testing.T, game env.Game, name string, seed uint64, hidden ...int) Run {
	t.Helper()
	spec := game.Spec()
	network, err := nn.New(nn.Shape{Inputs: spec.Observation, Hidden: hidden, Actions: spec.Actions, Features: spec.Features}, 1)
	if err != nil {
		t.Fatal(err)
	}
	network.Label = nn.Label{Game: spec.Table.Game, Encoding: spec.Encoding}
	return withModel(game, name, seed, network)
}

func TestAComparisonOpensWithItsVerdict(t *testing.T) {
	game := mustMake(t, "ruler", env.Options{"rounds": 1})
	network, err := agents.Model("pretrained", game)
	if err != nil {
		t.Fatal(err)
	}
	strong := func(seed uint64) Run { return withModel(game, "strong", seed, network) }
	weak := func(seed uint64, width int) Run { return untrained(t, game, "weak", seed, width) }
	for want, runs := range map[string][]Run{
		"strong is ahead by +0.":                                             {weak(1, 2), strong(1)},
		"against weak, head to head. It is ahead of the others":              {weak(1, 2), strong(1), weak(1, 3)},
		"too close to call between weak and weak: the first leads by +0.000": {weak(1, 2), weak(1, 2)},
		"differ only in their seeds":                                         {weak(1, 2), weak(2, 2)},
		"against hidden=2, head to head, over 3 seeds.":                      {weak(1, 2), weak(2, 2), weak(3, 2), strong(1), strong(2), strong(3)},
		"over 1 seed against 3, which leaves out":                            {weak(1, 2), weak(2, 2), weak(3, 2), strong(1)},
		"Fewer than two of these runs have finished":                         {weak(1, 2), {Config: weak(1, 3).Config}},
	} {
		done := 0.0
		report, err := Runs(t.Context(), Options{Games: 96, Progress: func(_ string, fraction float64) { done = fraction }}, runs...)
		if err != nil || !strings.Contains(report.Finding, want) || done != 1 {
			t.Errorf("got %q, %v, after %v of the games; want %q", report.Finding, err, done, want)
		}
	}
}

func TestAComparisonUsesEveryFinishedRunInAnyOrder(t *testing.T) {
	game := mustMake(t, "ruler", env.Options{"rounds": 1})
	network, err := agents.Model("pretrained", game)
	if err != nil {
		t.Fatal(err)
	}
	run := func(name string, seed uint64, width int) Run {
		r := untrained(t, game, name, seed, width)
		r.Summary.Eval = map[string]eval.Result{"greedy": {Games: 1, Score: eval.Interval{Mean: 0.123}}}
		return r
	}
	a, a2, b, half := run("a", 1, 2), run("a2", 2, 2), run("b", 1, 3), run("half", 3, 2)
	a2.Summary.Network, half.Summary = network, nil
	page := func(runs ...Run) Report {
		report, err := Runs(t.Context(), Options{Games: 96}, runs...)
		if err != nil {
			t.Fatal(err)
		}
		return report
	}
	got := page(a, a2, half, b)
	if !bytes.Equal(got.HTML, page(half, b, a2, a).HTML) || !strings.HasPrefix(got.Finding, strings.TrimSuffix(page(a, a2, b).Finding, ".")) {
		t.Errorf("the order, or the unfinished run, changed %q", got.Finding)
	}
	if !strings.Contains(got.Finding, "between hidden=2 and b") || !strings.Contains(got.Finding, "unfinished: half") {
		t.Errorf("one weak seed and one strong one gave %q", got.Finding)
	}
	if got := page(a, half); strings.Contains(got.Finding, "luck") || !bytes.Contains(got.HTML, []byte("0.123")) {
		t.Errorf("got %q", got.Finding)
	}
}

func TestALeadIsHalfTheDifferenceOfTwoScores(t *testing.T) {
	game := mustMake(t, "ruler", env.Options{"players": 3})
	a, b := agents.Greedy(), agents.Agent(timid)
	want, options := 0.0, eval.Options{Games: 30, Seed: env.Stream(0, "deals0")}
	for sign, pair := range map[float64][2]agents.Agent{0.5: {a, b}, -0.5: {b, a}} {
		result, err := eval.Run(t.Context(), game, pair[0], pair[1], options)
		if want += sign * result.Score.Mean; err != nil {
			t.Fatal(err)
		}
	}
	s := schedule{matchGames: 60}
	got, err := s.match(t.Context(), rival{game: game, agents: []agents.Agent{a}}, rival{agents: []agents.Agent{b}}, "deals")
	if err != nil || math.Abs(got.lead.Mean-want) > 1e-12 || want == 0 {
		t.Errorf("got %v, %v, want %v", got.lead, err, want)
	}
}

func TestSeedsAreAveragedByDecisionsAndByCPUTime(t *testing.T) {
	var runs []Run
	for seed, end := range []float64{0.1, 0.2, 0.3} {
		cpu := float64(2 + 2*seed)
		runs = append(runs, Run{Name: "=run", Config: train.Config{Seed: uint64(seed), Algo: "a"}, Metrics: []train.Metrics{
			{CPUSeconds: cpu / 1e6, Score: &eval.Interval{}},
			{Decisions: 100, Progress: 1, CPUSeconds: cpu, Score: &eval.Interval{Mean: end, Low: end, High: end}}, // a sweep's points have no Update
		}})
	}
	alone := runs[0]
	alone.Config.Algo = "b"
	all, err := groupSeeds(append(runs, alone))
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(bytes.NewReader(all.csv())).ReadAll()
	if err != nil || len(rows) != 9 {
		t.Fatalf("got %q, %v", rows, err)
	}
	for row, want := range map[int]struct {
		start      string
		mean, high float64
	}{
		2: {"algo=a 3 decisions 100", 0.2, 0.44841}, // 4.3027 × 0.1 / √3 above
		4: {"'=run 1 decisions 100", 0.1, 0.1},
		5: {"algo=a 3 cpu_seconds 0", 0, 0},
		6: {"algo=a 3 cpu_seconds 2", 0.1, 0.1}, // the three rise alike in time
	} {
		got := rows[row]
		mean, _ := strconv.ParseFloat(got[6], 64)
		high, _ := strconv.ParseFloat(got[8], 64)
		if got[0]+" "+strings.Join(got[3:6], " ") != want.start || math.Abs(mean-want.mean)+math.Abs(high-want.high) > 1e-4 {
			t.Errorf("row %d is %q, want %v", row, got, want)
		}
	}
}

func TestARunOpensWithItsFinding(t *testing.T) {
	scored := func(low, high float64) map[string]eval.Result {
		return map[string]eval.Result{"random": {Games: 1}, "heuristic": {Games: 1, Score: eval.Interval{Mean: (low + high) / 2, Low: low, High: high}}}
	}
	for want, summary := range map[string]*train.Summary{
		"beats heuristic: among copies of it, it scores +0.200 (+0.100 to +0.300)": {Eval: scored(0.1, 0.3)},
		"cannot be told apart from heuristic":                                      {Eval: scored(-0.1, 0.3)},
		"It loses to the model that it started from":                               {Eval: scored(0, 0), Gain: &eval.Interval{High: -0.1}},
		"beats heuristic at 1 of its 2 tables":                                     {Eval: scored(0, 0), Mix: []train.TableResults{{Eval: scored(0, 0)}, {Eval: scored(0.1, 0.3)}}},
		"has not been scored":                                                      nil,
	} {
		if got := (Run{Summary: summary}).finding(); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestATournamentOpensWithItsFinding(t *testing.T) {
	for low, want := range map[float64]string{5: "a is ahead by 20 Elo points (5 to 35), and b is second.", -5: "First place is too close to call between a and b."} {
		if got := topOfTheField(&tournament.Result{Ratings: []tournament.Rating{{Agent: "a", Lead: &eval.Interval{Mean: 20, Low: low, High: 35}}, {Agent: "b"}}}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestATieForFirstPlaceNamesEveryoneInIt(t *testing.T) {
	near, far := &eval.Interval{Low: -5}, &eval.Interval{Low: 5}
	for _, third := range []tournament.Rating{{Agent: "c", High: 10, Lead: far}, {Agent: "c", High: 10, Lead: near}} {
		ratings := []tournament.Rating{{Agent: "a", Lead: near}, {Agent: "b", High: 20, Lead: near}, third, {Agent: "d", High: -1}}
		if got := topOfTheField(&tournament.Result{Ratings: ratings}); !strings.HasSuffix(got, "between a, b and c.") {
			t.Errorf("got %q", got)
		}
	}
}

func TestASweepsVerdictPairsTheSeedsOnFreshDeals(t *testing.T) {
	for want, second := range map[string][]float64{
		"a is ahead by +0.100 (+0.100 to +0.100) a round against b": {0.1, 0.5},
		"too close to call between a and b":                         {0.3, 0.3},
		"b is ahead of a by +0.100":                                 {0.3, 0.7},
	} {
		r := &sweep.Result{Plan: &sweep.Plan{Seeds: []uint64{1, 2}}}
		for _, mean := range append([]float64{0.2, 0.6}, second...) {
			r.Trials = append(r.Trials, sweep.Trial{Fresh: &eval.Interval{Mean: mean, Low: mean, High: mean}})
		}
		ranking := []sweep.Standing{{Name: "a", Fresh: new(eval.Interval), Trials: []int{0, 1}}, {Name: "b", Fresh: new(eval.Interval), Trials: []int{2, 3}}}
		if got := SweepFinding(r, sweep.Group{Best: new(sweep.Best), Ranking: ranking}); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestASweepOfFormat1HasAReport(t *testing.T) {
	result, err := sweep.Load("../sweep/testdata/format1")
	if err != nil {
		t.Fatal(err)
	}
	if got := Sweep(result).Finding; !strings.Contains(got, "with one seed it is too close to call") || !strings.Contains(got, "more seeds than 1") {
		t.Errorf("got %q", got)
	}
	if html := string(Sweep(result).HTML); !strings.Contains(html, ". learning-rate=0, seed 1") || strings.Contains(html, "Each agent") {
		t.Error("the final does not call its models by their settings")
	}
}
