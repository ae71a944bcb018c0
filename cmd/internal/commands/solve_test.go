package commands_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/train/eval"
)

func TestSolveATable(t *testing.T) {
	var got struct {
		Value, Low, High, Won, Deals float64
		Exact                        bool
	}
	for ranks, want := range map[string][2]float64{"2": {54, 70}, "3": {906, 924}, "4": {11363, 12870}} {
		runJSON(t, &got, "solve", "--players", "2", "--rounds", "1", "--ranks", ranks)
		if !got.Exact || got.Won != want[0] || got.Deals != want[1] || math.Abs(got.Value-(2*want[0]/want[1]-1)) > 1e-9 {
			t.Errorf("%s ranks: %+v", ranks, got)
		}
	}
	runJSON(t, &got, "solve", "--ranks", "4", "--deals", "5k")
	if got.Exact || got.Deals != 5000 || got.Low > 0.765812 || got.High < 0.765812 || got.High-got.Low > 0.04 {
		t.Errorf("sampled: %+v", got)
	}
}

func TestSolveAPosition(t *testing.T) {
	var got struct {
		Value   float64
		Best    string
		Winning []string
	}
	runJSON(t, &got, "solve", "--cards", "2 5", "--other", "3")
	if got.Value != 1 || got.Best != "5x1" || !slices.Equal(got.Winning, []string{"5x1"}) {
		t.Errorf("2 5 against 3: %+v", got)
	}
	runJSON(t, &got, "solve", "--cards", "2 5", "--other", "A", "--top", "4")
	if got.Value != -1 || got.Winning == nil || len(got.Winning) > 0 {
		t.Errorf("2 5 against an ace: %+v", got)
	}
}

func TestGradeTellsPerfectPlayFromGreedy(t *testing.T) {
	type grades struct {
		Positions   int `json:"won_positions"`
		Thrown      int `json:"thrown_away"`
		Kept, Score eval.Interval
	}
	var perfect, greedy grades
	runJSON(t, &perfect, "solve", "--ranks", "6", "--games", "200", "--grade", "solver", "--against", "random")
	if perfect.Positions < 1000 || perfect.Thrown != 0 || perfect.Kept.Low >= 1 || perfect.Score.Low < 0.5 {
		t.Errorf("solver: %+v", perfect)
	}
	// The solver loses no won round, so greedy pays 2 points for each win that it throws away.
	runJSON(t, &greedy, "solve", "--ranks", "6", "--rounds", "1", "--games", "200", "--grade", "greedy")
	if greedy.Thrown == 0 || math.Abs(greedy.Score.Mean+2*float64(greedy.Thrown)/200) > 1e-9 || greedy.Kept.High >= 1 {
		t.Errorf("greedy: %+v", greedy)
	}
}

func TestSolveRefuses(t *testing.T) {
	for want, args := range map[string][]string{
		"only two-player Ruler": {"solve", "--players", "3"},
		"5 cards of rank K":     {"solve", "--cards", "K K", "--other", "K K", "--top", "K"},
		"must hold cards":       {"solve", "--cards", "K", "--other", ""},
		"--top needs --cards":   {"solve", "--top", "K"},
		"drop one":              {"solve", "--cards", "K", "--grade", "greedy"},
	} {
		if r := rlcard(t, args...); r.code != 2 || !strings.Contains(r.err, want) {
			t.Errorf("%q: want %q, got %+v", args, want, r)
		}
	}
}

func TestAnAgentAtATableThatItCannotPlayIsWrongUsage(t *testing.T) {
	for args, want := range map[string]string{
		"eval --agent solver":                                              "or the agent search",
		"play --against solver --game ladder":                              "or the agent search",
		"tournament solver greedy":                                         "or the agent search",
		"exploit solver":                                                   "or the agent search",
		"bot --agent solver --players 3":                                   "or the agent search",
		"eval --agent pretrained:v1 --players 12":                          "rlcard train --game ruler --players 12",
		"advise --agent search:model=pretrained:v1 --players 12 --cards 3": "rlcard train --game ruler --players 12",
	} {
		if r := rlcard(t, strings.Fields(args)...); r.code != 2 || !strings.Contains(r.err, want) {
			t.Errorf("%s: want %q, got %+v", args, want, r)
		}
	}
	if r := piped(t, "", "bot", "--agent", "solver"); r.code != 0 {
		t.Errorf("a bot with no flags takes its table from the requests: %+v", r)
	}
}

func TestSolveUnderHouseRules(t *testing.T) {
	t.Parallel()
	// In each position, the inventor's rules give another answer.
	for args, want := range map[string]string{
		"twos-high --cards 2,3 --other A --top 5":             "2x1",
		"same-size --cards 3,9 --other 44 --top 5":            "9x1",
		"top-clears --cards 3,A --other 44 --top 5":           "Ax1",
		"equal-skips --cards 3,7 --other A --top 7":           "7x1",
		"revolution --cards 3,9 --other K --top 4 --reversed": "3x1",
	} {
		var got struct{ Winning []string }
		runJSON(t, &got, append([]string{"solve", "--variant"}, strings.Fields(args)...)...)
		if strings.Join(got.Winning, " ") != want {
			t.Errorf("%s: the winning moves are %v, want %q", args, got.Winning, want)
		}
	}
}
