package eval

import (
	"encoding/json"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// Interval is an estimate with its 95% confidence interval.
type Interval struct {
	Mean float64 `json:"mean"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

func (i Interval) String() string { return fmt.Sprintf("%.3f [%.3f, %.3f]", i.Mean, i.Low, i.High) }

// MarshalJSON writes an upper end that nothing bounds as null.
func (i Interval) MarshalJSON() ([]byte, error) {
	if math.IsInf(i.High, 1) {
		return fmt.Appendf(nil, `{"mean":%v,"low":%v,"high":null}`, i.Mean, i.Low), nil
	}
	type plain Interval
	return json.Marshal(plain(i))
}

// Tally estimates a mean from independent samples. A sample may be a cluster of
// linked observations, such as the games of one set of deals.
type Tally struct {
	samples            int
	sum, count         float64
	sum2, both, count2 float64 // of the squares and the products
}

// Add takes one sample: the sum of its observations, and how many there were.
func (t *Tally) Add(sum, count float64) {
	if count == 0 {
		return
	}
	sum = math.Round(sum*1e12) / 1e12 // so that thirds which cancel leave exactly 0
	t.samples++
	t.sum, t.count = t.sum+sum, t.count+count
	t.sum2, t.both, t.count2 = t.sum2+sum*sum, t.both+sum*count, t.count2+count*count
}

// Samples returns how many samples had any observations.
func (t *Tally) Samples() int { return t.samples }

// Mean returns the mean observation and its standard error, which is infinite below two samples.
func (t *Tally) Mean() (mean, standardError float64) {
	if t.samples > 0 {
		mean = t.sum / t.count
	}
	if t.samples < 2 {
		return mean, math.Inf(1)
	}
	n := float64(t.samples)
	residuals := max(t.sum2-2*mean*t.both+mean*mean*t.count2, 0)
	return mean, math.Sqrt(residuals*n/(n-1)) / t.count
}

// Interval returns Student's interval for the mean of observations that lie from
// least to most, which may be +Inf. Samples that rarely or never differ show too
// little variance, so it is widened where needed to allow for outcomes at either
// extreme that are too rare to have been seen: about 3 in Samples.
func (t *Tally) Interval(least, most float64) Interval {
	mean, standardError := t.Mean()
	if t.samples < 2 {
		return Interval{mean, least, most}
	}
	n := float64(t.samples)
	margin := standardError * distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975)
	unseen := 1 - math.Pow(0.05, 1/n)
	below, above := margin, margin
	if !math.IsInf(most, 1) {
		below, above = max(margin, unseen*(mean-least)), max(margin, unseen*(most-mean))
	}
	return Interval{mean, max(mean-below, least), min(mean+above, most)}
}
