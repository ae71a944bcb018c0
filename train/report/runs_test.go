package report

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/train/internal/chart"
)

func mustReport(t *testing.T, dirs ...string) (Page, string) {
	t.Helper()
	page, err := Runs(t.Context(), 0, dirs...)
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), File)
	if err := page.Write(path); err != nil {
		t.Fatal(err)
	}
	html, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return page, string(html)
}

func TestARunThatHasOnlyBegun(t *testing.T) {
	dir := folder(t)
	if _, html := mustReport(t, dir); !strings.Contains(html, "still going on") || !strings.Contains(html, "has saved no model") {
		t.Errorf("got %s", html)
	}
	if svg, err := CurveSVG(dir); err != nil || !strings.Contains(string(svg), "score against greedy") {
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

func TestADamagedModelCostsOnlyItsPictures(t *testing.T) {
	_, html := mustReport(t, folder(t, "metrics.jsonl", logText(5), "model.safetensors", "oops"))
	if !strings.Contains(html, "cannot be shown") || !strings.Contains(html, "Value loss") {
		t.Errorf("got %s", html)
	}
}

func TestTheStoredEvaluation(t *testing.T) {
	data, err := os.ReadFile("testdata/evaluation1.json")
	if err != nil {
		t.Fatal(err)
	}
	stored, end := string(data), `{"decisions":150000,"moves":240000,"progress":1}`+"\n"
	if page, _ := mustReport(t, folder(t, "metrics.jsonl", end, evaluationFile, stored)); page.Facts[0].Name != "Score against greedy" || page.Facts[0].Text != "+0.450" {
		t.Errorf("got %v", page.Facts)
	}
	if page, _ := mustReport(t, folder(t, "metrics.jsonl", end+`{"decisions":160000}`, evaluationFile, stored)); page.Sections[0].Title == "Results" {
		t.Errorf("a run that has trained since shows %v", page.Sections[0])
	}
	for text, cause := range map[string]string{`{"format":2,"eval":7}`: "upgrade rlcard", stored[:40]: "damaged"} {
		if _, err := Runs(t.Context(), 0, folder(t, evaluationFile, text)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestAComparisonShowsWhereSettingsDiffer(t *testing.T) {
	a, b := folder(t, "config.json", `{"seed":18446744073709551615}`), folder(t, "config.json", `{"options":{"players":5}}`)
	page, _ := mustReport(t, a, b)
	want := [][]Cell{{Text("players"), missing, Text(5)}, {Text("seed"), Text("18446744073709551615"), Text(1)}}
	if got := page.Sections[len(page.Sections)-1].Tables[0].Rows; !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v, want %v", got, want)
	}
	if !strings.Contains(page.Notes[0], "different tables") {
		t.Errorf("got the notes %q", page.Notes)
	}
}

func TestRunsOfOneNameAreToldApart(t *testing.T) {
	root, names := t.TempDir(), []string{filepath.Join("a", "1"), filepath.Join("b", "1"), filepath.Join("b", "1")}
	var dirs []string
	for _, name := range names {
		dirs = append(dirs, filepath.Join(root, name))
	}
	for _, dir := range dirs[:2] {
		if err := os.CopyFS(dir, os.DirFS(folder(t))); err != nil {
			t.Fatal(err)
		}
	}
	runs, err := readRuns(dirs)
	if err != nil || !slices.EqualFunc(runs, names, func(r run, name string) bool { return r.name == name }) {
		t.Errorf("got %+v, %v", runs, err)
	}
}

func TestAPageShowsEveryStringAsText(t *testing.T) {
	const name = `"><img src=x>`
	cell := Cell{name, name, 0.5}
	table := Table{name, []string{name}, [][]Cell{{cell, cell}}, name}
	figure := Figure{name, name, eachRun([]run{{name: name}, {}}, decisions, valueLoss.axis, func(run) []chart.Point { return make([]chart.Point, 1) }), &table}
	section := Section{name, name, []string{name}, []Fact{{name, cell}}, []Table{table, {Rows: table.Rows}}, []Figure{figure}}
	path := filepath.Join(t.TempDir(), File)
	if err := (Page{name, name, section.List, section.Facts, []Section{section}}).Write(path); err != nil {
		t.Fatal(err)
	}
	html, err := os.ReadFile(path)
	if text := string(html); err != nil || strings.Contains(text, "<img") || !strings.Contains(text, "&lt;img src=x&gt;") || !strings.Contains(text, "background: #b8d8e9") {
		t.Errorf("got %v in %s", err, html)
	}
}
