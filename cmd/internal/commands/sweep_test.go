package commands_test

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/train/sweep"
)

const tinySweep = "steps = 1000\nrollout = 250\ntables = 4\nranks = 5\nrounds = 1\ngames = 40\nseeds = [1, 2]\n"

func sweepFile(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "search.toml")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestASweepPrintsItsTrialsAndTheSameCommandResumesIt(t *testing.T) {
	t.Chdir(t.TempDir())
	path := sweepFile(t, tinySweep+"[grid]\nhidden = [\"4,4\", \"8\"]\n")
	var first, again struct {
		Report string
		Trials []struct {
			Settings map[string]any
			Seed     int
			Run      string
			Score    struct{ Mean, Low, High float64 }
			Seconds  float64
		}
		Best struct{ Run string }
	}
	runJSON(t, &first, "sweep", path, "--against", "random")
	if len(first.Trials) != 4 || first.Trials[1].Settings["hidden"] != "4,4" || first.Trials[1].Seed != 2 || first.Trials[1].Score.Low >= first.Trials[1].Score.High {
		t.Fatalf("got %+v", first)
	}
	mustRun(t, "eval", "--agent", first.Best.Run, "--games", "4")
	if runJSON(t, &again, "sweep", path, "--against", "random"); !reflect.DeepEqual(first, again) {
		t.Errorf("the sweep was run anew: %+v", again)
	}
	page, err := os.ReadFile(first.Report)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{mustRun(t, "sweep", path, "--against", "random"), string(page)} {
		for _, want := range []string{"against random", "hidden=4,4", "fresh deals", "across seeds", "ating"} {
			if !strings.Contains(text, want) {
				t.Errorf("no %q in %.2000s", want, text)
			}
		}
	}
}

func TestReportRebuildsTheReportOfASweep(t *testing.T) {
	t.Chdir(t.TempDir())
	mustRun(t, "sweep", sweepFile(t, tinySweep+"[grid]\nhidden = [4, 8]\n"), "--out", "widths")
	mustRun(t, "report", "widths", "--out", "again.html")
	if reportText(t, "again.html") != reportText(t, "widths/report.html") {
		t.Error("the page differs from the sweep's own")
	}
	refused := func(want string, args ...string) {
		t.Helper()
		if r := rlcard(t, append([]string{"report", "widths"}, args...)...); r.code == 0 || !strings.Contains(r.err, want) {
			t.Errorf("got %+v, want %q", r, want)
		}
	}
	mustRun(t, "report", "widths", "--out", "again.csv")
	reportText(t, "again.csv", reportText(t, "widths/curves.csv", "hidden=4,", ",greedy,2,decisions,1000,", ",2,cpu_seconds,"))
	refused("widths is a sweep", "widths")
	refused("widths is at ruler", "--game", "ladder")
	if err := os.WriteFile("widths/result.json", []byte(`{"format":1}`), 0o644); err != nil {
		t.Fatal(err)
	}
	refused("not the result of this sweep")
	if err := os.Remove("widths/result.json"); err != nil {
		t.Fatal(err)
	}
	refused("is not finished")
}

func TestABadSweepStartsNothing(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out")
	for want, args := range map[string][]string{
		"search.toml: line 9: hiden is no": {sweepFile(t, tinySweep+"[grid]\nhiden = [4]")},
		"cannot be scored against":         {sweepFile(t, tinySweep), "--against", "nobody"},
		"ruler: players must be":           {sweepFile(t, tinySweep), "--players", "99"},
		"takes HOST:PORT":                  {sweepFile(t, tinySweep), "--temporal", "7233"},
		"--queue needs --temporal":         {sweepFile(t, tinySweep), "--queue", "mine"},
	} {
		r := rlcard(t, append([]string{"sweep", "--out", out}, args...)...)
		if _, err := os.Stat(out); r.code != 2 || !strings.Contains(r.err, want) || err == nil {
			t.Errorf("%v: got %+v", args, r)
		}
	}
}

func TestASweepReportsItsFailedTrials(t *testing.T) {
	r := rlcard(t, "sweep", sweepFile(t, tinySweep+"hidden = 4\n[grid]\nlearning-rate = [1e38, 0.01]"), "--out", t.TempDir())
	if r.code != 0 || !strings.Contains(r.err, "2 of 4 trials failed") || !strings.Contains(r.err, "diverged") ||
		!strings.Contains(r.out, sweep.Failed) || !strings.Contains(r.out, "Best: learning-rate=0.01") {
		t.Errorf("with some failed: got %+v", r)
	}
	if r = rlcard(t, "sweep", sweepFile(t, tinySweep+"hidden = 4\nlearning-rate = 1e38"), "--out", t.TempDir()); r.code != 1 || !strings.Contains(r.err, "no winner") {
		t.Errorf("with all failed: got %+v", r)
	}
}

func TestAnUnreachableTemporalIsAClearError(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	go func() { // the port stays this test's own, and hangs up on every caller
		for c, err := listener.Accept(); err == nil; c, err = listener.Accept() {
			_ = c.Close()
		}
	}()
	address := listener.Addr().String()
	for _, args := range [][]string{{"worker"}, {"sweep", sweepFile(t, tinySweep), "--out", t.TempDir()}, {"tournament", "random", "greedy", "--out", t.TempDir()}} {
		if r := rlcard(t, append(args, "--temporal", address)...); r.code != 1 || !strings.Contains(r.err, "cannot reach Temporal at "+address) {
			t.Errorf("%s: got %+v", args[0], r)
		}
	}
}

func TestASweepWhoseReportCannotBeWrittenStillPrintsItsResult(t *testing.T) {
	dir := t.TempDir()
	args := []string{"sweep", sweepFile(t, tinySweep+"hidden = \"4\"\n"), "--out", dir}
	if r := rlcard(t, args...); r.code != 0 {
		t.Fatalf("got %+v", r)
	}
	page := filepath.Join(dir, "report.html")
	if err := errors.Join(os.Remove(page), os.Mkdir(page, 0o777)); err != nil {
		t.Fatal(err)
	}
	r := rlcard(t, args...)
	if r.code != 0 || !strings.Contains(r.err, "no new report") || !strings.Contains(r.out, "Best:") || strings.Contains(r.out, "Report:") {
		t.Errorf("got %+v", r)
	}
}
