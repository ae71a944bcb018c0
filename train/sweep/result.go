package sweep

import (
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/eval"
	"github.com/rlcard/rlcard/train/tournament"
)

// Result is what a finished sweep found.
type Result struct {
	Format  int     `json:"format"`
	Dir     string  `json:"folder"`
	Report  string  `json:"report"`
	Against string  `json:"against"`
	Trials  []Trial `json:"trials"`
	Tables  []Group `json:"tables"`
	Best    *Best   `json:"best"` // of the first table that has one
	Plan    *Plan   `json:"-"`
}

// The statuses of a trial or a candidate.
const (
	Finished = "finished"
	Dropped  = "dropped"
	Failed   = "failed"
)

// Trial is one run. Its score is the latest of those that it was judged by.
type Trial struct {
	Settings  map[string]any `json:"settings"`
	Seed      uint64         `json:"seed"`
	Run       string         `json:"run"`
	Score     *eval.Interval `json:"score"`
	Status    string         `json:"status"`
	Decisions int            `json:"decisions"`
	Seconds   float64        `json:"seconds"`
	Fresh     *eval.Interval `json:"fresh,omitempty"` // a finalist's score on fresh deals
	Error     string         `json:"error,omitempty"`
	Curve     []Point        `json:"curve,omitempty"` // the scores of some snapshots, and that at each rung
}

// Point is a trial's score part of the way through its training.
type Point struct {
	Decisions  int           `json:"decisions"`
	Seconds    float64       `json:"seconds"`
	CPUSeconds float64       `json:"cpu_seconds"`
	Score      eval.Interval `json:"score"`
}

// Group compares the candidates that were trained for one table.
type Group struct {
	env.Table
	Ranking []Standing `json:"ranking"` // the best first
	Best    *Best      `json:"best"`
	// Tournament is among the best trial of each finalist, and the agent that they were scored against.
	Tournament *tournament.Result `json:"tournament"`
}

// Standing is how a candidate fared. Its intervals are across seeds.
type Standing struct {
	ID       string          `json:"id"` // with which its runs' names begin
	Name     string          `json:"name"`
	Settings map[string]any  `json:"settings"`
	Status   string          `json:"status"`
	Score    *eval.Interval  `json:"score"`
	Fresh    *eval.Interval  `json:"fresh,omitempty"`
	Rungs    []eval.Interval `json:"rungs"` // the score after each that it got through
	Trials   []int           `json:"trials"`
}

// Best is the best trial of the best candidate. Its score is from deals that played no part in picking it.
type Best struct {
	Name     string         `json:"name"`
	Settings map[string]any `json:"settings"`
	Seed     uint64         `json:"seed"`
	Run      string         `json:"run"`
	Score    eval.Interval  `json:"score"`
}

// Effort returns how long a candidate's trials trained, on average.
func (s Standing) Effort(trials []Trial) (decisions, seconds float64) {
	for _, trial := range s.Trials {
		decisions, seconds = decisions+float64(trials[trial].Decisions), seconds+trials[trial].Seconds
	}
	return decisions / float64(len(s.Trials)), seconds / float64(len(s.Trials))
}

// Failures lists the trials that failed.
func (r *Result) Failures() []Trial {
	return slices.DeleteFunc(slices.Clone(r.Trials), func(t Trial) bool { return t.Status != Failed })
}

// fits reports whether a result that was read from a file has all that a report shows.
func (r *Result) fits() bool {
	unknown := func(trial int) bool { return trial < 0 || trial >= len(r.Trials) }
	for _, table := range r.Tables {
		if len(table.Ranking) == 0 || table.Tournament != nil && !table.Tournament.Whole() {
			return false
		}
		for _, s := range table.Ranking {
			if len(s.Trials) != len(r.Plan.Seeds) || slices.ContainsFunc(s.Trials, unknown) || s.Score == nil && len(s.Rungs) > 0 ||
				s.Fresh != nil && slices.ContainsFunc(s.Trials, func(trial int) bool { return r.Trials[trial].Fresh == nil }) {
				return false
			}
		}
	}
	return len(r.Tables) > 0 && len(r.Trials) == r.Plan.Trials()
}
