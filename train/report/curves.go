package report

import (
	"slices"

	"github.com/rlcard/rlcard/train"
	"github.com/rlcard/rlcard/train/internal/chart"
)

func learningCurve(runs []Run) chart.Chart {
	scores := scoreCurves(runs, work(runs), 0)
	if scores.Longest() == 0 && !slices.ContainsFunc(runs, func(r Run) bool { return r.Config.EvalGames > 0 }) {
		return valueLoss.curves(runs)
	}
	return scores
}

// measure is a way to tell how far a run has come.
type measure struct {
	label string
	of    func(train.Metrics) float64
}

var (
	decisions = measure{"decisions", func(m train.Metrics) float64 { return float64(m.Decisions) }}
	moves     = measure{"moves", func(m train.Metrics) float64 { return float64(m.Moves) }}
	seconds   = measure{"seconds of training", func(m train.Metrics) float64 { return m.Seconds }}
)

// work counts decisions, unless the runs have played and met none.
func work(runs []Run) measure {
	if slices.ContainsFunc(runs, func(r Run) bool { return r.last().Decisions > 0 || r.last().Moves == 0 }) {
		return decisions
	}
	return moves
}

// eachRun draws a curve for each run, with a legend if there are several.
func eachRun(runs []Run, x measure, y chart.Axis, points func(Run) []chart.Point) chart.Lines {
	lines := chart.Lines{X: chart.Axis{Label: x.label, Zero: true}, Y: y, Series: make([]chart.Series, len(runs))}
	for i, r := range runs {
		lines.Series[i].Points = points(r)
		if len(runs) > 1 {
			lines.Series[i].Name = r.Name
		}
	}
	return lines
}

// scoreCurves draws the scores from an update on.
func scoreCurves(runs []Run, x measure, fromUpdate int) chart.Lines {
	return eachRun(runs, x, chart.Axis{Label: "score against greedy"}, func(r Run) (points []chart.Point) {
		for _, m := range r.Metrics {
			if m.Score != nil && m.Update >= fromUpdate {
				points = append(points, chart.Point{X: x.of(m), Y: *m.Score})
			}
		}
		return points
	})
}

func learningSection(runs []Run) section {
	s := section{Title: "Learning"}
	whole, closer := scoreCurves(runs, work(runs), 0), scoreCurves(runs, seconds, 1)
	if whole.Longest() == 0 {
		s.Text = "There are no scores: evaluation was off (--eval-games 0), or has yet to begin."
		return s
	}
	s.Figures = []figure{{
		Title: "Score against greedy", Chart: whole,
		Caption: "Mean points a round, from −1 to +1 and 0 among equals, on deals that are never trained on.",
	}}
	if closer.Longest() > 1 {
		s.Figures = append(s.Figures, figure{
			Title: "Close up, by the clock", Chart: closer,
			Caption: "The same scores without the untrained network's. Each comes from a short match, so the band is wide.",
		})
	}
	return s
}

// metric is a number that each update logs.
type metric struct {
	title, caption string
	axis           chart.Axis
	of             func(train.Metrics) float64
}

var valueLoss = metric{
	"Value loss", "The squared error of the network's forecast of its reward. Luck keeps it above 0, and it may rise as play sharpens.",
	chart.Axis{Label: "value loss", Zero: true}, func(m train.Metrics) float64 { return m.ValueLoss },
}

func metrics() []metric {
	return []metric{
		{
			"Policy loss", "The clipped objective, negated. The further below 0, the more an update found to improve.",
			chart.Axis{Label: "policy loss", Zero: true}, func(m train.Metrics) float64 { return m.PolicyLoss },
		},
		valueLoss,
		{
			"Entropy", "How undecided the policy is: 0.69 is a toss-up between two moves, and 0 is certainty.",
			chart.Axis{Label: "nats", Zero: true}, func(m train.Metrics) float64 { return m.Entropy },
		},
		{
			"Speed", "Playing and learning together, by the wall clock.",
			chart.Axis{Label: "decisions a second", Zero: true}, func(m train.Metrics) float64 { return m.DecisionsPerSecond },
		},
		{
			"Policy change", "How far each update moved the policy. Spikes suggest too high a learning rate.",
			chart.Axis{Label: "KL divergence", Zero: true}, func(m train.Metrics) float64 { return m.KL },
		},
		{
			"Learning rate", "The size of the optimiser's steps. A jump marks a run that was extended.",
			chart.Axis{Label: "learning rate", Zero: true}, func(m train.Metrics) float64 { return m.LearningRate },
		},
	}
}

// curves draws the metric, with neighbouring updates averaged where they would crowd.
// A run in which it is always 0 has a learner that does not log it.
func (m metric) curves(runs []Run) chart.Lines {
	const mostPoints = 200
	return eachRun(runs, decisions, m.axis, func(r Run) (points []chart.Point) {
		learned := slices.DeleteFunc(slices.Clone(r.Metrics), func(u train.Metrics) bool { return u.DecisionsPerSecond == 0 })
		if n := len(learned); n > 2 && learned[n-1].Decisions-learned[n-2].Decisions < r.Config.Rollout/2 {
			learned = learned[:n-1] // the scrap of a rollout that ends the budget would draw a spike
		}
		if !slices.ContainsFunc(learned, func(u train.Metrics) bool { return m.of(u) != 0 }) {
			return nil
		}
		for group := range slices.Chunk(learned, (len(learned)+mostPoints-1)/mostPoints) {
			var x, y float64
			for _, u := range group {
				x, y = x+decisions.of(u), y+m.of(u)
			}
			points = append(points, chart.Exact(x/float64(len(group)), y/float64(len(group))))
		}
		return points
	})
}

func trainingSection(runs []Run) section {
	s := section{Title: "Training"}
	for _, m := range metrics() {
		if lines := m.curves(runs); lines.Longest() > 0 {
			s.Figures = append(s.Figures, figure{Title: m.title, Caption: m.caption, Chart: lines})
		}
	}
	if s.Figures == nil {
		s.Text = "There is nothing to draw: no update has had a decision to learn from."
	}
	return s
}
