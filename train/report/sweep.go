package report

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/rlcard/rlcard/internal/words"
	"github.com/rlcard/rlcard/train/internal/chart"
	"github.com/rlcard/rlcard/train/sweep"
)

// The most that a report shows of each kind. The rest is in the result's file.
const (
	mostRows   = 500
	mostRanges = 20
	mostCurves = 8
	mostTables = 50

	longestLabel = 28 // in a chart; longer settings go by the number of their trials
)

// Sweep returns the report of a sweep's result.
func Sweep(r *sweep.Result) Report {
	p := page{
		Title:    "Sweep " + filepath.Base(r.Dir),
		Subtitle: fmt.Sprintf("Scored against %s. A score runs from -1 to +1, and is 0 among equals.", r.Against),
	}
	if r.Best != nil {
		p.Facts = []fact{{"Best trial, on fresh deals", score(&r.Best.Score)}}
	}
	p.Facts = append(p.Facts, fact{"Sets of settings", text(len(r.Plan.Candidates))}, fact{"Seeds of each", text(len(r.Plan.Seeds))})
	if len(r.Plan.Seeds) == 1 {
		p.Notes = append(p.Notes, "One seed cannot show how runs differ, so the intervals across seeds span the whole range.")
	}
	if failed := r.Failures(); len(failed) > 0 {
		p.Notes = append(p.Notes, fmt.Sprintf("%d of the %d trials failed. Their errors are under Trials.",
			len(failed), len(r.Trials)))
	}
	if len(r.Trials) > mostRows || len(r.Tables) > mostTables {
		p.Notes = append(p.Notes, "Long lists show only their first entries. All are in result.json.")
	}
	for _, table := range head(r.Tables, mostTables) {
		p.Sections = append(p.Sections, rankingSection(r, table))
		if table.Tournament != nil {
			final := tournamentPage("", table.Tournament)
			final.Sections[0].Title, final.Sections[0].Text = "The final", "The best trial of each finalist, on fresh deals. "+final.Subtitle+"."
			p.Sections = append(p.Sections, final.Sections...)
		}
	}
	p.Sections = append(p.Sections, trialsSection(r))
	return p.report()
}

func head[T any](list []T, n int) []T { return list[:min(len(list), n)] }

func rankingSection(r *sweep.Result, table sweep.Group) section {
	s := section{Title: table.String()}
	if best := table.Best; best != nil {
		s.Text = fmt.Sprintf("The best is %s, with seed %d, in %s.", best.Name, best.Seed, best.Run)
	}
	ranking := grid{
		Head:    []string{"settings", "score", "on fresh deals", "decisions", "seconds", "status"},
		Caption: "Means and intervals across seeds. The score picked the winner, and so flatters it: quote the one on fresh deals.",
	}
	ranges := chart.Ranges{X: chart.Axis{Label: "score"}}
	curves := chart.Lines{X: chart.Axis{Label: "share of the budget", Percent: true}, Y: chart.Axis{Label: "score"}}
	for place, standing := range head(table.Ranking, mostRows) {
		decisions, seconds := standing.Effort(r.Trials)
		ranking.Rows = append(ranking.Rows, []cell{
			{Text: standing.Name, Detail: "trials " + standing.ID}, score(standing.Score), score(standing.Fresh),
			text(words.Amount(decisions)), text(fmt.Sprintf("%.1f", seconds)), text(standing.Status),
		})
		name := standing.ID
		if len(standing.Name) <= longestLabel {
			name = standing.Name
		}
		if place < mostRanges && len(standing.Rungs) == r.Plan.Rungs {
			ranges.Names, ranges.Values = append(ranges.Names, name), append(ranges.Values, *standing.Score)
		}
		if place < mostCurves && standing.Score != nil {
			series := chart.Series{Name: name}
			for rung, mean := range standing.Rungs {
				series.Points = append(series.Points, chart.Point{X: r.Plan.Share(rung), Y: mean})
			}
			curves.Series = append(curves.Series, series)
		}
	}
	s.Grids = []grid{ranking}
	if ranges.Names != nil {
		s.Figures = append(s.Figures,
			figure{Title: "Score after the full budget", Caption: "With intervals across seeds.", Chart: ranges})
	}
	if r.Plan.Rungs > 1 && curves.Series != nil {
		s.Figures = append(s.Figures,
			figure{Title: "Score at each rung", Caption: "A curve ends where its settings were dropped.", Chart: curves})
	}
	return s
}

// trialsSection lists the failed trials, then the others from the best settings down.
func trialsSection(r *sweep.Result) section {
	trials := grid{
		Head:    []string{"run", "score", "on fresh deals", "decisions", "status"},
		Caption: "Each interval is across deals, for one model.",
	}
	failures := grid{Title: "Failures", Head: []string{"run", "error"}}
	for _, trial := range head(r.Failures(), mostRows) {
		failures.add(text(filepath.Base(trial.Run)), text(trial.Error))
	}
	shared := maps.Clone(r.Trials[0].Settings)
	for _, table := range r.Tables {
		for _, standing := range table.Ranking {
			maps.DeleteFunc(shared, func(key string, value any) bool { return fmt.Sprint(standing.Settings[key]) != fmt.Sprint(value) })
			for _, i := range head(standing.Trials, mostRows-len(trials.Rows)) {
				t := r.Trials[i]
				trials.Rows = append(trials.Rows, []cell{
					{Text: filepath.Base(t.Run), Detail: standing.Name}, score(t.Score), score(t.Fresh),
					text(words.Amount(t.Decisions)), text(t.Status),
				})
			}
		}
	}
	common := grid{Title: "Settings of every trial", Caption: "The rest are train's defaults. Each run's config.json has them all."}
	for _, key := range slices.Sorted(maps.Keys(shared)) {
		common.add(text(key), text(shared[key]))
	}
	return section{Title: "Trials", Grids: []grid{failures, common, trials}}
}
