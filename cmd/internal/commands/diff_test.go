package commands_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/train/eval"
)

func TestDiffShowsPositionsThatBothAgentsCanBeAskedAbout(t *testing.T) {
	args := strings.Fields("diff greedy heuristic --games 20 --candidates 30 --positions 3 --playouts 200")
	var result struct {
		Total       struct{ Cost eval.Interval }
		Score       eval.Interval
		BySituation []struct {
			Situation, A string
			Request      json.RawMessage
		} `json:"by_situation"`
		Positions []struct {
			A, B    string
			Cost    struct{ Mean, Low, High float64 }
			Request json.RawMessage
		}
	}
	if runJSON(t, &result, args...); len(result.Positions) != 3 || result.Positions[0].Cost.Low <= 0 {
		t.Fatalf("got %+v", result)
	}
	for _, p := range result.Positions {
		a, b := piped(t, string(p.Request), "bot", "--agent", "greedy"), piped(t, string(p.Request), "bot", "--agent", "heuristic")
		if a.out != p.A+"\n" || b.out != p.B+"\n" || p.A == p.B {
			t.Errorf("diff says %s and %s, and the agents say %+v and %+v", p.A, p.B, a, b)
		}
	}
	if math.Abs(result.Total.Cost.Mean+result.Score.Mean) > 1e-9 || len(result.BySituation) == 0 {
		t.Errorf("got %+v", result)
	}
	for _, s := range result.BySituation {
		if a := piped(t, string(s.Request), "bot", "--agent", "greedy"); a.out != s.A+"\n" || !strings.Contains(s.Situation, " where B ") {
			t.Errorf("%s: diff says %s, and greedy %+v", s.Situation, s.A, a)
		}
	}
	one, many := mustRun(t, append(args, "--workers", "1")...), mustRun(t, append(args, "--workers", "3")...)
	if one != many || !strings.Contains(one, "3. A chose") {
		t.Errorf("with 1 worker:\n%s\nwith 3:\n%s", one, many)
	}
}

func TestDiffOfAgentsThatAgree(t *testing.T) {
	if out := mustRun(t, "diff", "greedy", "greedy", "--games", "4"); !strings.Contains(out, "They never disagree") {
		t.Errorf("got %s", out)
	}
	if out := mustRun(t, "diff", "greedy", "greedy", "--game", "ladder", "--games", "1", "--json"); !strings.Contains(out, `"positions":[]`) {
		t.Errorf("got %s", out)
	}
}

func TestDiffRefusesWrongUsage(t *testing.T) {
	for _, args := range []string{"", "--games 0 random", "--playouts 1M random", "--positions 0 random", "--candidates 0 random", "--judge nobody random"} {
		if r := rlcard(t, strings.Fields("diff greedy "+args)...); r.code != 2 {
			t.Errorf("%q: got %+v", args, r)
		}
	}
}
