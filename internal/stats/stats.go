// Package stats holds the arithmetic of 95% confidence intervals.
package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// Margin returns how far Student's interval reaches each way from the mean of some samples.
// Below two samples it is infinite.
func Margin(standardError float64, samples int) float64 {
	if samples < 2 {
		return math.Inf(1)
	}
	return standardError * distuv.StudentsT{Sigma: 1, Nu: float64(samples - 1)}.Quantile(0.975)
}

// Unseen returns how common an outcome may be, and yet be missing from so many samples: about 3 in n.
func Unseen(samples int) float64 { return 1 - math.Pow(0.05, 1/float64(samples)) }

// Interval returns Student's interval for the mean of samples that lie from least to most.
// It leaves room for either extreme, which may be too rare to have been seen.
func Interval(mean, standardError float64, samples int, least, most float64) (low, high float64) {
	margin, unseen := Margin(standardError, samples), Unseen(samples)
	return max(mean-max(margin, unseen*(mean-least)), least), min(mean+max(margin, unseen*(most-mean)), most)
}

// Even reports whether an interval can be written as its mean ± its longer side: its two
// sides are nearly alike, and the longer one does not reach past least or most.
func Even(mean, low, high, least, most float64) bool {
	longer, shorter := max(mean-low, high-mean), min(mean-low, high-mean)
	return shorter >= 0.9*longer && least <= mean-longer && mean+longer <= most
}
