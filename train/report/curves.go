package report

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"

	"github.com/rlcard/rlcard/internal/words"
	"github.com/rlcard/rlcard/train"
	"github.com/rlcard/rlcard/train/eval"
	"github.com/rlcard/rlcard/train/internal/chart"
)

// measure is a way to tell how far a run has come.
type measure struct {
	key, label string
	of         func(train.Metrics) float64
}

var (
	decisions  = measure{"decisions", "decisions", func(m train.Metrics) float64 { return float64(m.Decisions) }}
	moves      = measure{"moves", "moves", func(m train.Metrics) float64 { return float64(m.Moves) }}
	seconds    = measure{"seconds", "seconds of training", func(m train.Metrics) float64 { return m.Seconds }}
	cpuSeconds = measure{"cpu_seconds", "CPU seconds", func(m train.Metrics) float64 { return m.CPUSeconds }}
)

// work counts decisions, unless the runs have played and met none.
func (all groups) work() measure {
	if slices.ContainsFunc(all.runs(), func(r Run) bool { return r.last().Decisions > 0 || r.last().Moves == 0 }) {
		return decisions
	}
	return moves
}

// time counts CPU time, unless a run is from a release that logged only the clock's.
func (all groups) time() measure {
	for _, r := range all.runs() {
		if first := slices.IndexFunc(r.Metrics, func(m train.Metrics) bool { return m.Decisions > 0 }); first >= 0 && r.Metrics[first].CPUSeconds == 0 {
			return seconds
		}
	}
	return cpuSeconds
}

// against names the opponent of the learning curves, or returns "" if they have several.
func (all groups) against() string {
	first := all[0].runs[0].Config.Against()
	if slices.ContainsFunc(all.runs(), func(r Run) bool { return r.Config.Against() != first }) {
		return ""
	}
	return first
}

// lines draws a mean curve for each group, with a legend if there are several.
func (all groups) lines(x measure, y chart.Axis, mean func(group, []eval.Interval) eval.Interval, of func(Run) []chart.Point) chart.Lines {
	lines := chart.Lines{X: chart.Axis{Label: x.label, Zero: true}, Y: y, Series: make([]chart.Series, len(all))}
	if first := all[0].runs[0]; x.key == decisions.key { // a run with only a time limit has no plan, so a million stands in
		lines.X.Planned = cmp.Or(float64(first.Config.Steps), 1e6)
	}
	for i, g := range all {
		lines.Series[i].Points, _ = g.curve(of, func(values []eval.Interval) eval.Interval { return mean(g, values) })
		if len(all) > 1 {
			lines.Series[i].Name = g.name
		}
	}
	return lines
}

// scores returns a run's learning curve. Of a very long one, it keeps the last point and evenly spaced others.
func (x measure) scores(r Run) (points []chart.Point) {
	const most = 400
	scored := slices.DeleteFunc(slices.Clone(r.Metrics), func(m train.Metrics) bool { return m.Score == nil })
	for i, m := range scored {
		if i == 0 && m.Decisions == 0 { // every curve starts at 0, so that the seeds share their first point
			m.Seconds, m.CPUSeconds = 0, 0
		}
		if i%(1+len(scored)/most) == 0 || i == len(scored)-1 {
			points = append(points, chart.Point{X: x.of(m), Y: *m.Score})
		}
	}
	return points
}

func (all groups) scoreCurves(x measure) chart.Lines {
	label := "score"
	if against := all.against(); against != "" && len(against) <= longestLabel/2 {
		label = "score against " + against
	}
	return all.lines(x, chart.Axis{Label: label}, group.mean, x.scores)
}

// learningCurve is the one chart that stands for some runs.
func (all groups) learningCurve(byTime bool) chart.Chart {
	x := all.work()
	if byTime {
		x = all.time()
	}
	scores := all.scoreCurves(x)
	if scores.Longest() == 0 && !slices.ContainsFunc(all.runs(), func(r Run) bool { return r.Config.EvalGames > 0 }) {
		return valueLoss.curves(all)
	}
	return scores
}

// learningFigures draws the scores by decisions and by time. It returns none if there are no scores.
func (all groups) learningFigures() []figure {
	whole, closer := all.scoreCurves(all.work()), all.scoreCurves(all.time())
	if whole.Longest() == 0 {
		return nil
	}
	title, band := "Score against "+all.against(), "Each score comes from a short match, so the band is wide."
	if all.against() == "" {
		title = "Score against each run's own opponent"
	}
	if len(all.runs()) > len(all) {
		band = "A curve of several seeds is their mean, and its band is across them. It ends where the shortest run does."
	}
	figures := []figure{{Title: title, Chart: whole, Caption: "Mean points a round, from −1 to +1 and 0 among equals, on deals that are never trained on. " + band}}
	for i, s := range closer.Series {
		if len(s.Points) > 0 {
			closer.Series[i].Points = s.Points[1:]
		}
	}
	if closer.Longest() > 1 {
		figures = append(figures, figure{Title: "Close up, by " + closer.X.Label, Chart: closer, Caption: "The same scores, without the first."})
	}
	return figures
}

// mixFigures draws the score at each table of a run that has a mix.
func mixFigures(r Run) []figure {
	tables, _ := r.Config.MixTables() // none, if this program lacks the run's parts
	lines := chart.Lines{X: chart.Axis{Label: decisions.label, Zero: true}, Y: chart.Axis{Label: "score"}}
	for i, name := range tableNames(tables) {
		series := chart.Series{Name: name}
		for _, m := range r.Metrics {
			if m.Update > 0 && i < len(m.Scores) {
				series.Points = append(series.Points, chart.Point{X: decisions.of(m), Y: m.Scores[i]})
			}
		}
		lines.Series = append(lines.Series, series)
	}
	if lines.Longest() == 0 {
		return nil
	}
	return []figure{{Title: "At each table of the mix", Chart: lines, Caption: "The other curves are the mean of these."}}
}

// csv writes the points of the learning curves, by decisions and by time.
func (all groups) csv() []byte {
	rows := [][]string{{"settings", "table", "against", "seeds", "by", "x", "mean", "low", "high"}}
	for _, x := range []measure{all.work(), all.time()} {
		for _, g := range all {
			points, count := g.curve(x.scores, g.mean)
			for _, p := range points {
				config := g.runs[0].Config
				row := []string{words.Cell(g.name), words.Cell(fmt.Sprint(config.Table)), words.Cell(config.Against()), fmt.Sprint(count), x.key}
				for _, number := range []float64{p.X, p.Y.Mean, p.Y.Low, p.Y.High} {
					row = append(row, strconv.FormatFloat(number, 'f', -1, 64))
				}
				rows = append(rows, row)
			}
		}
	}
	var file bytes.Buffer
	_ = csv.NewWriter(&file).WriteAll(rows) // to memory
	return file.Bytes()
}
