package sweep

import (
	"cmp"
	"context"
	"errors"
	"math"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/rlcard/rlcard/cmd/internal/tournament"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/eval"
)

// Result is what a finished sweep found.
type Result struct {
	Format  int     `json:"format"`
	Dir     string  `json:"folder"`
	Report  string  `json:"report"`
	Against string  `json:"against"`
	Trials  []Trial `json:"trials"`
	Tables  []Table `json:"tables"`
	Best    *Best   `json:"best"` // of the first table that has one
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
}

// Table compares the candidates that were trained for one table.
type Table struct {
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

// Finish gathers the outcomes of a sweep whose job has ended, and saves them with a report.
func (s *Sweep) Finish(ctx context.Context) (*Result, error) {
	r := &Result{Format: format, Dir: s.dir, Report: filepath.Join(s.dir, reportFile), Against: s.plan.Against}
	r.Trials = make([]Trial, s.plan.Trials())
	for _, group := range s.plan.groups() {
		table, err := s.table(ctx, r.Trials, group)
		if err != nil {
			return nil, err
		}
		r.Tables, r.Best = append(r.Tables, table), cmp.Or(r.Best, table.Best)
	}
	return r, errors.Join(writeJSON(filepath.Join(s.dir, resultFile), r), s.Report(r).Write(r.Report))
}

// table ranks a group of candidates, and writes their trials to dst.
func (s *Sweep) table(ctx context.Context, dst []Trial, group []int) (table Table, err error) {
	table.Table = s.plan.Candidates[group[0]].Config.Table
	var entered []int
	stages := map[int]int{} // how many each candidate entered
	for stage := range s.plan.Rungs + 1 {
		if entered, err = s.survivors(group, stage); err != nil {
			return table, err
		}
		for _, candidate := range entered {
			stages[candidate]++
		}
	}
	for _, candidate := range group {
		standing, err := s.standing(dst, candidate, stages[candidate])
		if err != nil {
			return table, err
		}
		table.Ranking = append(table.Ranking, standing)
	}
	slices.SortStableFunc(table.Ranking, func(a, b Standing) int {
		if len(a.Rungs) != len(b.Rungs) || a.Score == nil {
			return len(b.Rungs) - len(a.Rungs)
		}
		return cmp.Compare(b.Score.Mean, a.Score.Mean)
	})
	if len(entered) == 0 {
		return table, nil
	}
	best, err := s.bestTrial(entered[0])
	if err != nil {
		return table, err
	}
	if t := dst[best]; t.Fresh != nil {
		table.Best = &Best{s.plan.Candidates[entered[0]].Name, t.Settings, t.Seed, t.Run, *t.Fresh}
	}
	final, err := s.final(entered)
	if err == nil {
		table.Tournament, err = final.Merge(ctx)
	}
	return table, err
}

// standing sums up a candidate that entered some stages, and writes its trials to dst.
func (s *Sweep) standing(dst []Trial, candidate, stages int) (Standing, error) {
	c := s.plan.Candidates[candidate]
	standing := Standing{
		ID: candidateID(candidate), Name: c.Name, Settings: c.Settings,
		Status: Finished, Rungs: []eval.Interval{}, Trials: s.plan.trialsOf(candidate),
	}
	if stages < s.plan.Rungs {
		standing.Status = Dropped
	}
	for i, trial := range standing.Trials {
		dst[trial] = Trial{Settings: c.Settings, Seed: s.plan.Seeds[i], Run: s.runDir(trial), Status: standing.Status}
	}
	for stage := range stages {
		var scores []eval.Interval
		for _, trial := range standing.Trials {
			o, err := s.outcome(trial, stage)
			if err != nil {
				return standing, err
			}
			t := &dst[trial]
			if o.Score == nil {
				t.Status, t.Error, standing.Status = Failed, cmp.Or(o.Error, "it has no score: run the sweep again"), Failed
				continue
			}
			scores = append(scores, *o.Score)
			if stage == s.plan.Rungs {
				t.Fresh = o.Score
			} else {
				t.Score, t.Decisions, t.Seconds = o.Score, o.Decisions, o.Seconds
			}
		}
		if standing.Status == Failed {
			break
		}
		if score := acrossSeeds(scores); stage == s.plan.Rungs {
			standing.Fresh = &score
		} else {
			standing.Score, standing.Rungs = &score, append(standing.Rungs, score)
		}
	}
	return standing, nil
}

// acrossSeeds is Student's interval for the mean over seeds. The seeds share their deals,
// so the luck of those does not show in their spread, and is added. One seed says
// nothing of the others, so its interval is the whole range.
func acrossSeeds(scores []eval.Interval) eval.Interval {
	var tally eval.Tally
	n, deals := float64(len(scores)), 0.0
	for _, score := range scores {
		tally.Add(score.Mean, 1)
		deals += (score.High - score.Low) / 2 / n
	}
	mean, standardError := tally.Mean()
	if n < 2 {
		return eval.Interval{Mean: mean, Low: -1, High: 1}
	}
	margin := math.Hypot(standardError*distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975), deals)
	return eval.Interval{Mean: mean, Low: max(mean-margin, -1), High: min(mean+margin, 1)}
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

// fits reports whether a result that was read from a file has all that a report of the plan shows.
func (r *Result) fits(plan *Plan) bool {
	unknown := func(trial int) bool { return trial < 0 || trial >= len(r.Trials) }
	for _, table := range r.Tables {
		if table.Tournament != nil && !table.Tournament.Whole() {
			return false
		}
		for _, s := range table.Ranking {
			if slices.ContainsFunc(s.Trials, unknown) || (s.Score == nil && len(s.Rungs) > 0) {
				return false
			}
		}
	}
	return len(r.Tables) > 0 && len(r.Trials) == plan.Trials()
}
