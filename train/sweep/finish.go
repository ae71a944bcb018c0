package sweep

import (
	"cmp"
	"context"
	"math"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/rlcard/rlcard/train/eval"
)

// Finish gathers the outcomes of a sweep whose job has ended, and saves them.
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
	return r, writeJSON(filepath.Join(s.dir, resultFile), r)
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
