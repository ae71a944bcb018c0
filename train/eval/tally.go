package eval

import (
	"encoding/json"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/rlcard/rlcard/internal/stats"
)

// z95 is how many standard errors a normal 95% interval reaches each way.
var z95 = distuv.UnitNormal.Quantile(0.975)

// Tally estimates a mean from independent samples. A sample may be a cluster of
// linked observations, such as the games of one set of deals.
type Tally struct{ sums [powers]float64 }

// A Tally sums these products of each sample's sum s and count c.
const (
	one = iota
	s1
	c1
	s2
	s1c1
	c2
	s3
	s2c1
	s1c2
	c3
	powers
)

// Add takes one sample: the sum of its observations, and how many there were.
func (t *Tally) Add(sum, count float64) {
	if count == 0 {
		return
	}
	s, c := math.Round(sum*1e12)/1e12, count // so that thirds which cancel leave exactly 0
	t.Merge(Tally{[powers]float64{1, s, c, s * s, s * c, c * c, s * s * s, s * s * c, s * c * c, c * c * c}})
}

// Merge takes all the samples of another Tally.
func (t *Tally) Merge(other Tally) {
	for i, sum := range &other.sums {
		t.sums[i] += sum
	}
}

// MarshalJSON writes a list of sums, so that tallies made apart can be stored and merged.
func (t Tally) MarshalJSON() ([]byte, error) { return json.Marshal(t.sums) }

// UnmarshalJSON reads what MarshalJSON wrote.
func (t *Tally) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &t.sums) }

// Samples returns how many samples had any observations.
func (t *Tally) Samples() int { return int(t.sums[one]) }

// Mean returns the mean observation and its standard error, which is infinite below two samples.
func (t *Tally) Mean() (mean, standardError float64) {
	n := t.sums[one]
	if n > 0 {
		mean = t.sums[s1] / t.sums[c1]
	}
	if n < 2 {
		return mean, math.Inf(1)
	}
	squares, _ := t.residuals(mean)
	return mean, math.Sqrt(squares*n/(n-1)) / t.sums[c1]
}

// residuals sums the squares and the cubes of s - m·c. Both are 0 where only rounding is left.
func (t *Tally) residuals(m float64) (squares, cubes float64) {
	x := &t.sums
	if squares = x[s2] - 2*m*x[s1c1] + m*m*x[c2]; squares <= 1e-9*x[s2] {
		return 0, 0
	}
	return squares, x[s3] - 3*m*x[s2c1] + 3*m*m*x[s1c2] - m*m*m*x[c3]
}

// Interval returns the 95% interval for the mean of observations that lie from least
// to most, which may be +Inf. It is Student's interval, with two guards for samples
// that rarely or never differ, and so show too little variance.
func (t *Tally) Interval(least, most float64) Interval {
	mean, standardError := t.Mean()
	n := t.sums[one]
	if n < 2 {
		return Interval{mean, least, most}
	}
	margin := stats.Margin(standardError, t.Samples())
	below, above := margin, margin

	// Were the true mean further along a long tail, the variance would be larger too.
	// That side reaches as far as Wilson's interval does for a rare event.
	if squares, cubes := t.residuals(mean); squares > 0 {
		if lean := z95 * z95 / 2 * cubes / squares / t.sums[c1]; lean > 0 {
			above = lean + math.Hypot(lean, above)
		} else {
			below = -lean + math.Hypot(lean, below)
		}
	}
	// Either extreme may be too rare to have been seen: up to about 3 in n.
	if !math.IsInf(most, 1) {
		unseen := stats.Unseen(t.Samples())
		if n < 100 { // this room would swamp a small sample that plainly varies, so there it fades with the spread
			spread := standardError * math.Sqrt(n) / ((most - least) / 10)
			unseen *= max(1-spread*spread, 0)
		}
		below, above = max(below, unseen*(mean-least)), max(above, unseen*(most-mean))
	}
	return Interval{mean, max(mean-below, least), min(mean+above, most)}
}
