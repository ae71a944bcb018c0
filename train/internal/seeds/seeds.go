// Package seeds sums up the scores of runs that differ only in their seed.
package seeds

import (
	"math"

	"github.com/rlcard/rlcard/internal/stats"
	"github.com/rlcard/rlcard/train/eval"
)

// MeanOnSharedDeals returns Student's interval for the mean of some runs' scores. They met the same
// deals, so the luck of those does not show in their spread, and is added. One run says
// nothing of the others, so its interval is the whole range.
func MeanOnSharedDeals(scores []eval.Interval) eval.Interval {
	var tally eval.Tally
	deals := 0.0
	for _, score := range scores {
		tally.Add(score.Mean, 1)
		deals += (score.High - score.Low) / 2 / float64(len(scores))
	}
	mean, standardError := tally.Mean()
	margin := math.Hypot(stats.Margin(standardError, len(scores)), deals)
	return eval.Interval{Mean: mean, Low: max(mean-margin, -1), High: min(mean+margin, 1)}
}
