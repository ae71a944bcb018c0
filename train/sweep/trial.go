package sweep

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/rlcard/rlcard/internal/store"
	"github.com/rlcard/rlcard/train"
	"github.com/rlcard/rlcard/train/eval"
)

// outcome is what one stage made of a trial: a score, or an error.
type outcome struct {
	Score      *eval.Interval `json:"score,omitempty"`
	Model      string         `json:"model,omitempty"` // a digest of the model that was scored
	Games      int            `json:"games"`
	Decisions  int            `json:"decisions"`
	Seconds    float64        `json:"seconds"`
	CPUSeconds float64        `json:"cpu_seconds,omitempty"`
	Snapshots  []Point        `json:"snapshots,omitempty"` // some of those since the rung before
	Error      string         `json:"error,omitempty"`
}

// outcome returns the zero value for a stage that the trial has not been through.
func (s *Sweep) outcome(trial, stage int) (o outcome, err error) {
	if err = store.ReadJSON(s.outcomePath(trial, stage), store.Unversioned, &o); errors.Is(err, fs.ErrNotExist) {
		err = nil
	} else if errors.Is(err, store.ErrDamaged) {
		err = s.startOver(trial, err)
	}
	return o, err
}

// startOver gives the way out for a trial that has lost a score. The model that made it may be gone, so it cannot just be scored again.
func (s *Sweep) startOver(trial int, cause error) error {
	return fmt.Errorf("%w\nRemove the folder %s, and the sweep trains that trial again", cause, s.runDir(trial))
}

func (s *Sweep) save(trial, stage int, o outcome) error {
	return store.WriteJSON(s.outcomePath(trial, stage), o, "")
}

// advance takes a trial through a stage.
func (s *Sweep) advance(ctx context.Context, trial, stage int, progress func(float64)) error {
	if o, err := s.outcome(trial, stage); err != nil || o.Score != nil {
		return err
	}
	if stage+1 < s.plan.Rungs && store.Exists(s.outcomePath(trial, stage+1)) {
		return s.startOver(trial, fmt.Errorf("the score in %s is lost", s.outcomePath(trial, stage)))
	}
	if s.overshot(trial, stage) {
		return s.startOver(trial, errors.New("it has been trained outside the sweep, and so no longer compares with the others"))
	}
	by, err := s.newScorer(trial) // first, so that no training is wasted if the opponent cannot start
	if err != nil {
		return err
	}
	defer by.close()
	if stage < s.plan.Rungs {
		if err := s.train(ctx, trial, stage, progress); err != nil {
			return err
		}
	}
	o, err := s.measure(ctx, trial, stage, by)
	if err != nil {
		return err
	}
	return s.save(trial, stage, o)
}

// train runs a trial to the end of a rung. The run always has its full budget, and is
// paused between rungs, so one that survives is the very run that it would be without halving.
func (s *Sweep) train(ctx context.Context, trial, rung int, progress func(float64)) error {
	from, to := 0.0, s.plan.share(rung)
	if rung > 0 {
		from = s.plan.share(rung - 1)
	}
	run := func(pausedAtOnce bool) error {
		running, pause := context.WithCancel(ctx)
		defer pause()
		if pausedAtOnce {
			pause()
		}
		_, err := train.Continue(running, s.runDir(trial), s.runConfig(trial), train.Options{Catalog: s.catalog, OnUpdate: func(m train.Metrics) {
			progress(min(max((m.Progress-from)/(to-from), 0), 1))
			if m.Progress >= to && to < 1 {
				pause()
			}
		}})
		if errors.Is(err, context.Canceled) {
			return ctx.Err()
		}
		return err
	}
	arrived := func() bool {
		last, err := lastUpdate(s.runDir(trial))
		return err == nil && last.Progress >= to
	}
	if to < 1 && arrived() {
		// After a crash the log may be ahead of the checkpoint. Opening the run cuts it back.
		if err := run(true); err != nil || arrived() {
			return err
		}
	}
	return run(false)
}

func lastUpdate(dir string) (last train.Metrics, err error) {
	_, err = train.ScanMetrics(dir, 0, func(m train.Metrics) { last = m })
	return last, err
}
