package commands_test

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"github.com/rlcard/rlcard/models/nn"
)

var repin = flag.Bool("repin", false, "write what the commands print now to testdata/pinned")

// timing finds the figures that differ from one run to the next.
var timing = regexp.MustCompile(`("(?:\w*seconds|\w*per_second)":)[\d.e+-]+`)

// Each file in testdata/pinned is a transcript: commands after "$ ", each followed by what it prints.
// A difference means that behaviour has changed. If it should have, run the test with -repin.
func TestCommandsPrintWhatIsPinned(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("the transcripts are from x86, and other CPUs round differently")
	}
	t.Parallel()
	paths, err := filepath.Glob(filepath.Join(sourceDir, "testdata", "pinned", "*.txt"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no transcripts: %v", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txt"), func(t *testing.T) {
			t.Parallel()
			want, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			got, dir := "", t.TempDir()
			for line := range strings.Lines(string(want)) {
				if command, ok := strings.CutPrefix(line, "$ "); ok {
					got += line + runPinned(t, dir, command)
				}
			}
			if *repin {
				err = os.WriteFile(path, []byte(got), 0o666)
			} else if got != string(want) {
				err = fmt.Errorf("got\n%s\nwant\n%s", got, want)
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
}

// runPinned runs "rlcard ARGS [<<< INPUT]", "sha256 FILE" or "write FILE LINE..." in a folder.
func runPinned(t *testing.T, dir, line string) string {
	line, input, _ := strings.Cut(line, " <<< ")
	words, err := shellquote.Split(line)
	if err != nil {
		t.Fatal(err)
	}
	var out []byte
	switch words[0] {
	case "write":
		err = os.WriteFile(filepath.Join(dir, words[1]), []byte(strings.Join(words[2:], "\n")+"\n"), 0o666)
	case "sha256":
		out, err = os.ReadFile(filepath.Join(dir, words[1]))
		if network, err := nn.Read(bytes.NewReader(out)); err == nil {
			out = network.Identity()
		}
		out = fmt.Appendf(nil, "%x\n", sha256.Sum256(out))
	default:
		command := exec.Command(binary(t), words[1:]...)
		var errOut strings.Builder
		command.Dir, command.Stdin, command.Stderr = dir, strings.NewReader(strings.ReplaceAll(input, `\n`, "\n")), &errOut
		if out, err = command.Output(); err != nil {
			err = fmt.Errorf("%w: %s", err, &errOut)
		}
	}
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return timing.ReplaceAllString(strings.ReplaceAll(string(out), dir, "DIR"), "${1}0")
}
