package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"

	"github.com/rlcard/rlcard/internal/words"
	"github.com/rlcard/rlcard/train"
	"github.com/rlcard/rlcard/train/eval"
	"github.com/rlcard/rlcard/train/internal/chart"
	"github.com/rlcard/rlcard/train/internal/seeds"
	"github.com/rlcard/rlcard/train/sweep"
)

// The most that a report shows of each kind. The rest is in the result's file.
const (
	mostRows   = 500
	mostRanges = 20
	mostCurves = 8
	mostTables = 50

	longestLabel = 56 // in a chart; longer settings go by the number of their trials
)

// Sweep returns the report of a sweep's result.
func Sweep(r *sweep.Result) Report {
	p := page{
		Title:    "Sweep " + filepath.Base(r.Dir),
		Subtitle: fmt.Sprintf("Scored against %s. A score runs from -1 to +1, and is 0 among equals.", r.Against),
	}
	if p.Finding = SweepFinding(r, r.Tables[0]); len(r.Tables) > 1 {
		p.Finding = fmt.Sprintf("Each of the %d tables has its own winner. This is the first's. %s", len(r.Tables), p.Finding)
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
	p.Notes = append(p.Notes, head(r.Changed(), mostRanges)...)
	if len(r.Trials) > mostRows || len(r.Tables) > mostTables {
		p.Notes = append(p.Notes, "Long lists show only their first entries. All are in result.json.")
	}
	for _, table := range head(r.Tables, mostTables) {
		p.Sections = append(p.Sections, rankingSection(r, table))
		if table.Tournament != nil {
			final := tournamentPage("", r.Finalists(table))
			final.Sections[0].Title, final.Sections[0].Text = "The final", SweepFinal+" "+final.Subtitle+"."
			p.Sections = append(p.Sections, final.Sections...)
		}
	}
	p.Sections = append(p.Sections, trialsSection(r))
	report := p.report()
	report.CSV = sweepGroups(r, r.Tables...).csv()
	return report
}

// SweepFinal introduces the tournament that ends a sweep.
const SweepFinal = "The final ranks single models, the best trial of each finalist, on fresh deals. It does not rank their settings, since other seeds give other models."

// SweepFinding gives the verdict on the settings that a sweep tried at a table, and says what to do next.
func SweepFinding(r *sweep.Result, table sweep.Group) string {
	if table.Best == nil || table.Ranking[0].Fresh == nil {
		return "The sweep has no winner, since trials failed."
	}
	verdict, decided := settingsVerdict(r, table)
	next := "Train with these settings"
	if !decided {
		next = fmt.Sprintf("To tell the settings apart, sweep the finalists again with more seeds than %d, or against a stronger opponent", len(r.Plan.Seeds))
	}
	return fmt.Sprintf("On the settings: %s %s. If you only want a model, take %s.", verdict, next, table.Best.Run)
}

// settingsVerdict sets a table's winner against the other finalists, seed by seed, on fresh deals. It reports whether none of them is in doubt.
func settingsVerdict(r *sweep.Result, table sweep.Group) (verdict string, decided bool) {
	winner := table.Ranking[0]
	var margins []margin
	for _, other := range table.Ranking[1:] {
		var halves []eval.Interval // of the differences, which then lie in the range of a score
		for seed := 0; other.Fresh != nil && seed < len(r.Plan.Seeds); seed++ {
			a, b := r.Trials[winner.Trials[seed]].Ranked().Fresh, r.Trials[other.Trials[seed]].Ranked().Fresh
			mean, luck := (a.Mean-b.Mean)/2, math.Hypot(a.High-a.Low, b.High-b.Low)/4
			halves = append(halves, eval.Interval{Mean: mean, Low: mean - luck, High: mean + luck})
		}
		if halves != nil {
			half := seeds.MeanOnSharedDeals(halves)
			margins = append(margins, margin{other.Name, eval.Interval{Mean: 2 * half.Mean, Low: 2 * half.Low, High: 2 * half.High}, [2]int{len(halves), len(halves)}})
		}
	}
	slices.SortStableFunc(margins, func(a, b margin) int { return cmp.Compare(a.lead.Low, b.lead.Low) })
	switch {
	case len(r.Plan.Seeds) == 1 && margins != nil:
		return fmt.Sprintf("%s scored most, but with one seed it is too close to call.", winner.Name), false
	case len(r.Plan.Seeds) == 1:
		return fmt.Sprintf("The winner, %s, scores %s on fresh deals.", winner.Name, inWords(*r.Trials[winner.Trials[0]].Ranked().Fresh)), true
	case margins == nil:
		return fmt.Sprintf("The winner, %s, scores %s on fresh deals, over %d seeds.", winner.Name, inWords(*winner.Fresh), len(r.Plan.Seeds)), true
	}
	return leadInWords(winner.Name, margins, "on fresh deals"), margins[0].lead.Low > 0
}

// sweepGroups lists the settings of some tables, from the best down, with a run for each trial's curve.
func sweepGroups(r *sweep.Result, tables ...sweep.Group) (all groups) {
	for _, table := range tables {
		for _, standing := range table.Ranking {
			g := group{name: standing.Name, sharedDeals: true}
			for _, trial := range standing.Trials {
				run := Run{Config: train.Config{Table: table.Table, EvalAgainst: r.Against}}
				for _, p := range r.Trials[trial].Curve {
					run.Metrics = append(run.Metrics, train.Metrics{Decisions: p.Decisions, Seconds: p.Seconds, CPUSeconds: p.CPUSeconds, Score: &p.Score})
				}
				g.runs = append(g.runs, run)
			}
			all = append(all, g)
		}
	}
	return all
}

// chartedGroups returns the best settings of a table, with names that fit a chart.
func chartedGroups(r *sweep.Result, table sweep.Group) groups {
	table.Ranking = head(table.Ranking, mostCurves)
	all := sweepGroups(r, table)
	for i, standing := range table.Ranking {
		all[i].name = chartName(standing)
	}
	return all
}

func chartName(s sweep.Standing) string {
	if len(s.Name) > longestLabel {
		return "trials " + s.ID
	}
	return s.Name
}

func head[T any](list []T, n int) []T { return list[:min(len(list), n)] }

func rankingSection(r *sweep.Result, table sweep.Group) section {
	s := section{Title: table.String()}
	if best := table.Best; best != nil {
		s.Text = fmt.Sprintf("The best trial is %s, with seed %d, in %s.", best.Name, best.Seed, best.Run)
	}
	if len(r.Tables) > 1 {
		s.Text = SweepFinding(r, table) + " " + s.Text
	}
	ranking := grid{
		Head:    []string{"settings", "score", "on fresh deals", "decisions", "seconds", "status"},
		Caption: "Means and intervals across seeds. The score picked the winner, and so flatters it: quote the one on fresh deals.",
	}
	ranges := chart.Ranges{X: chart.Axis{Label: "score"}}
	for place, standing := range head(table.Ranking, mostRows) {
		decisions, seconds := standing.Effort(r.Trials)
		ranking.Rows = append(ranking.Rows, []cell{
			{Text: standing.Name, Detail: "trials " + standing.ID}, score(standing.Score), score(standing.Fresh),
			text(words.Amount(decisions)), text(fmt.Sprintf("%.1f", seconds)), text(standing.Status),
		})
		if place < mostRanges && len(standing.Rungs) == r.Plan.Rungs {
			ranges.Names, ranges.Values = append(ranges.Names, chartName(standing)), append(ranges.Values, *standing.Score)
		}
	}
	s.Grids, s.Figures = []grid{ranking}, chartedGroups(r, table).learningFigures()
	if ranges.Names != nil {
		s.Figures = append(s.Figures,
			figure{Title: "Score after the full budget", Caption: "With intervals across seeds.", Chart: ranges})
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
