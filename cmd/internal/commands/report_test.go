package commands_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// reportText returns a page, and checks that it has what it should and stands alone.
func reportText(t *testing.T, path string, wanted ...string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range wanted {
		if !strings.Contains(string(data), text) {
			t.Errorf("%s lacks %q", path, text)
		}
	}
	for _, text := range []string{"<script", "src=", "href=", "url(", "NaN", "ZgotmplZ"} {
		if strings.Contains(string(data), text) {
			t.Errorf("%s has %q", path, text)
		}
	}
	return string(data)
}

func trainForReport(t *testing.T, dir string, flags ...string) result {
	t.Helper()
	r := rlcard(t, append([]string{"train", "--out", dir, "--steps", "3000", "--rollout", "1000", "--hidden", "16", "--eval-games", "8"}, flags...)...)
	if r.code != 0 {
		t.Fatal(r.err)
	}
	return r
}

func TestReportsOfRunsAndTournaments(t *testing.T) {
	t.Chdir(t.TempDir())
	if r := trainForReport(t, "a&b"); !strings.Contains(r.out, "Report: "+filepath.Join("a&b", "report.html")) {
		t.Errorf("train said %s", r.out)
	}
	trainForReport(t, "dmc", "--algo", "dmc", "--eval-games", "0", "--game", "ladder")
	trainForReport(t, "forced", "--game", "ladder", "--players", "2", "--hand", "26")
	mustRun(t, "tournament", "greedy", "a&b", "--snapshots", "--games", "8", "--out", "cup")

	for dir, wanted := range map[string][]string{
		"a&b":    {"<h1>a&amp;b</h1>", "Results", "Score against greedy", "Policy loss", "Entropy", "Speed", "What it leads", "When it passes by choice", "What it gives away"},
		"dmc":    {"There are no scores", "Value loss", "Which cards it holds back"},
		"forced": {"every move was forced", "no update has had a decision", ">moves<"},
		"cup":    {"Ratings", "Cross table", "a&amp;b at 0", "Snapshots through training"},
	} {
		path := filepath.Join(dir, "report.html")
		written := reportText(t, path, wanted...)
		if err := os.Remove(path); err != nil {
			t.Fatal(err)
		}
		var rebuilt struct{ Report string }
		if runJSON(t, &rebuilt, "report", dir); rebuilt.Report != path || reportText(t, path) != written {
			t.Errorf("rebuilding %s gave another page, at %s", path, rebuilt.Report)
		}
		if dir == "dmc" && strings.Contains(written, "Entropy") {
			t.Error("the report of DMC, which has no entropy, draws it")
		}
	}

	mustRun(t, "report", "a&b", "--games", "30", "--out", "brief.html")
	reportText(t, "brief.html", "for 30 games")
	mustRun(t, "report", "a&b", "dmc")
	reportText(t, "comparison.html", "2 runs compared", "Where they differ", "Leads its lowest rank", "different tables")
	mustRun(t, "report", "a&b", "--out", "curve.svg", "--by", "cpu")
	reportText(t, "curve.svg", "CPU seconds")
	mustRun(t, "report", "a&b", "--out", "curve.svg")
	reportText(t, "curve.svg", "<svg xmlns=", "score against greedy")
	mustRun(t, "report", "a&b", "--out", "curve.PNG")
	if data, err := os.ReadFile("curve.PNG"); err != nil || !strings.HasPrefix(string(data), "\x89PNG") {
		t.Errorf("the image starts %.8q: %v", data, err)
	}

	for _, c := range []struct {
		args, says string
		code       int
	}{
		{"", "name the folder", 2},
		{"a&b dmc --game ruler", "dmc is at ladder", 2},
		{"cup --players 5", "cup is at ruler (players 4", 2},
		{"cup --game ruler --players 4", "", 0},
		{"dmc --game Ladder --hand 7", "", 0},
		{"dmc --out dmc/page.json", ".html, .svg or .png", 2},
		{"dmc cup", "cup is a tournament", 2},
		{"greedy", "rlcard report --agent greedy", 2},
		{"dmc --agent greedy", "not both", 2},
		{"dmc --by moons", "decisions or cpu", 2},
		{"nowhere", "no run", 1},
		{"dmc/config.json", "give the folder", 1},
		{"dmc --out nowhere/x.html", "nowhere", 1},
		{strings.Repeat("dmc ", 33), "at most 32 runs", 1},
	} {
		if r := rlcard(t, strings.Fields("report "+c.args)...); r.code != c.code || !strings.Contains(r.err, c.says) {
			t.Errorf("report %s: got %+v, want exit %d and %q", c.args, r, c.code, c.says)
		}
	}
}

func TestAReportThatCannotBeWrittenLosesNoResult(t *testing.T) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "report.html"), 0o777); err != nil {
		t.Fatal(err)
	}
	if r := trainForReport(t, dir, "--game", "ladder"); !strings.Contains(r.err, "no new report") || !strings.Contains(r.out, "greedy") || strings.Contains(r.out, "Report:") {
		t.Errorf("got %+v", r)
	}
}

func TestTheReportOfAMixScoresEachTable(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	trainForReport(t, dir, "--mix", "3,players=5 variants=twos-high", "--rounds", "1")
	reportText(t, filepath.Join(dir, "report.html"), "of its 2 tables", "<span>players 3</span>", "<span>players 5, variants twos-high</span>", "At each table of the mix")
}

func TestReportSaysThatAModelIsCutOff(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	trainForReport(t, dir, "--rounds", "1")
	if err := os.Truncate(filepath.Join(dir, "model.safetensors"), 1000); err != nil {
		t.Fatal(err)
	}
	if r := rlcard(t, "report", dir); r.code != 1 || !strings.Contains(r.err, "model.safetensors") || !strings.Contains(r.out, "Wrote") {
		t.Errorf("got %+v", r)
	}
}

func TestAnyAgentHasAPageOfHabits(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "habits.html")
	out := mustRun(t, "report", "--agent", "exec:"+binary(t)+" bot --agent greedy", "--games", "20", "--rounds", "1", "--workers", "1", "--out", path)
	if !strings.Contains(out, "The biggest difference") || !strings.Contains(out, "and pretrained at") {
		t.Errorf("got %s", out)
	}
	reportText(t, path, "What it leads", "<h3>pretrained</h3>", "Passes when it could play")
}
