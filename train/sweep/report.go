package sweep

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/rlcard/rlcard/train/eval"
	"github.com/rlcard/rlcard/train/internal/chart"
	"github.com/rlcard/rlcard/train/report"
)

// The most that a report shows of each kind. The rest is in the result's file.
const (
	mostRows   = 500
	mostRanges = 20
	mostCurves = 8
	mostTables = 50

	longestLabel = 28 // in a chart; longer settings go by the number of their trials
)

// Report lays out the page of a result.
func (s *Sweep) Report(r *Result) *report.Page {
	page := &report.Page{
		Title:    "Sweep " + filepath.Base(s.dir),
		Subtitle: fmt.Sprintf("Scored against %s. A score runs from -1 to +1, and is 0 among equals.", r.Against),
	}
	if r.Best != nil {
		page.Facts = append(page.Facts, report.Fact{Name: "Best trial, on fresh deals", Cell: report.Score(r.Best.Score)})
	}
	page.Facts = append(page.Facts,
		report.Fact{Name: "Sets of settings", Cell: report.Text(len(s.plan.Candidates))},
		report.Fact{Name: "Seeds of each", Cell: report.Text(len(s.plan.Seeds))})
	if len(s.plan.Seeds) == 1 {
		page.Notes = append(page.Notes, "One seed cannot show how runs differ, so the intervals across seeds span the whole range.")
	}
	if failed := r.Failures(); len(failed) > 0 {
		page.Notes = append(page.Notes, fmt.Sprintf("%d of the %d trials failed. Their errors are under Trials.",
			len(failed), len(r.Trials)))
	}
	if len(r.Trials) > mostRows || len(r.Tables) > mostTables {
		page.Notes = append(page.Notes, fmt.Sprintf("Long lists show only their first entries. All are in %s.", resultFile))
	}
	for _, table := range head(r.Tables, mostTables) {
		page.Sections = append(page.Sections, s.rankingSection(r, table))
		if table.Tournament != nil {
			page.Sections = append(page.Sections, finalSections(table)...)
		}
	}
	page.Sections = append(page.Sections, trialsSection(r))
	return page
}

func head[T any](list []T, n int) []T { return list[:min(len(list), n)] }

func scoreCell(score *eval.Interval) report.Cell {
	if score == nil {
		return report.Text("–")
	}
	return report.Score(*score)
}

func (s *Sweep) rankingSection(r *Result, table Table) report.Section {
	section := report.Section{Title: table.String()}
	if best := table.Best; best != nil {
		section.Text = fmt.Sprintf("The best is %s, with seed %d, in %s.", best.Name, best.Seed, best.Run)
	}
	ranking := report.Table{
		Head:    []string{"settings", "score", "on fresh deals", "decisions", "seconds", "status"},
		Caption: "Means and intervals across seeds. The score picked the winner, and so flatters it: quote the one on fresh deals.",
	}
	ranges := chart.Ranges{X: chart.Axis{Label: "score"}}
	curves := chart.Lines{X: chart.Axis{Label: "share of the budget", Percent: true}, Y: chart.Axis{Label: "score"}}
	for place, standing := range head(table.Ranking, mostRows) {
		decisions, seconds := standing.Effort(r.Trials)
		ranking.Rows = append(ranking.Rows, []report.Cell{
			{Text: standing.Name, Detail: "trials " + standing.ID}, scoreCell(standing.Score), scoreCell(standing.Fresh),
			report.Text(chart.Amount(decisions)), report.Text(fmt.Sprintf("%.1f", seconds)), report.Text(standing.Status),
		})
		name := standing.ID
		if len(standing.Name) <= longestLabel {
			name = standing.Name
		}
		if place < mostRanges && len(standing.Rungs) == s.plan.Rungs {
			ranges.Names, ranges.Values = append(ranges.Names, name), append(ranges.Values, *standing.Score)
		}
		if place < mostCurves && standing.Score != nil {
			series := chart.Series{Name: name}
			for rung, score := range standing.Rungs {
				series.Points = append(series.Points, chart.Point{X: s.plan.share(rung), Y: score})
			}
			curves.Series = append(curves.Series, series)
		}
	}
	section.Tables = []report.Table{ranking}
	if ranges.Names != nil {
		section.Figures = append(section.Figures,
			report.Figure{Title: "Score after the full budget", Caption: "With intervals across seeds.", Chart: ranges})
	}
	if s.plan.Rungs > 1 && curves.Series != nil {
		section.Figures = append(section.Figures,
			report.Figure{Title: "Score at each rung", Caption: "A curve ends where its settings were dropped.", Chart: curves})
	}
	return section
}

func finalSections(table Table) []report.Section {
	page := report.Tournament("", table.Tournament)
	page.Sections[0].Title, page.Sections[0].Text = "The final", "The best trial of each finalist, on fresh deals. "+page.Subtitle+"."
	return page.Sections
}

// trialsSection lists the failed trials, then the others from the best settings down.
func trialsSection(r *Result) report.Section {
	trials := report.Table{
		Head:    []string{"run", "score", "on fresh deals", "decisions", "status"},
		Caption: "Each interval is across deals, for one model.",
	}
	failures := report.Table{Title: "Failures", Head: []string{"run", "error"}}
	for _, trial := range head(r.Failures(), mostRows) {
		failures.Rows = append(failures.Rows, []report.Cell{report.Text(filepath.Base(trial.Run)), report.Text(trial.Error)})
	}
	shared := maps.Clone(r.Trials[0].Settings)
	for _, table := range r.Tables {
		for _, standing := range table.Ranking {
			maps.DeleteFunc(shared, func(key string, value any) bool { return fmt.Sprint(standing.Settings[key]) != fmt.Sprint(value) })
			for _, i := range head(standing.Trials, mostRows-len(trials.Rows)) {
				t := r.Trials[i]
				trials.Rows = append(trials.Rows, []report.Cell{
					{Text: filepath.Base(t.Run), Detail: standing.Name}, scoreCell(t.Score), scoreCell(t.Fresh),
					report.Text(chart.Amount(float64(t.Decisions))), report.Text(t.Status),
				})
			}
		}
	}
	common := report.Table{Title: "Settings of every trial", Caption: "The rest are train's defaults. Each run's config.json has them all."}
	for _, key := range slices.Sorted(maps.Keys(shared)) {
		common.Rows = append(common.Rows, []report.Cell{report.Text(key), report.Text(shared[key])})
	}
	tables := slices.DeleteFunc([]report.Table{failures, common, trials}, func(t report.Table) bool { return t.Rows == nil })
	return report.Section{Title: "Trials", Tables: tables}
}
