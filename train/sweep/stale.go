package sweep

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/internal/store"
	"github.com/rlcard/rlcard/train"
)

// rescored is the scores of a trial that someone has trained further. They describe its
// model, and play no part in the ranking, which compares settings at equal budgets.
type rescored struct {
	Picking outcome `json:"picking"`
	Fresh   outcome `json:"fresh"`
}

func (s *Sweep) rescoredPath(trial int) string {
	return filepath.Join(s.runDir(trial), "score-now.json")
}

// model returns a digest of a trial's model, or "" if it has none.
func (s *Sweep) model(trial int) string {
	return agents.Digest(filepath.Join(s.runDir(trial), agents.ModelFile), nil) // that of a file is the same at any table
}

// changedModel returns the digest of a trial's model if that is not the one by which it was last judged, and otherwise "".
func (s *Sweep) changedModel(e *entrant, trial int) string {
	var judged outcome
	for _, outcomes := range e.outcomes {
		if o := outcomes[slices.Index(e.trials, trial)]; o.Score != nil {
			judged = o
		}
	}
	model := s.model(trial)
	if judged.Score == nil || judged.Model == model {
		return ""
	} else if judged.Model == "" { // its decisions must tell
		if last, err := lastUpdate(s.runDir(trial)); err != nil || last.Decisions == judged.Decisions {
			return ""
		}
	}
	return model
}

// rescored returns the zero value for a trial that has not been scored again, or whose scores cannot be read.
func (s *Sweep) rescored(trial int) (r rescored) {
	if store.ReadJSON(s.rescoredPath(trial), store.Unversioned, &r) != nil {
		return rescored{}
	}
	return r
}

// stale lists the trials whose models have changed since they were last scored.
func (s *Sweep) stale(all []*entrant) (tasks []task) {
	for _, e := range all {
		for _, trial := range e.trials {
			if model := s.changedModel(e, trial); model != "" && model != s.rescored(trial).Picking.Model {
				tasks = append(tasks, task{Trial: trial, Again: true})
			}
		}
	}
	return tasks
}

func (s *Sweep) rescore(ctx context.Context, trial int) error {
	by, err := s.newScorer(trial)
	if err != nil {
		return err
	}
	defer by.close()
	var r rescored
	if r.Picking, err = s.scoreModel(ctx, trial, false, by); err != nil {
		return err
	}
	if r.Fresh, err = s.scoreModel(ctx, trial, true, by); err != nil {
		return err
	}
	return store.WriteJSON(s.rescoredPath(trial), r, "")
}

// asItIsNow gives a trial whose model has changed the figures of that model.
func (s *Sweep) asItIsNow(t Trial, e *entrant, trial int) Trial {
	if s.changedModel(e, trial) == "" {
		return t
	}
	ranked, now := t, s.rescored(trial)
	ranked.Curve = nil
	t.AsRanked, t.Score, t.Decisions, t.Seconds = &ranked, now.Picking.Score, now.Picking.Decisions, now.Picking.Seconds
	if t.Fresh != nil {
		t.Fresh = now.Fresh.Score
	}
	return t
}

// overshot reports whether someone has given a trial another budget, or has taken it past a rung at which it has yet to be scored.
func (s *Sweep) overshot(trial, stage int) bool {
	stored, err := train.ReadConfig(s.runDir(trial))
	if planned := s.plan.config(trial); err != nil || stored.Steps != planned.Steps || stored.Time != planned.Time {
		return err == nil
	}
	past := 0 // updates: the sweep pauses at the first
	_, _ = train.ScanMetrics(s.runDir(trial), 0, func(m train.Metrics) {
		if stage < s.plan.Rungs-1 && m.Progress >= s.plan.share(stage) {
			past++
		}
	})
	return past > 1
}
