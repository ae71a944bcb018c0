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

// Verdict is which hypothesis an [SPRT] accepted. Its words compare the score with the
// other hypothesis, and not with 0: when H0 is below 0, an equal agent is Better.
type Verdict string

// The verdicts.
const (
	Better    Verdict = "better"     // H1 was accepted, so the score is above H0
	NotBetter Verdict = "not better" // H0 was accepted, so the score is below H1
	Undecided Verdict = "undecided"  // the run ended first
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

// Explain words a verdict so that it says no more than the test has shown. To accept H1 shows only that the score is
// above H0, and to accept H0 only that it is below H1, so the words depend on where those lie.
func (s SPRT) Explain(verdict Verdict) (words Verdict, accepted string) {
	switch above, below := verdict == Better, verdict == NotBetter; {
	case above && s.H0 >= 0:
		return "better", "H1"
	case above && s.H1 >= 0:
		return "not worse", "H1"
	case above:
		return "above", "H1"
	case below && s.H1 <= 0:
		return "worse", "H0"
	case below && s.H0 <= 0:
		return "not better", "H0"
	case below:
		return "below", "H0"
	}
	return verdict, ""
}

// enough is called after each set, and reports whether either rule is met.
func (m *match) enough(t *Tally) bool {
	o, sets := &m.options, t.Samples()
	if o.Precision == 0 && o.SPRT == nil || sets < firstLook || sets%lookEvery != 0 {
		return false
	}
	interval, done := t.Interval(-o.limit(), o.limit()), 0.0 // done grows about in step with the sets
	if o.Precision > 0 {
		done = math.Pow(o.Precision/interval.Margin(), 2)
	}
	if o.SPRT != nil {
		m.evidence = o.SPRT.evidence(interval)
		done = max(done, math.Abs(m.evidence)/decisive)
	}
	m.expected = int(min(max(float64(sets)/done, float64(sets+lookEvery)), float64(m.sets)))
	return done >= 1
}
