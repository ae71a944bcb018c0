package commands_test

import (
	"strings"
	"testing"

	"github.com/rlcard/rlcard/train/eval"
)

func TestTuneEndsWithANameToPaste(t *testing.T) {
	t.Parallel()
	args := []string{"tune", "heuristic:size=0", "--param", "SIZE = 0:4:int", "--rounds", "1", "--games", "1k", "--eval-games", "600", "--out", t.TempDir()}
	var r struct {
		Agent      string
		Parameters map[string]float64
		Result     struct{ Difference eval.Interval }
	}
	if runJSON(t, &r, args...); r.Parameters["size"] < 1 || r.Result.Difference.Low <= 0 {
		t.Errorf("got %+v", r)
	}
	if out := mustRun(t, args...); !strings.HasSuffix(out, "The gain is significant. The winner is:\n  "+r.Agent+"\n") {
		t.Errorf("got %s", out)
	}
}

func TestTuneClaimsAGainOnlyOverAGivenStart(t *testing.T) {
	t.Parallel()
	args := []string{"tune", "heuristic:size={s}", "--param", "s=0.001:4:log", "--rounds", "1", "--games", "1k", "--eval-games", "600"}
	if out := mustRun(t, append(args, "--out", t.TempDir())...); !strings.Contains(out, "--start s=VALUE") || strings.Contains(out, "significant") {
		t.Errorf("got %s", out)
	}
	var r struct{ Start string }
	if runJSON(t, &r, append(args, "--start", "S = 1.5", "--out", t.TempDir())...); r.Start != "heuristic:size=1.5" {
		t.Errorf("got %+v", r)
	}
	for flag, want := range map[string]string{"--start=s": "NAME=VALUE", "--start=t=1": "not among", "--param=t=1": "low end first", "--param=t=0:1:lg": ":log"} {
		if r := rlcard(t, append(args, flag, "--out", t.TempDir())...); r.code != 2 || !strings.Contains(r.err, want) {
			t.Errorf("%s: got %+v", flag, r)
		}
	}
}

func TestTuneSaysWhenItGainedNothing(t *testing.T) {
	t.Parallel()
	out := mustRun(t, "tune", "heuristic", "--param", "block=1.99:2.01", "--rounds", "1", "--games", "300", "--out", t.TempDir())
	if !strings.Contains(out, "The gain is not significant") {
		t.Errorf("got %s", out)
	}
	if r := rlcard(t, "tune", "heuristic", "--param", "block=2:1"); r.code != 2 || !strings.Contains(r.err, "low end first") {
		t.Errorf("got %+v", r)
	}
}
