package commands_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestPlayRunsWholeGamesThroughPipesAndRecordsThem(t *testing.T) {
	records := filepath.Join(t.TempDir(), "games.jsonl")
	unended := strings.TrimSpace(mustRun(t, "simulate", "--games", "1", "--record", "-"))
	if err := os.WriteFile(records, []byte(unended), 0o666); err != nil {
		t.Fatal(err)
	}
	for want, table := range map[string][]string{
		"Vice Peasant": {"--ranks", "4", "--rounds", "2"},
		"heaven":       {"--game", "ladder", "--hand", "3", "--variant", "jacob,speed", "--player", "2"},
	} {
		command := exec.Command(binary(t), append([]string{"play", "--against", "greedy", "--adviser", "greedy", "--record", records}, table...)...)
		command.Stdin = strings.NewReader("\ufeffHint\r\n\r\n" + strings.Repeat("best\r\n", 200))
		out, err := command.Output()
		for _, want := range []string{want, "probability", "Your hand: ", "winner"} {
			if err != nil || !strings.Contains(string(out), want) || strings.Contains(string(out), "\x1b") {
				t.Fatalf("%v: %v; want plain text with %q:\n%s", table, err, want, out)
			}
		}
	}
	if out := mustRun(t, "replay", "--check", records); !strings.Contains(out, "3 games") {
		t.Error(out)
	}
}

func TestPlayRefusesABadMoveAndUndoesAGoodOne(t *testing.T) {
	r := piped(t, "pass\nundo\rbest\nundo", "play", "--against", "greedy", "--adviser", "greedy")
	_, first, _ := strings.Cut(r.out, "──")
	first, _, _ = strings.Cut(first, "You cannot play “pass” now")
	if r.code != 0 || !strings.Contains(r.out, "no choice") || !strings.HasSuffix(r.out, first+"The game was left unfinished.\n") {
		t.Errorf("exit %d, %s; want the first table again at the end of\n%s", r.code, r.err, r.out)
	}
}

func TestPlayTakesItsDealsFromRecords(t *testing.T) {
	t.Parallel()
	dealt, played := filepath.Join(t.TempDir(), "dealt.jsonl"), filepath.Join(t.TempDir(), "played.jsonl")
	mustRun(t, "simulate", "--players", "3", "--ranks", "3", "--rounds", "2", "--games", "3", "--seed", "9", "--record", dealt)
	r := piped(t, "finish\nfinish\n", "play", "--against", "greedy", "--adviser", "greedy", "--deals", dealt, "--deal", "1", "--record", played)
	if r.code != 0 || !strings.Contains(r.out, "Total") || !strings.HasSuffix(r.out, "the last deal of the file.\n") {
		t.Fatalf("exit %d, %s:\n%s", r.code, r.err, r.out)
	}
	deals := func(path string) []string {
		text, _ := os.ReadFile(path)
		return regexp.MustCompile(`"deals":.*?]]`).FindAllString(string(text), -1)
	}
	if !slices.Equal(deals(played), deals(dealt)[1:]) {
		t.Errorf("played %v, of %v", deals(played), deals(dealt))
	}
	mustRun(t, "replay", "--check", played)
	if r := rlcard(t, "play", "--deals", dealt, "--deal", "3"); r.code != 2 || !strings.Contains(r.err, "deals 0 to 2") {
		t.Errorf("exit %d, %s", r.code, r.err)
	}
}

func TestAGameThatCannotBeSavedWholeLeavesTheRecordsAsTheyWere(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs ulimit")
	}
	t.Parallel()
	records := filepath.Join(t.TempDir(), "games.jsonl")
	mustRun(t, "simulate", "--players", "2", "--ranks", "2", "--rounds", "1", "--games", "1", "--record", records)
	before, _ := os.ReadFile(records)
	command := exec.Command("sh", "-c", `ulimit -f 4 && exec "$@"`, "sh", binary(t), "play", "--against", "greedy", "--adviser", "greedy", "--record", records)
	command.Stdin = strings.NewReader("finish\n")
	out, err := command.CombinedOutput()
	if after, _ := os.ReadFile(records); err == nil || !strings.Contains(string(out), "this game was not saved") || !slices.Equal(before, after) {
		t.Errorf("%v; the file went from %d bytes to %d", err, len(before), len(after))
	}
}

func TestPlayNamesWhatIsWrongWithItsFlags(t *testing.T) {
	for args, want := range map[string]string{
		"--player 4":                        "from 0 to 3",
		"--against random --against greedy": "2 opponents for a table of 4",
		"--against gredy":                   `did you mean "greedy"`,
		"--deals -":                         "needs a file",
		"--json":                            "--record FILE",
	} {
		if r := rlcard(t, strings.Fields("play "+args)...); r.code != 2 || !strings.Contains(r.err, want) {
			t.Errorf("%s: exit %d, %s", args, r.code, r.err)
		}
	}
}
