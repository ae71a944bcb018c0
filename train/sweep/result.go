package sweep

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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
	// AsRanked, for a trial that someone has since trained further, is what the sweep ranked its settings by.
	// The scores, the decisions and the seconds above are then those of the model as it is now.
	AsRanked *Trial `json:"as_ranked,omitempty"`
}

// Ranked returns the trial as it was at the end of its share of the budget.
func (t Trial) Ranked() Trial { return *cmp.Or(t.AsRanked, &t) }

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
		decisions, seconds = decisions+float64(trials[trial].Ranked().Decisions), seconds+trials[trial].Ranked().Seconds
	}
	return decisions / float64(len(s.Trials)), seconds / float64(len(s.Trials))
}

// Failures lists the trials that failed.
func (r *Result) Failures() []Trial {
	return slices.DeleteFunc(slices.Clone(r.Trials), func(t Trial) bool { return t.Status != Failed })
}

// Changed says, of each trial that someone has trained further, what it scores now.
func (r *Result) Changed() (notes []string) {
	for _, t := range r.Trials {
		if t.AsRanked != nil && t.Score != nil {
			notes = append(notes, fmt.Sprintf("%s has been trained further, to %d decisions, and now scores %+.3f [%+.3f, %+.3f]. Its settings are still ranked by its first %d.",
				t.Run, t.Decisions, t.Score.Mean, t.Score.Low, t.Score.High, t.AsRanked.Decisions))
		}
	}
	return notes
}

// Finalists returns a table's tournament with each trial called by its settings, or nil if it had none.
func (r *Result) Finalists(table Group) *tournament.Result {
	if table.Tournament == nil {
		return nil
	}
	return table.Tournament.Renamed("single player", func(name string) string {
		id, seed, _ := strings.Cut(strings.TrimPrefix(name, "trials/"), "-seed")
		if at := slices.IndexFunc(table.Ranking, func(s Standing) bool { return s.ID == id }); at >= 0 {
			return fmt.Sprintf("%s, seed %s", table.Ranking[at].Name, seed)
		}
		return name
	})
}

// fits reports whether a result that was read from a file has all that a report shows.
func (r *Result) fits() bool {
	unknown := func(trial int) bool { return trial < 0 || trial >= len(r.Trials) }
	for _, table := range r.Tables {
		if len(table.Ranking) == 0 {
			return false
		}
		for _, s := range table.Ranking {
			if len(s.Trials) != len(r.Plan.Seeds) || slices.ContainsFunc(s.Trials, unknown) || s.Score == nil && len(s.Rungs) > 0 ||
				s.Fresh != nil && slices.ContainsFunc(s.Trials, func(trial int) bool { return r.Trials[trial].Ranked().Fresh == nil }) {
				return false
			}
		}
	}
	return len(r.Tables) > 0 && len(r.Trials) == r.Plan.Trials()
}
