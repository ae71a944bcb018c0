package commands_test

import (
	"context"
	"encoding/csv"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/cmd/internal/commands"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train"
)

type standings struct {
	Folder  string
	Games   int
	Ratings []struct {
		Agent             string
		Rating, Low, High float64
	}
}

func TestTournamentInEveryFormat(t *testing.T) {
	t.Chdir(t.TempDir())
	var s standings
	runJSON(t, &s, "tournament", "random", "greedy", "--games", "39")
	if best := s.Ratings[0]; s.Games != 160 || best.Agent != "greedy" || !(0 < best.Low && best.Low < best.Rating && best.Rating < best.High) {
		t.Errorf("got %+v", s)
	}
	for format, file := range map[string]string{"CSV": "result.csv", "markdown": "result.md"} {
		saved, err := os.ReadFile(filepath.Join(s.Folder, file))
		if out := mustRun(t, "tournament", "--resume", s.Folder, "--format", format); err != nil || out != string(saved) || !strings.Contains(out, "greedy") {
			t.Errorf("%s: printed %q, saved %q, %v", format, out, saved, err)
		}
	}
	out := mustRun(t, "tournament", "random", "greedy", "--games", "40", "--out", s.Folder)
	for _, want := range []string{"1   greedy", "among copies", "clearly ahead", "No cycles", s.Folder} {
		if !strings.Contains(out, want) {
			t.Errorf("no %q in\n%s", want, out)
		}
	}
	if r := rlcard(t, "tournament", "random", "greedy", "--seed", "2", "--out", s.Folder); r.code != 1 || !strings.Contains(r.err, "another folder") {
		t.Errorf("other settings in the same folder gave %+v", r)
	}
	if runJSON(t, &s, "tournament", "--resume", s.Folder, "heuristic", "--games", "80", "--drop", "random"); s.Games != 320 || s.Ratings[0].Agent != "heuristic" {
		t.Errorf("got %+v", s)
	}
}

func TestTournamentMistakesLeaveNoFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	for line, want := range map[string]string{
		"greedy":                            "two or more",
		"greedy gredy":                      "did you mean",
		"greedy random --games 0":           "at least 1",
		"greedy random --games 1e15":        "sets of deals",
		"greedy random --format xml":        "--format must",
		"greedy random --format csv --json": "drop one",
		"greedy random --snapshots":         "folder of a run",
		"greedy random --drop greedy":       "has begun",
		"a=greedy a=random":                 "two agents have the label",
		"greedy a=random --name b --name c": "left over",
		"greedy random --replay greedy":     "has begun",
		"--resume x --seed 2":               "folder alone",
		strings.Repeat("greedy ", 129):      "2 to 128 agents",
	} {
		if r := rlcard(t, strings.Fields("tournament "+line)...); r.code != 2 || !strings.Contains(r.err, want) {
			t.Errorf("%.40s: got %+v, want %q", line, r, want)
		}
	}
	if r := rlcard(t, "tournament", "--resume", "x"); r.code != 1 || !strings.Contains(r.err, "no tournament in x") {
		t.Errorf("got %+v", r)
	}
	if left, err := os.ReadDir("."); err != nil || len(left) > 0 {
		t.Errorf("left %v, %v", left, err)
	}
}

func TestTournamentOfSnapshots(t *testing.T) {
	t.Chdir(t.TempDir())
	mustRun(t, "train", "--players", "3", "--ranks", "3", "--hidden", "8", "--steps", "20k", "--eval-games", "0", "--out", "=run")
	rows, err := csv.NewReader(strings.NewReader(mustRun(t, "tournament", "=run", "--snapshots", "--games", "6", "--out", "cup", "--format", "csv"))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	snapshots := train.Snapshots("=run")
	for _, name := range append(slices.Clone(snapshots[:len(snapshots)-1]), "=run") { // the last may be the run's own model
		if len(snapshots) < 2 || !slices.ContainsFunc(rows, func(row []string) bool { return row[1] == "'"+name }) {
			t.Errorf("%s is not in %q", name, rows)
		}
	}

	if out := mustRun(t, "tournament", "=run?Sample", "--snapshots", "--games", "1"); !strings.Contains(out, snapshots[0]+"?Sample") {
		t.Errorf("the snapshots do not sample: %s", out)
	}

	mustRun(t, "tournament", "search:model==run,playouts=32", "greedy", "--rounds", "1", "--games", "1", "--out", "search-cup")
	if err := os.Rename(snapshots[0], filepath.Join("=run", "model.safetensors")); err != nil {
		t.Fatal(err)
	}
	for _, cup := range []string{"cup", "search-cup"} {
		if err := os.Remove(filepath.Join(cup, "shards", "000.json")); err != nil {
			t.Fatal(err)
		}
		if r := rlcard(t, "tournament", "--resume", cup); r.code != 1 || !strings.Contains(r.err, "moved or changed") {
			t.Errorf("resuming %s with other models gave %+v", cup, r)
		}
	}
}

// interrupter is greedy, and calls interrupt at its 20,000th move.
var interrupter struct {
	moves     atomic.Int64
	interrupt func()
}

func init() {
	agents.Register("interrupter", func(string, env.Game, agents.Options) (agents.Agent, error) {
		return agents.Func(func(view env.View, _ *env.Rand) env.Action {
			if interrupter.moves.Add(1) == 20_000 {
				interrupter.interrupt()
			}
			return view.Greedy()
		}), nil
	})
}

func TestTournamentSurvivesCtrlC(t *testing.T) {
	t.Parallel()
	dir, args := t.TempDir(), []string{"tournament", "random", "interrupter", "--games", "200", "--workers", "1", "--out"}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	interrupter.moves.Store(0)
	interrupter.interrupt = cancel
	var stderr strings.Builder
	if code := commands.Run(ctx, append(args, dir), nil, io.Discard, &stderr); code != 130 || !strings.Contains(stderr.String(), "tournament --resume") {
		t.Fatalf("exit %d: %s", code, stderr.String())
	}
	if saved, _ := os.ReadDir(filepath.Join(dir, "shards")); len(saved) == 0 || len(saved) >= 50 {
		t.Errorf("%d of the 50 shards were saved", len(saved))
	}
	got := mustRun(t, "tournament", "--resume", dir, "--format", "csv")
	if want := mustRun(t, append(args, t.TempDir(), "--format", "csv")...); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
