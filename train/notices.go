package train

import (
	"context"
	"fmt"
	"time"
)

func (o Options) notice(format string, args ...any) {
	if o.Catalog.Notice != nil {
		o.Catalog.Notice(fmt.Sprintf(format, args...))
	}
}

// noticeFewDecisions explains a run that made many moves and learned from few.
func noticeFewDecisions(r *run) {
	done, c := r.Done, r.config
	capped := c.Steps > done.Decisions && done.Moves >= c.Steps*movesPerStep
	switch {
	case capped && c.Steps < c.Tables:
		r.options.notice("the run stopped at its cap of %d moves a step, after %d decisions: it needs more steps to get its %d tables going",
			movesPerStep, done.Decisions, c.Tables)
	case capped:
		r.options.notice("this table offers few decisions: the run stopped at its cap of %d moves a step, after %d decisions in %d moves",
			movesPerStep, done.Decisions, done.Moves)
	case done.Decisions == 0 && done.Moves <= c.Tables*movesPerStep && r.Curve.stopReason(&c) == "":
		r.options.notice("the time ran out before any decision's outcome was known: give the run more, or play fewer than %d --tables at once", c.Tables)
	case done.Moves > max(done.Decisions, c.Tables)*movesPerStep:
		r.options.notice("this table offers few decisions: the run met %d in %d moves", done.Decisions, done.Moves)
	}
}

// firstUpdate is the observer that explains the silence if the first update takes long.
type firstUpdate struct {
	explain func()
	timer   *time.Timer
	said    chan struct{}
}

const longUpdate = 10 * time.Second

func watchFirstUpdate(options Options, rollout int) *firstUpdate {
	f := &firstUpdate{said: make(chan struct{})}
	f.explain = func() {
		defer close(f.said)
		options.notice("the first update has taken over %v. Progress and checkpoints wait for an update, "+
			"and a rollout below %d makes it shorter", longUpdate, rollout)
	}
	return f
}

func (f *firstUpdate) observe(_ context.Context, m *Metrics) error {
	if f.stop(); m.Update == 0 {
		f.timer = time.AfterFunc(longUpdate, f.explain)
	}
	return nil
}

func (f *firstUpdate) stop() {
	if f.timer != nil && !f.timer.Stop() {
		<-f.said
	}
	f.timer = nil
}
