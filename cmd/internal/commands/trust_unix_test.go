//go:build unix

package commands_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAStoredCommandRunsOnlyForWhoeverStartedOrConfirmedIt(t *testing.T) {
	home, mark := t.TempDir(), filepath.Join(t.TempDir(), "ran")
	bot := shellBot(`mkdir -p "$1"; while read -r line; do `+firstLegal+`; echo $action; done`, mark)
	cup, file := filepath.Join(home, "cup"), sweepFile(t, tinySweep+fmt.Sprintf("hidden = 4\nagainst = %q", bot))
	try := func(code int, args ...string) {
		t.Helper()
		_ = os.Remove(mark) // if it is there
		r := rlcard(t, args...)
		if _, err := os.Stat(mark); r.code != code || (err == nil) != (code == 0) || code != 0 && !strings.Contains(r.err, "--allow-exec") {
			t.Errorf("%q: got %+v, and the bot's mark is %v", args, r, err)
		}
	}
	t.Chdir(home)
	try(0, "tournament", "greedy", bot, "--ranks", "3", "--games", "8", "--out", "cup")
	t.Chdir(t.TempDir())
	try(0, "tournament", "--resume", cup, "--games", "12")

	t.Chdir(t.TempDir())
	if err := os.CopyFS("downloaded", os.DirFS(cup)); err != nil {
		t.Fatal(err)
	}
	try(2, "tournament", "--resume", "downloaded", "--games", "16")
	try(0, "tournament", "--resume", "downloaded", "--games", "16", "--allow-exec")
	try(0, "tournament", "--resume", "downloaded", "--games", "20")

	theirs := filepath.Join(t.TempDir(), "theirs")
	if err := os.CopyFS(theirs, os.DirFS(cup)); err != nil {
		t.Fatal(err)
	}
	t.Chdir(home) // where the command means the user's own program, and so says nothing of the folder's
	try(0, "tournament", "--resume", theirs, "--games", "16")
	t.Chdir(theirs)
	try(2, "tournament", "--resume", ".", "--games", "20")

	t.Chdir(t.TempDir())
	try(2, "sweep", file)
	try(0, "sweep", file, "--allow-exec")
	try(0, "sweep", file)
}
