package commands

import (
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rlcard/rlcard/env/record"
	"github.com/rlcard/rlcard/internal/plaintext"
	"github.com/rlcard/rlcard/train/eval"
)

// The one rule for output files: a command writes only over what its kind of command can make
// again, and adds only to a file of the right kind, unless --force says otherwise.

// fileCheck says why a file that exists may not be written, or returns nil.
type fileCheck func(file *os.File) error

// outputFlags has, by command, each flag that names a file to write.
var outputFlags = map[string]map[string]fileCheck{
	"eval":     {"record": botGames},
	"simulate": {"record": botGames, "npz": dataSet},
	"play":     {"record": anyGames},
	"diff":     {"save": generatedTests},
	"export":   {"npz": dataSet, "onnx": startsWith("an ONNX file of rlcard's", `^\x08.\x12\x06rlcard`), "vectors": testVectors},
	"report":   {"out": reportFile},
}

// reportFile knows a page by its title, a picture by its size and layout, and a table by its header.
var reportFile = startsWith("a report of rlcard's", `^<!doctype html>(?s:.*) · rlcard</title>`,
	`^<svg xmlns="[^"]*" width="550" height="\d+" viewBox="0 0 440 \d+" role="img"`,
	`^(?s).PNG\r\n.{6}IHDR\x00\x00\x03\x70.{10,17}IDAT`, `^settings,table,against,seeds,by,x,`)

var testVectors = startsWith("a file of test vectors", `^\{"format":\d+,("encoder":"[^"]*",)?"encoding":\d+,"observation":\[`)

func (a *app) bindForce(command *cobra.Command) {
	if outputFlags[command.Name()] != nil {
		command.Flags().BoolVar(&a.force, "force", false, "write to an output file whatever it holds")
	}
}

// checkOutputs applies the rule to a command's flags, before any work is done.
func (a *app) checkOutputs(command *cobra.Command) error {
	for name, check := range outputFlags[command.Name()] {
		if err := a.checkOutput(command.Flag(name).Value.String(), check); err != nil {
			return fmt.Errorf("--%s: %w", name, err)
		}
	}
	return nil
}

// checkOutput applies the rule to one path. A pipe, a device or an empty file has nothing to lose.
func (a *app) checkOutput(path string, check fileCheck) error {
	if info, err := os.Stat(path); a.force || path == "-" || err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	if err := check(file); err != nil {
		return usagef("%s %w: name another file, or add --force", path, err)
	}
	return nil
}

func anyGames(file *os.File) error {
	for _, err := range record.Read(plaintext.NewReader(file)) {
		if err != nil {
			return fmt.Errorf("is not a file of games (%w)", err)
		}
		break
	}
	return nil
}

// botGames reads only what precedes each record's deals, since a whole one takes longer to read than to play.
func botGames(file *os.File) error {
	if err := startsWith("a file of games that rlcard wrote", `^\{"format":\d+,"game":`)(file); err != nil {
		return err
	}
	lines := bufio.NewScanner(io.NewSectionReader(file, 0, math.MaxInt64))
	lines.Buffer(nil, math.MaxInt32)
	for number := 1; lines.Scan(); number++ {
		var game record.Record
		switch head, rest, _ := bytes.Cut(lines.Bytes(), []byte(`,"deals":`)); {
		case len(bytes.TrimSpace(head)) == 0:
		case json.Unmarshal(append(head, '}'), &game) != nil || len(game.Agents) == 0 || !bytes.Contains(rest, []byte(`"moves":[{`)):
			return fmt.Errorf("has something on line %d that was typed, or made by another program", number)
		case slices.ContainsFunc(game.Agents, record.IsPerson):
			return fmt.Errorf("has a person's game on line %d", number)
		}
	}
	return lines.Err()
}

func generatedTests(file *os.File) error {
	tests, err := eval.ReadPositions(file)
	if err != nil {
		return errors.New("is not a file of tests")
	}
	if i := slices.IndexFunc(tests, func(p eval.Position) bool { return !p.Generated }); i >= 0 {
		return fmt.Errorf("has a test on line %d that was made or edited by hand", tests[i].Line)
	}
	return nil
}

func dataSet(file *os.File) error {
	size, _ := file.Seek(0, io.SeekEnd) // a failure leaves 0, which is no archive
	archive, err := zip.NewReader(file, size)
	if err != nil || len(archive.File) < 2 || archive.File[0].Name != "metadata.npy" || archive.File[1].Name != "observation.npy" {
		return errors.New("is not a data set of rlcard's")
	}
	return nil
}

// startsWith accepts a file whose first bytes match one of some patterns.
func startsWith(kind string, patterns ...string) fileCheck {
	return func(file *os.File) error {
		start, _ := bufio.NewReader(file).Peek(4096) // a shorter file gives what it has
		if !regexp.MustCompile(strings.Join(patterns, "|")).Match(start) {
			return errors.New("is not " + kind)
		}
		return nil
	}
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// sameFile reports whether two paths name one file, which need not exist yet.
func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(infoA, infoB)
	}
	a, errA = filepath.Abs(a)
	b, errB = filepath.Abs(b)
	return errA == nil && errB == nil && a == b
}
