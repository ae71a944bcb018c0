package report

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/train"
)

// logText returns a log of some updates, with a score at every thousandth.
func logText(updates int) string {
	var text strings.Builder
	for u := range updates {
		score := ""
		if u%1000 == 0 {
			score = `,"score":{"mean":0.5,"low":0.25,"high":0.75}`
		}
		fmt.Fprintf(&text, `{"update":%d,"decisions":%d,"moves":%d,"seconds":%d,"decisions_per_second":16384,"value_loss":0.5%s}`+"\n", u, 16384*u, 20000*u, u, score)
	}
	return text.String()
}

// folder makes a run's folder from pairs of names and contents.
func folder(t *testing.T, files ...string) string {
	t.Helper()
	dir := t.TempDir()
	for files = append([]string{"config.json", "{}"}, files...); len(files) > 0; files = files[2:] {
		if err := os.WriteFile(filepath.Join(dir, files[0]), []byte(files[1]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func mustReadLog(t *testing.T, text string) log {
	t.Helper()
	l, err := readLog(folder(t, "metrics.jsonl", text))
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestAShortLogIsReadWhole(t *testing.T) {
	clean := logText(30)
	want, err := train.ReadMetrics(folder(t, "metrics.jsonl", clean))
	if err != nil {
		t.Fatal(err)
	}
	joined := strings.Replace(clean, "\n", "\n\ufeff", 1) // two files, each with its mark
	if got, err := train.ReadMetrics(folder(t, "metrics.jsonl", joined)); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("joined: train reads %d updates: %v", len(got), err)
	}
	for name, text := range map[string]string{
		"joined":           joined,
		"clean":            clean,
		"saved on Windows": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n\r\n"),
		"no last newline":  strings.TrimSpace(clean),
		"being written":    clean + `{"update":30,"deci`,
	} {
		if l := mustReadLog(t, text); !reflect.DeepEqual(l.updates, want) || len(l.scored) != 1 || l.last.Update != 29 {
			t.Errorf("%s: got %d updates, of which %d have scores", name, len(l.updates), len(l.scored))
		}
	}
}

func TestALongLogIsThinnedEvenlyAndKeepsItsScores(t *testing.T) {
	const updates = 20_003
	l := mustReadLog(t, logText(updates))
	if n := len(l.updates); n < 1000 || n > 2001 || len(l.scored) != 21 || l.last.Update != updates-1 {
		t.Fatalf("kept %d updates and %d scores, up to update %d", n, len(l.scored), l.last.Update)
	}
	for i, m := range l.updates[:len(l.updates)-1] {
		if m.Update != i*l.updates[1].Update {
			t.Fatalf("update %d is kept in place %d", m.Update, i)
		}
	}
	points := valueLoss.curves([]run{{log: l}}).Series[0].Points
	if len(points) < 100 || len(points) > 200 || points[50].Y.Mean != 0.5 {
		t.Errorf("drew %d points, such as %v", len(points), points[50])
	}
}

func TestADamagedLogNamesItsLine(t *testing.T) {
	for _, bad := range []string{"oops", strings.Repeat(" ", 1<<17)} {
		_, err := readLog(folder(t, "metrics.jsonl", logText(2)+bad+"\n"+logText(1)))
		if err == nil || !strings.Contains(err.Error(), "metrics.jsonl: line 3") {
			t.Errorf("got %v", err)
		}
	}
}
