package commands_test

import (
	"os"
	"os/exec"
	"path/filepath"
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
	first, _, _ = strings.Cut(first, "illegal action \"pass\": choose from")
	if r.code != 0 || !strings.Contains(r.out, "no choice") || !strings.HasSuffix(r.out, first+"The game was left unfinished.\n") {
		t.Errorf("exit %d, %s; want the first table again at the end of\n%s", r.code, r.err, r.out)
	}
}

func TestPlayNamesWhatIsWrongWithItsFlags(t *testing.T) {
	for args, want := range map[string]string{
		"--player 4":                        "from 0 to 3",
		"--against random --against greedy": "2 opponents for a table of 4",
		"--against gredy":                   `did you mean "greedy"`,
		"--json":                            "--record FILE",
	} {
		if r := rlcard(t, strings.Fields("play "+args)...); r.code != 2 || !strings.Contains(r.err, want) {
			t.Errorf("%s: exit %d, %s", args, r.code, r.err)
		}
	}
}
