package eval

import "math"

// Stopping rules look at the result after every lookEvery sets, from firstLook on.
// Earlier, the variance is too poorly known.
const (
	firstLook = 200
	lookEvery = 100
)

// SPRT is a sequential probability ratio test between two scores, H0 below H1. If the
// true score is H0 or less it says [Better] at most 5% of the time, and if it is H1
// or more it says [NotBetter] at most 5% of the time. Between them it may say either.
type SPRT struct{ H0, H1 float64 }

// Verdict is what an [SPRT] found.
type Verdict string

// The verdicts.
const (
	Better    Verdict = "better"
	NotBetter Verdict = "not better"
	Undecided Verdict = "undecided" // the run ended first
)

// decisive is Wald's bound on the log-likelihood ratio, for errors of 5% each way.
var decisive = math.Log(0.95 / 0.05)

// evidence returns the log-likelihood ratio of H1 to H0, for a normal mean. The
// standard error is read from the interval, whose guards hold for samples that never differ.
func (s SPRT) evidence(i Interval) float64 {
	standardError := i.Margin() / z95
	return (s.H1 - s.H0) * (i.Mean - (s.H0+s.H1)/2) / (standardError * standardError)
}

func (SPRT) verdict(evidence float64) Verdict {
	switch {
	case evidence >= decisive:
		return Better
	case evidence <= -decisive:
		return NotBetter
	}
	return Undecided
}

// stopper applies the stopping rules.
type stopper struct {
	precision float64 // 0 for none
	test      *SPRT
	limit     float64 // samples lie from -limit to limit
	most      int     // sets

	evidence float64 // of the test, at the last look
	expected int     // a guess at the sets needed
}

// enough is called after each set, and reports whether either rule is met.
func (s *stopper) enough(t *Tally) bool {
	sets := t.Samples()
	if s.precision == 0 && s.test == nil || sets < firstLook || sets%lookEvery != 0 {
		return false
	}
	interval, done := t.Interval(-s.limit, s.limit), 0.0 // done grows about in step with the sets
	if s.precision > 0 {
		done = math.Pow(s.precision/interval.Margin(), 2)
	}
	if s.test != nil {
		s.evidence = s.test.evidence(interval)
		done = max(done, math.Abs(s.evidence)/decisive)
	}
	s.expected = int(min(max(float64(sets)/done, float64(sets+lookEvery)), float64(s.most)))
	return done >= 1
}
