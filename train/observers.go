package train

import (
	"context"
	"math/bits"
	"time"
)

// observer is told of each update, and first of update 0. It may add to the metrics, for those after it.
type observer func(context.Context, *Metrics) error

type observers []observer

func (all observers) tell(ctx context.Context, m *Metrics) error {
	for _, observe := range all {
		if err := observe(ctx, m); err != nil {
			return err
		}
	}
	return nil
}

// snapshots returns the observer that keeps the model at intervals, in the folder and as a past self.
func snapshots(r *run) observer {
	before := r.Done.Decisions
	return func(_ context.Context, m *Metrics) error {
		every := r.config.snapshotEvery()
		due := m.Update == 0 || m.Decisions/every > before/every
		if before = m.Decisions; !due {
			return nil
		}
		if err := r.folder.writeModel(snapshotName(m.Decisions), r.network); err != nil {
			return err
		}
		r.Snapshots = append(r.Snapshots, m.Decisions)
		return r.opponents.remember(len(r.Snapshots)-1, r.network)
	}
}

// logger returns the observer that writes the metrics. Whoever reads a score there finds its model.
// With no scores, the model is saved as the updates double.
func logger(r *run) observer {
	return func(_ context.Context, m *Metrics) error {
		if m.Score != nil || bits.OnesCount(uint(m.Update)) == 1 {
			if err := r.writeModels(); err != nil {
				return err
			}
		}
		r.clock.lapCPU() // leaves the observers' own work out
		err := r.folder.log(*m)
		if err == nil && r.options.OnUpdate != nil {
			r.options.OnUpdate(*m)
		}
		return err
	}
}

// checkpointer is the observer that saves the run at intervals, and at its end.
type checkpointer struct {
	run    *run
	update int // of the latest checkpoint
	at     time.Time
}

func (c *checkpointer) observe(context.Context, *Metrics) error {
	if time.Since(c.at) < time.Duration(c.run.config.CheckpointEvery) && !c.run.finished() {
		return nil
	}
	return c.save()
}

func (c *checkpointer) save() error {
	err := c.run.save()
	c.update, c.at = c.run.Updates, time.Now()
	return err
}

// current reports whether a crash now would lose no finished update.
func (c *checkpointer) current() bool { return c.run.folder == nil || c.update == c.run.Updates }
