package sweep

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/rlcard/rlcard/internal/store"
	"github.com/rlcard/rlcard/train/eval"
	"github.com/rlcard/rlcard/train/internal/seeds"
)

// finish gathers the outcomes of a sweep whose tasks are all done, and saves them.
func (s *Sweep) finish(ctx context.Context) (*Result, error) {
	r := &Result{Format: format, Dir: s.dir, Report: filepath.Join(s.dir, reportFile), Against: s.plan.Against, Plan: s.plan}
	r.Trials = make([]Trial, s.plan.Trials())
	for _, candidates := range s.plan.groups() {
		group, err := s.rank(ctx, r.Trials, candidates)
		if err != nil {
			return nil, err
		}
		r.Tables, r.Best = append(r.Tables, group), cmp.Or(r.Best, group.Best)
	}
	return r, store.WriteJSON(filepath.Join(s.dir, resultFile), r, "")
}

// rank compares the candidates of a table, and writes their trials to dst.
func (s *Sweep) rank(ctx context.Context, dst []Trial, candidates []int) (Group, error) {
	group := Group{Table: s.plan.Candidates[candidates[0]].Config.Table}
	all, finalists, err := s.halve(candidates, s.plan.Rungs)
	for _, e := range all {
		group.Ranking = append(group.Ranking, s.standing(dst, e))
	}
	slices.SortStableFunc(group.Ranking, func(a, b Standing) int {
		if len(a.Rungs) != len(b.Rungs) || a.Score == nil {
			return len(b.Rungs) - len(a.Rungs)
		}
		return cmp.Compare(b.Score.Mean, a.Score.Mean)
	})
	if len(finalists) == 0 {
		return group, err
	}
	if t := dst[finalists[0].bestTrial(s.plan.Rungs-1)]; t.Fresh != nil {
		group.Best = &Best{s.plan.Candidates[finalists[0].candidate].Name, t.Settings, t.Seed, t.Run, *t.Fresh}
	}
	final, err := s.final(finalists)
	if err == nil {
		group.Tournament, err = final.Merge(ctx)
	}
	return group, err
}

// standing sums up a candidate, and writes its trials to dst.
func (s *Sweep) standing(dst []Trial, e *entrant) Standing {
	c := s.plan.Candidates[e.candidate]
	standing := Standing{ID: candidateID(e.candidate), Name: c.Name, Settings: c.Settings, Status: Finished, Rungs: []eval.Interval{}, Trials: e.trials}
	if len(e.outcomes) < s.plan.Rungs {
		standing.Status = Dropped
	}
	for seed, trial := range e.trials {
		t := Trial{Settings: c.Settings, Seed: s.plan.Seeds[seed], Run: s.runDir(trial), Status: standing.Status}
		for stage, outcomes := range e.outcomes {
			if o := outcomes[seed]; o.Score == nil {
				t.Status, t.Error = Failed, cmp.Or(o.Error, "it has no score: run the sweep again")
			} else if stage == s.plan.Rungs {
				t.Fresh = o.Score
			} else {
				t.Score, t.Decisions, t.Seconds = o.Score, o.Decisions, o.Seconds
				t.Curve = append(append(t.Curve, o.Snapshots...), Point{o.Decisions, o.Seconds, o.CPUSeconds, *o.Score})
			}
		}
		dst[trial] = s.asItIsNow(t, e, trial)
	}
	for stage := range e.outcomes {
		if scores := e.scores(stage); scores == nil {
			standing.Status = Failed
		} else if score := seeds.MeanOnSharedDeals(scores); stage == s.plan.Rungs {
			standing.Fresh = &score
		} else {
			standing.Score, standing.Rungs = &score, append(standing.Rungs, score)
		}
	}
	return standing
}
