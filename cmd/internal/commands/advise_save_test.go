package commands_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestATypedPositionCanBeSavedAsATest(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "tests.jsonl")
	for _, typed := range []string{
		"--cards 9,9 --top 7 --name last-pair",
		"--cards 3,3,9,K --top 7 --title peasant --avoid 9X1",
		"--cards 2,3,3,4,5,5 --ranks 4 --title ruler --expect give:2,give:4",
		"--cards 2,5,8,8,J --top 4 --game ladder --phase drawn --expect play:5",
	} {
		mustRun(t, append(strings.Fields("advise --deals 50 "+typed), "--save", path)...)
	}
	var result struct {
		Passed   int
		Failures []struct{ Line int }
	}
	if runJSON(t, &result, "eval", "--agent", "greedy", "--positions", path); result.Passed != 2 || result.Failures[0].Line != 1 || result.Failures[1].Line != 2 {
		t.Errorf("greedy splits its last pair and plays the 9, but got %+v", result)
	}
}

func TestSavingRefusesWhatWouldSpoilAFile(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "notes.txt")
	if err := os.WriteFile(path, []byte("notes"), 0o666); err != nil {
		t.Fatal(err)
	}
	for want, flags := range map[string][]string{
		"not a file of tests":   {"--save", path},
		"not among the legal":   {"--save", path, "--expect", "Ax1"},
		"no action can pass":    {"--save", path, "--expect", "pass", "--avoid", "pass"},
		"as in --save tests.js": {"--expect", "pass"},
	} {
		r := rlcard(t, append(strings.Fields("advise --deals 5 --cards 9,K --top 7"), flags...)...)
		if data, _ := os.ReadFile(path); r.code == 0 || !strings.Contains(r.err, want) || string(data) != "notes" {
			t.Errorf("%v: got %+v", flags, r)
		}
	}
}

func TestABotCanBeAskedAboutATypedPosition(t *testing.T) {
	t.Parallel()
	bot := execAgent(binary(t), "bot", "--agent", "greedy")
	for typed, want := range map[string]string{
		"--cards 3,3,9,K --top 7 --title vice-ruler":              "9x1",
		"--cards 3,3,9,K --top 7 --variant revolution --reversed": "3x1",
		"--cards 2,5,8,8,J --top 4 --game ladder --phase drawn":   "play:5",
	} {
		var a adviceJSON
		if runJSON(t, &a, append(strings.Fields("advise --deals 5 --move-timeout 5m "+typed), "--agent", bot)...); a.Best != want {
			t.Errorf("%s: got %+v", typed, a)
		}
	}
}
