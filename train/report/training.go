package report

import (
	"slices"

	"github.com/rlcard/rlcard/train"
	"github.com/rlcard/rlcard/train/eval"
	"github.com/rlcard/rlcard/train/internal/chart"
	"github.com/rlcard/rlcard/train/internal/seeds"
)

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
func (m metric) curves(all groups) chart.Lines {
	const mostPoints = 200
	return all.lines(decisions, m.axis, plainMean, func(r Run) (points []chart.Point) {
		learned := slices.DeleteFunc(slices.Clone(r.Metrics), func(u train.Metrics) bool { return u.DecisionsPerSecond == 0 })
		if n := len(learned); n > 2 && learned[n-1].Decisions-learned[n-2].Decisions < r.Config.Rollout/2 {
			learned = learned[:n-1] // the scrap of a rollout that ends the budget would draw a spike
		}
		if !slices.ContainsFunc(learned, func(u train.Metrics) bool { return m.of(u) != 0 }) {
			return nil
		}
		for chunk := range slices.Chunk(learned, (len(learned)+mostPoints-1)/mostPoints) {
			var x, y float64
			for _, u := range chunk {
				x, y = x+decisions.of(u), y+m.of(u)
			}
			points = append(points, chart.Exact(x/float64(len(chunk)), y/float64(len(chunk))))
		}
		return points
	})
}

// plainMean is a mean over seeds with no band, which would hide the shape of a loss.
func plainMean(_ group, values []eval.Interval) eval.Interval {
	return chart.Exact(0, seeds.Mean(values).Mean).Y
}

func trainingSection(all groups) section {
	s := section{Title: "Training"}
	for _, m := range metrics() {
		if lines := m.curves(all); lines.Longest() > 0 {
			s.Figures = append(s.Figures, figure{Title: m.title, Caption: m.caption, Chart: lines})
		}
	}
	if s.Figures == nil {
		s.Text = "There is nothing to draw: no update has had a decision to learn from."
	}
	return s
}
