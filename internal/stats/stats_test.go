package stats

import (
	"math"
	"testing"
)

func TestKnownIntervals(t *testing.T) {
	for _, c := range []struct {
		standardError float64
		samples       int
		low, high     float64
	}{
		{0.2, 11, 0.5 - 0.2*2.2281, 0.5 + 0.2*2.2281},  // Student's t with 10 degrees of freedom
		{0, 300, 0.5 - 1.5*0.00994, 0.5 + 0.5*0.00994}, // the rule of three
		{0.2, 2, -1, 1},
		{math.Inf(1), 1, -1, 1},
		{0, 0, -1, 1},
	} {
		if low, high := Interval(0.5, c.standardError, c.samples, -1, 1); !(math.Abs(low-c.low)+math.Abs(high-c.high) < 1e-4) {
			t.Errorf("%+v: got %v to %v", c, low, high)
		}
	}
}
