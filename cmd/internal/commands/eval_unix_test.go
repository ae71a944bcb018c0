//go:build unix

package commands_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"
)

// firstLegalBot answers with the first legal action, and exits at a request that matches a pattern.
func firstLegalBot(t *testing.T, path, crashAt string) string {
	t.Helper()
	script := `while read -r line; do case $line in ` + crashAt + `) exit 7;; esac; line=${line#*\"legal\":[\"}; echo "${line%%\"*}"; done`
	if err := os.WriteFile(path, []byte(script), 0o666); err != nil {
		t.Fatal(err)
	}
	return "exec:sh " + path
}

const (
	neverMatched = "never"
	fourFives    = `*'"5","5","5","5"]'*`
)

// printedCommand returns the arguments of the command that ends an error.
func printedCommand(t *testing.T, r result) []string {
	t.Helper()
	lines := strings.Split(strings.TrimSpace(r.err), "\n")
	words, err := shellquote.Split(lines[len(lines)-1])
	if r.code != 1 || err != nil || words[0] != "rlcard" {
		t.Fatalf("got %+v", r)
	}
	return words[1:]
}

func TestABotsCrashLeavesAPartialResultAndACommandThatRepeatsIt(t *testing.T) {
	t.Parallel()
	bot := firstLegalBot(t, filepath.Join(t.TempDir(), "bot"), fourFives)
	for _, command := range []string{"eval", "simulate"} {
		old := saveText(t, "older games")
		r := rlcard(t, command, "--agent", bot, "--players", "2", "--ranks", "4", "--rounds", "1", "--seed", "3", "--workers", "1", "--record", old, "--force", "--json")
		var partial struct {
			Games   int
			Partial bool
		}
		if err := json.Unmarshal([]byte(r.out), &partial); err != nil || !partial.Partial || partial.Games == 0 {
			t.Errorf("%s: got %+v", command, r)
		}
		if text, _ := os.ReadFile(old); string(text) != "older games" {
			t.Errorf("%s: the older file now holds %.40s", command, text)
		}
		mustRun(t, "replay", "--check", old+".partial")

		again := rlcard(t, printedCommand(t, r)...)
		if again.code != 1 || again.out != "" || !slices.Equal(printedCommand(t, again), printedCommand(t, r)) {
			t.Errorf("%s first said\n%s\nand then %+v", command, r.err, again)
		}
	}
}

func TestATournamentTellsARebuiltBotFromTheOldOne(t *testing.T) {
	t.Parallel()
	script, dir := filepath.Join(t.TempDir(), "bot"), t.TempDir()
	args := []string{"tournament", "greedy", "mine=" + firstLegalBot(t, script, fourFives), "--players", "2", "--ranks", "4", "--rounds", "1", "--games", "70", "--seed", "3", "--workers", "1", "--format", "csv"}
	if r := rlcard(t, append(args, "--out", dir)...); r.code != 1 || !strings.Contains(r.err, "no answer to the request") {
		t.Errorf("a faulty bot gave %+v", r)
	}
	firstLegalBot(t, script, neverMatched+neverMatched)
	mustRun(t, append(args, "--out", dir, "--games", "20")...)

	resume := []string{"tournament", "--resume", dir, "--games", "70"}
	firstLegalBot(t, script, neverMatched)
	if r := rlcard(t, resume...); r.code != 1 || !strings.Contains(r.err, "add --replay mine") {
		t.Errorf("got %+v", r)
	}
	got := mustRun(t, append(resume, "--replay", "mine", "--format", "csv")...)
	if want := mustRun(t, append(args, "--out", t.TempDir())...); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestARecordThatCannotBeWrittenLeavesTheOldOne(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"simulate", "eval"} {
		path := saveText(t, "older games")
		out, err := exec.Command("sh", "-c", `ulimit -f 100; exec "$@"`, "sh", binary(t), command, "--agent", "greedy", "--games", "100", "--record", path, "--force").CombinedOutput()
		text, _ := os.ReadFile(path)
		if files, _ := os.ReadDir(filepath.Dir(path)); err == nil || !bytes.Contains(out, []byte("cannot write")) || string(text) != "older games" || len(files) != 1 {
			t.Errorf("%s: %v: %s; it left %v, and %.40s", command, err, out, files, text)
		}
	}
}
