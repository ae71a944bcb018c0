package report

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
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

func mustRead(t *testing.T, dirs ...string) []Run {
	t.Helper()
	runs, err := readRuns(dirs)
	if err != nil {
		t.Fatal(err)
	}
	return runs
}

func TestALongLogIsThinnedEvenlyAndKeepsItsScores(t *testing.T) {
	const updates, spacing = 20_003, 16
	runs := mustRead(t, folder(t, "metrics.jsonl", logText(updates)))
	spaced, scored := 0, 0
	for _, m := range runs[0].Metrics {
		if m.Update%spacing == 0 {
			spaced++
		}
		if m.Score != nil {
			scored++
		}
	}
	if spaced != 1+updates/spacing || scored != 21 || len(runs[0].Metrics) > spaced+scored || runs[0].last().Update != updates-1 {
		t.Fatalf("kept %d updates and %d scores, up to update %d", len(runs[0].Metrics), scored, runs[0].last().Update)
	}
	points := valueLoss.curves(groups{{runs: runs}}).Series[0].Points
	if len(points) < 100 || len(points) > 200 || points[50].Y.Mean != 0.5 {
		t.Errorf("drew %d points, such as %v", len(points), points[50])
	}
}

func TestADamagedLogNamesItsLine(t *testing.T) {
	if _, err := ReadRun(folder(t, "metrics.jsonl", logText(2)+"oops\n"+logText(1))); err == nil || !strings.Contains(err.Error(), "metrics.jsonl: line 3") {
		t.Errorf("got %v", err)
	}
}
