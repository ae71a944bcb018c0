package train

import "time"

// noticeFewDecisions explains a run that made many moves and learned from few.
func (r *run) noticeFewDecisions() {
	done, c := r.Done, r.config
	capped := c.Steps > done.Decisions && done.Moves >= c.Steps*movesPerStep
	switch {
	case capped && c.Steps < c.Tables:
		r.notice("the run stopped at its cap of %d moves a step, after %d decisions: it needs more steps to get its %d tables going",
			movesPerStep, done.Decisions, c.Tables)
	case capped:
		r.notice("this table offers few decisions: the run stopped at its cap of %d moves a step, after %d decisions in %d moves",
			movesPerStep, done.Decisions, done.Moves)
	case done.Decisions == 0 && done.Moves <= c.Tables*movesPerStep && r.earlyStop() == "":
		r.notice("the time ran out before any decision's outcome was known: give the run more, or play fewer than %d --tables at once", c.Tables)
	case done.Moves > max(done.Decisions, c.Tables)*movesPerStep:
		r.notice("this table offers few decisions: the run met %d in %d moves", done.Decisions, done.Moves)
	}
}

func (r *run) noticeSlowScoring() {
	if !r.curve.slow {
		r.curve.slow = true
		r.notice("scoring against %s would take over a tenth of the time, so the learning curve has fewer games or points", r.config.Against())
	}
}

// noticeSlowUpdate explains the silence if an update takes long. Call stop when it is over.
func (r *run) noticeSlowUpdate() (stop func()) {
	const long = 10 * time.Second
	said := make(chan struct{})
	timer := time.AfterFunc(long, func() {
		defer close(said)
		r.notice("the first update has taken over %v. Progress and checkpoints wait for an update, "+
			"and a rollout below %d makes it shorter", long, r.config.Rollout)
	})
	return func() {
		if !timer.Stop() {
			<-said
		}
	}
}
