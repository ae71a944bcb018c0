package commands_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/record"
	"github.com/rlcard/rlcard/train/eval"
)

func saveText(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file.jsonl")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestVerdictsAreWordedByTheHypothesisAccepted(t *testing.T) {
	t.Parallel()
	for bounds, want := range map[string]string{
		"-0.02,0":    "not worse. The test accepts H1 over H0: the score is above -0.02.",
		"-0.2,-0.1":  "above. The test accepts H1",
		"0.1,0.2":    "below. The test accepts H0 over H1: the score is below 0.2.",
		"-0.01,0.03": "not better. The test accepts H0",
	} {
		if out := mustRun(t, "eval", "--agent", "greedy", "--ranks", "3", "--sprt="+bounds); !strings.Contains(out, "Verdict: "+want) {
			t.Errorf("%s: got\n%s", bounds, out)
		}
	}
	if out := mustRun(t, "eval", "--agent", "random", "--ranks", "5", "--sprt=-0.02,0", "--json"); !strings.Contains(out, `"verdict":"worse"`) || !strings.Contains(out, `"accepted":"H0"`) {
		t.Errorf("got %s", out)
	}
}

func TestRequireJudgesTheLowEnd(t *testing.T) {
	t.Parallel()
	args := strings.Fields("eval --agent greedy --against random --games 100 --seed 5")
	var r struct {
		Score                   struct{ Mean, Low float64 }
		Agent, Against, Version string
		Seed                    int
		Table                   env.Table
	}
	if runJSON(t, &r, args...); r.Agent != "greedy" || r.Against != "random" || r.Seed != 5 || r.Version == "" || r.Table.Options.Int("players") != 4 {
		t.Errorf("got %+v", r)
	}
	for more, code := range map[string]int{
		fmt.Sprint(r.Score.Low): 0, fmt.Sprint(r.Score.Mean): 3, "-0.5": 0, "0.1 --versus greedy": 3, "0.1 --versus random": 0,
	} {
		if got := rlcard(t, append(args, strings.Fields("--require "+more)...)...); got.code != code || !strings.Contains(got.out, "win rate") {
			t.Errorf("--require %s: got %+v", more, got)
		}
	}
}

func TestEvalRefusesFlagsThatDoNotGoTogether(t *testing.T) {
	t.Parallel()
	for _, line := range []string{
		"--require NaN", "--opponent random", "--opponent random --players 2 --against greedy", "--first-set 0", "--deals=", "--positions=",
		"--positions x --games 8", "--positions x --require 90", "--deals x --record x",
	} {
		if r := rlcard(t, strings.Fields("eval --agent greedy "+line)...); r.code != 2 {
			t.Errorf("%s: got %+v", line, r)
		}
	}
}

func TestEvalSeatsEachOpponent(t *testing.T) {
	t.Parallel()
	path := saveText(t, "")
	mustRun(t, "eval", "--agent", "heuristic", "--opponent", "greedy", "--opponent", "random", "--players", "3", "--games", "3", "--record", path)
	if out := mustRun(t, "replay", path); !strings.Contains(out, "from 0: random, heuristic, greedy\n") {
		t.Errorf("got\n%s", out)
	}
}

func TestChosenDealsArePlayed(t *testing.T) {
	t.Parallel()
	dealsOf := func(records string) (deals []string) {
		for line, err := range record.Read(strings.NewReader(records)) {
			if err != nil || line.Replay(nil) != nil {
				t.Fatalf("%v in %s", err, records)
			}
			deals = append(deals, fmt.Sprint(line.Table, line.Deals))
		}
		return deals
	}
	for _, table := range []string{"--players 3 --rounds 2", "--game ladder --players 3 --variant speed"} {
		chosen := mustRun(t, strings.Fields("simulate --games 5 --seed 9 --record - "+table)...)
		path, played := saveText(t, chosen), saveText(t, "")
		if got := dealsOf(mustRun(t, "simulate", "--agents", "greedy", "--deals", path, "--record", "-")); !slices.Equal(got, dealsOf(chosen)) {
			t.Errorf("%s: simulate played %v", table, got)
		}
		var first, again eval.Result
		runJSON(t, &first, "eval", "--agent", "heuristic", "--deals", path, "--record", played)
		records, _ := os.ReadFile(played)
		if got := dealsOf(string(records)); first.Games != 15 || !slices.Equal(slices.Compact(got), dealsOf(chosen)) {
			t.Errorf("%s: eval played %v", table, got)
		}
		if runJSON(t, &again, "eval", "--agent", "heuristic", "--deals", played, "--games", "1k"); again.Games != 15 || again.Score != first.Score {
			t.Errorf("%s: each deal three times gave %+v, and once %+v", table, again, first)
		}
		if r := rlcard(t, "eval", "--agent", "greedy", "--deals", path, "--players", "4"); r.code != 2 {
			t.Errorf("%s: another table gave %+v", table, r)
		}
	}
}

func TestDiffSavesTestsThatTheWorseAgentFails(t *testing.T) {
	t.Parallel()
	path := saveText(t, "")
	mustRun(t, "diff", "greedy", "heuristic", "--games", "20", "--candidates", "30", "--positions", "3", "--playouts", "200", "--save", path)
	if out := mustRun(t, "eval", "--agent", "heuristic", "--positions", path, "--require", "0.6", "--json"); !strings.HasPrefix(out, `{"positions":3,`) {
		t.Errorf("got %s", out)
	}
	if r := rlcard(t, "eval", "--agent", "greedy", "--positions", path, "--require", "0.1"); r.code != 3 || !strings.Contains(r.out, "passes 0 of the 3 positions") {
		t.Errorf("got %+v", r)
	}
}

