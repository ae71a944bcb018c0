// Package seeds sums up the scores of runs that differ only in their seed.
package seeds

import (
	"math"

	"github.com/rlcard/rlcard/internal/stats"
	"github.com/rlcard/rlcard/train/eval"
)

// Mean returns Student's interval for the mean of some runs' scores, each on deals of its own.
// One run says nothing of the others, so its interval is the whole range.
func Mean(scores []eval.Interval) eval.Interval { return mean(scores, 0) }

// MeanOnSharedDeals is Mean for runs that met the same deals. The luck of those does not show in their spread, and is added.
func MeanOnSharedDeals(scores []eval.Interval) eval.Interval {
	luck := 0.0
	for _, score := range scores {
		luck += (score.High - score.Low) / 2 / float64(len(scores))
	}
	return mean(scores, luck)
}

func mean(scores []eval.Interval, sharedMargin float64) eval.Interval {
	var tally eval.Tally
	for _, score := range scores {
		tally.Add(score.Mean, 1)
	}
	mean, standardError := tally.Mean()
	margin := math.Hypot(stats.Margin(standardError, len(scores)), sharedMargin)
	return eval.Interval{Mean: mean, Low: max(mean-margin, -1), High: min(mean+margin, 1)}
}
