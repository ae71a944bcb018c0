//go:build unix

package commands_test

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestAnAbandonedDataSetLeavesNothingBehind(t *testing.T) {
	const games = 1000 // quick to play, and far slower to write than a signal is to send
	for name, signals := range map[string][]os.Signal{"Ctrl-C twice": {os.Interrupt, os.Interrupt}, "killed in play": {os.Kill}} {
		dir := t.TempDir()
		path := filepath.Join(dir, "games.npz")
		if err := os.WriteFile(path, []byte("older"), 0o644); err != nil {
			t.Fatal(err)
		}
		command := exec.CommandContext(t.Context(), binary(t), "simulate", "--games", "1G", "--npz", path, "--force", "--record", "-")
		records, _ := command.StdoutPipe() // these fail only after Start
		said, _ := command.StderrPipe()
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		go func() {
			lines := bufio.NewScanner(records)
			lines.Buffer(nil, 1<<20)
			for played := 1; lines.Scan(); played++ {
				if played == games {
					_ = command.Process.Signal(signals[0])
				}
			}
		}()
		for lines := bufio.NewScanner(said); lines.Scan(); {
			if strings.Contains(lines.Text(), "Ctrl-C again") {
				_ = command.Process.Signal(signals[1])
			}
		}
		_ = command.Wait()
		data, _ := os.ReadFile(path)
		if entries, _ := os.ReadDir(dir); len(entries) != 1 || string(data) != "older" {
			t.Errorf("%s: the folder holds %v, and the file %d bytes", name, entries, len(data))
		}
		if code := command.ProcessState.ExitCode(); len(signals) == 2 && code != 130 {
			t.Errorf("%s: exit %d", name, code)
		}
	}
}
