package commands_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/train/eval"
)

func TestEvalPrintsItsBreakdown(t *testing.T) {
	var r eval.Result
	runJSON(t, &r, "eval", "--agent", "greedy", "--against", "random", "--games", "1999")
	if r.Games != 2000 || r.Score.Low > 0.804 || r.Score.High < 0.804 || len(r.Seats) != 4 || r.Titles[0].Share != r.WinRate {
		t.Errorf("got %+v, %+v", r, r.Breakdown)
	}
	ruler, ladder := mustRun(t, "eval", "--agent", "greedy", "--games", "8"), mustRun(t, "eval", "--agent", "greedy", "--games", "8", "--game", "ladder")
	if !strings.Contains(ruler, "Vice Peasant") || !strings.Contains(ladder, "seat") || strings.Contains(ladder, "title") {
		t.Errorf("got\n%s\n%s", ruler, ladder)
	}
}

func TestEvalGivesAVerdict(t *testing.T) {
	for line, want := range map[string]string{
		"--agent greedy --against random":                 "better",
		"--agent greedy --against greedy":                 "not better",
		"--agent greedy --against random --games 400":     "undecided",
		"--agent greedy --against random --versus greedy": "not better",
		"--agent greedy --against greedy --versus random": "better",
	} {
		args := strings.Fields("eval --sprt 0,0.02 " + line)
		if out := mustRun(t, append(args, "--json")...); !strings.Contains(out, `"verdict":"`+want+`"`) {
			t.Errorf("%s: got %s, want %q", line, out, want)
		}
		if out := mustRun(t, args...); !strings.Contains(out, "Verdict: "+want) {
			t.Errorf("%s: got\n%s\nwant %q", line, out, want)
		}
	}
}

func TestEvalReachesAPrecisionOrSaysNot(t *testing.T) {
	var r eval.Result
	runJSON(t, &r, "eval", "--agent", "greedy", "--against", "random", "--precision", "0.0055")
	if r.Games <= 10_000 || r.Score.Margin() > 0.0055 {
		t.Errorf("got %+v", r)
	}
	if r := rlcard(t, "eval", "--agent", "random", "--precision", "0.001", "--games", "100"); r.code != 0 || !strings.Contains(r.err, "raise --games") {
		t.Errorf("got %+v", r)
	}
}

func TestEvalRecordsBothSidesOfVersus(t *testing.T) {
	path := filepath.Join(t.TempDir(), "games.jsonl")
	var r eval.Result
	runJSON(t, &r, "eval", "--agent", "greedy", "--against", "random", "--versus", "Greedy", "--games", "8", "--record", path)
	data, err := os.ReadFile(path)
	if err != nil || r.Games != 8 || r.Difference.Mean != 0 || strings.Count(string(data), `"greedy"`) != 8 || strings.Count(string(data), `"Greedy"`) != 8 {
		t.Errorf("got %+v, %v", r, err)
	}
	mustRun(t, "replay", path, "--check")
}

func TestEvalRefusesBadStoppingRules(t *testing.T) {
	for _, flag := range []string{
		"--precision=0", "--precision=-1", "--precision=NaN", "--precision=5", "--precision=x",
		"--sprt=", "--sprt=0.02", "--sprt=0.02,0", "--sprt=0,0", "--sprt=0,5", "--sprt=0,NaN", "--sprt=0,0.1,0.2", "--sprt=a,b", "--versus=",
	} {
		if r := rlcard(t, "eval", "--agent", "greedy", flag); r.code != 2 || r.out != "" {
			t.Errorf("%s: got %+v", flag, r)
		}
	}
}