func TestPositionsComeOutOfRecordsAndAreEditedByHand(t *testing.T) {
	t.Parallel()
	records := saveText(t, mustRun(t, "simulate", "--agents", "greedy", "--games", "3", "--record", "-"))
	var replayed struct {
		Replays []struct{ Moves []record.Move }
	}
	runJSON(t, &replayed, "replay", records)
	request, move := strings.TrimSpace(mustRun(t, "replay", records, "--request", "3:2")), replayed.Replays[2].Moves[1]
	if legal, _ := json.Marshal(move.Legal); !strings.Contains(request, fmt.Sprintf(`"player":%d,"legal":%s`, move.Player, legal)) {
		t.Fatalf("the move is %+v, and the request %s", move, request)
	}
	for flag, code := range map[string]int{"3": 2, "0:1": 2, "1:x": 2, "4:1": 1, "1:9999": 1} {
		if r := rlcard(t, "replay", records, "--request", flag); r.code != code || r.out != "" {
			t.Errorf("--request %s: got %+v", flag, r)
		}
	}

	test := func(fields string) string {
		return "{" + strings.ReplaceAll(fields, "MOVE", move.Action) + "," + request[1:] + "\r\n"
	}
	ladder := mustRun(t, "replay", saveText(t, mustRun(t, "simulate", "--game", "ladder", "--hand", "13", "--games", "1", "--record", "-")), "--request", "1:1")
	ladder = `{"expect":"PLAY:A",` + ladder[1:] // a forced move, at another table
	good := "\ufeff" + test(`"expect":["pass","MOVE"]`) + "\r\n" + test(`"name":"hold back","avoid":"MOVE"`) + ladder
	var r eval.PositionsResult
	runJSON(t, &r, "eval", "--agent", "greedy", "--positions", saveText(t, good))
	if r.Positions != 3 || r.Passed != 2 || !slices.Equal(r.Failures, []eval.FailedPosition{{Line: 3, Index: 1, Name: "hold back", Action: move.Action}}) {
		t.Errorf("got %+v", r)
	}
	one, two := strings.TrimSpace(test(`"expect":"MOVE","note":"mine","avoid":null`)), strings.TrimSpace(test(`"avoid":"MOVE"`))
	for list, line := range map[string]int{"[" + one + "," + two + "]": 1, "[\n  " + one + ",\n\n  " + strings.Replace(two, ",", ",\n", 2) + "\n]\n": 4} {
		path := saveText(t, list)
		mustRun(t, "advise", "--agent", "greedy", "--deals", "2", "--cards", "9,K", "--top", "7", "--expect", "9x1", "--save", path)
		runJSON(t, &r, "eval", "--agent", "greedy", "--positions", path)
		if text, _ := os.ReadFile(path); !json.Valid(text) || r.Positions != 3 || r.Passed != 2 || r.Failures[0].Line != line || r.Failures[0].Index != 1 {
			t.Errorf("got %+v from %s", r, text)
		}
	}
	for line, want := range map[string]string{
		test(`"expected":["pass"],"avoid":"MOVE"`): `did you mean "expect"?`,
		test(`"aviod":[],"expect":"MOVE"`):         `did you mean "avoid"?`,
		test(`"never":["pass"],"expect":"MOVE"`):   "actions go in",
		test(`"note":"no answer"`):                 `needs "expect"`,
		test(`"expect":[],"avoid":"MOVE"`):         "it is empty",
		test(`"avoid":["give:2"]`):                 "not among the legal actions",
		test(`"expect":["pass"],"avoid":["pass"]`): "no action can pass",
		request[:40]: "cut off",
		"[" + strings.TrimSpace(test(`"avoid":"MOVE"`)): "cut off",
		"hello":                          "not JSON",
		`"` + strings.Repeat("x", 3<<20): "longer than the limit",
	} {
		if r := rlcard(t, "eval", "--agent", "greedy", "--positions", saveText(t, good+line)); r.code != 1 || !strings.Contains(r.err, "line 5") || !strings.Contains(r.err, want) {
			t.Errorf("%.60s: got %+v, want %q", line, r, want)
		}
	}
}

func TestTournamentLabels(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	mustRun(t, "tournament", "random", "low=heuristic:lead=1", "heuristic:lead=2", "--name", "dice", "--ranks", "4", "--games", "8", "--out", dir)
	var s standings
	runJSON(t, &s, "tournament", "--resume", dir, "high=heuristic:lead=2", "new=greedy")
	var names []string
	for _, rating := range s.Ratings {
		names = append(names, rating.Agent)
	}
	if slices.Sort(names); !slices.Equal(names, []string{"dice", "high", "low", "new"}) {
		t.Errorf("got %v", names)
	}
	for _, file := range []string{"result.csv", "result.md", "report.html"} {
		if text, _ := os.ReadFile(filepath.Join(dir, file)); !bytes.Contains(text, []byte("high")) || bytes.Contains(text, []byte("heuristic")) {
			t.Errorf("%s has\n%s", file, text)
		}
	}
}
