package commands

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/kballard/go-shellquote"

	"github.com/rlcard/rlcard/internal/words"
	"github.com/rlcard/rlcard/train/eval"
)

// say writes a line to standard error, where a failure has nowhere to be reported.
func (a *app) say(format string, args ...any) {
	_, _ = fmt.Fprintln(a.err, printable(fmt.Sprintf(format, args...)))
}

// printable defuses the control characters that a name from a file might carry.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// page is text for people. In neighbouring lines, the cells that tabs end are aligned.
type page struct{ text bytes.Buffer }

func (p *page) line(format string, args ...any) {
	p.text.WriteString(printable(fmt.Sprintf(format, args...)) + "\n")
}

// flush writes the page out, and empties it.
func (p *page) flush(w io.Writer) error {
	var aligned bytes.Buffer
	columns := tabwriter.NewWriter(&aligned, 0, 0, 3, ' ', 0)
	_, _ = p.text.WriteTo(columns) // both write to memory
	_ = columns.Flush()
	_, err := aligned.WriteTo(w)
	return err
}

// print writes a command's result: the value with --json, and otherwise what show puts on a page.
func (a *app) print(value any, show func(*page)) error {
	if a.json {
		encoder := json.NewEncoder(a.out)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(value)
	}
	var p page
	show(&p)
	return p.flush(a.out)
}

func formatScore(i eval.Interval) string {
	return fmt.Sprintf("%+.3f [%+.3f, %+.3f]", i.Mean, i.Low, i.High)
}

func formatShare(i eval.Interval) string {
	return fmt.Sprintf("%.1f%% [%.1f, %.1f]", 100*i.Mean, 100*i.Low, 100*i.High)
}

func formatMean(i eval.Interval) string {
	return fmt.Sprintf("%.2f [%.2f, %.2f]", i.Mean, i.Low, i.High)
}

func formatAmount[N int | float64](n N) string { return words.Amount(n) }

// commandLine writes a command for the user to paste.
func commandLine(args ...string) string { return words.Program + " " + shellquote.Join(args...) }

// programName is how the user starts this program again. Only rlcard itself may be called that, since it lacks another program's parts.
func programName() string {
	build, known := debug.ReadBuildInfo()
	switch {
	case !known || strings.HasSuffix(build.Path, "/rlcard/cmd/rlcard"):
		return "rlcard"
	case strings.Contains(os.Args[0], "go-build") && build.Path != "command-line-arguments": // go run's binary does not last
		return shellquote.Join("go", "run", build.Path)
	}
	return shellquote.Join(os.Args[0])
}
