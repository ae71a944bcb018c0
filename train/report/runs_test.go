package report

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/train/internal/chart"
)

func mustReport(t *testing.T, dirs ...string) string {
	t.Helper()
	report, err := Runs(t.Context(), Options{}, mustRead(t, dirs...)...)
	if err != nil {
		t.Fatal(err)
	}
	return string(report.HTML)
}

func TestARunThatHasOnlyBegun(t *testing.T) {
	dir := folder(t)
	if html := mustReport(t, dir); !strings.Contains(html, "still going on") || !strings.Contains(html, "has saved no model") {
		t.Errorf("got %s", html)
	}
	if svg, err := CurveSVG(dir); err != nil || !strings.Contains(string(svg), "score against greedy") {
		t.Errorf("got %s, %v", svg, err)
	}
}

func TestACurveOfOneScoreRunsToTheBudget(t *testing.T) {
	dir := folder(t, "config.json", `{"steps":3000000}`, "metrics.jsonl", logText(1))
	if svg, err := CurveSVG(dir); err != nil || !strings.Contains(string(svg), ">3M<") {
		t.Errorf("got %s, %v", svg, err)
	}
}

func TestWithoutEvaluationTheCurveIsTheValueLoss(t *testing.T) {
	_, unscored, _ := strings.Cut(logText(5), "\n")
	svg, err := CurveSVG(folder(t, "config.json", `{"eval_games":0}`, "metrics.jsonl", unscored))
	if err != nil || !strings.Contains(string(svg), "value loss") {
		t.Errorf("got %s, %v", svg, err)
	}
}

func TestADamagedModelIsAFaultThatCostsOnlyItsPictures(t *testing.T) {
	report, err := Runs(t.Context(), Options{}, mustRead(t, folder(t, "metrics.jsonl", logText(5), "model.safetensors", "oops"))...)
	if html := string(report.HTML); err != nil || report.Fault == nil || !strings.Contains(html, "cannot be shown") || !strings.Contains(html, "Value loss") {
		t.Errorf("got %v and %v, in %s", err, report.Fault, html)
	}
}

func TestTheStoredEvaluation(t *testing.T) {
	data, err := os.ReadFile("testdata/evaluation1.json")
	if err != nil {
		t.Fatal(err)
	}
	stored, end := string(data), `{"decisions":150000,"moves":240000,"progress":1}`+"\n"
	if html := mustReport(t, folder(t, "metrics.jsonl", end, "evaluation.json", stored)); !strings.Contains(html, "Score against greedy</dt><dd>&#43;0.450") {
		t.Errorf("got %s", html)
	}
	if html := mustReport(t, folder(t, "metrics.jsonl", end+`{"update":1,"decisions":160000}`, "evaluation.json", stored)); strings.Contains(html, "0.450") {
		t.Error("a run that has trained since shows its old result")
	}
	for text, cause := range map[string]string{`{"format":2,"eval":7}`: "upgrade rlcard", stored[:40]: "damaged"} {
		if _, err := ReadRun(folder(t, "evaluation.json", text)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestAComparisonShowsWhereSettingsDiffer(t *testing.T) {
	a, b := folder(t, "config.json", `{"seed":18446744073709551615}`), folder(t, "config.json", `{"options":{"players":5}}`)
	all, err := groupSeeds(mustRead(t, a, b))
	want := [][]cell{{text(baseName(a) + " (unfinished)"), missing, text("18446744073709551615")}, {text(baseName(b) + " (unfinished)"), text(5), text(1)}}
	if got := settingsSection(all).Grids[0].Rows; err != nil || !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v, %v, want %v", got, err, want)
	}
	if html := mustReport(t, a, b); !strings.Contains(html, "different tables") {
		t.Errorf("got %s", html)
	}
}

func TestRunsOfOneNameAreToldApart(t *testing.T) {
	t.Chdir(t.TempDir())
	names := []string{filepath.Join("a", "1"), filepath.Join("b", "1"), filepath.Join("b", "1")}
	for _, dir := range names[:2] {
		if err := os.CopyFS(dir, os.DirFS(folder(t))); err != nil {
			t.Fatal(err)
		}
	}
	runs, err := readRuns(names)
	if err != nil || !slices.EqualFunc(runs, names, func(r Run, name string) bool { return r.Name == name }) {
		t.Errorf("got %+v, %v", runs, err)
	}
}

func TestAPageShowsEveryStringAstext(t *testing.T) {
	const name = `"><img src=x>`
	c := cell{name, name, 0.5}
	g := grid{Title: name, Head: []string{name, name, name, name}, Rows: [][]cell{{c, c, c, c}}, Caption: name}
	f := figure{name, name, chart.Lines{Series: []chart.Series{{Name: name, Points: make([]chart.Point, 1)}}}, nil, &g}
	s := section{name, name, []string{name}, []fact{{name, c}}, []grid{g, {Rows: g.Rows}}, []figure{f, {Heat: &g}}}
	html := string(page{Title: name, Finding: name, Subtitle: name, Notes: s.List, Facts: s.Facts, Sections: []section{s}}.report().HTML)
	if strings.Contains(html, "<img") || !strings.Contains(html, "&lt;img src=x&gt;") || !strings.Contains(html, "--shade: 0.50") {
		t.Errorf("got %s", html)
	}
}
