package train

import (
	"cmp"
	"fmt"
)

// movesPerStep caps a run's moves, so that a table with few decisions, or none,
// takes no longer than another: a move costs about a hundredth of a decision.
const movesPerStep = 100

// effort is how much a run has done.
type effort struct {
	Decisions, Moves int
	Seconds          float64
}

// budget is a limit on effort. A zero field sets none.
type budget struct {
	Steps int
	Time  Duration
}

// fraction returns how far a run has come, from 0 at start to 1 when a limit is reached.
func (b budget) fraction(start, now effort) (fraction float64) {
	along := func(start, now, end float64) {
		if end > 0 && now >= end {
			fraction = 1
		} else if end > 0 {
			fraction = max(fraction, (now-start)/(end-start))
		}
	}
	along(float64(start.Decisions), float64(now.Decisions), float64(b.Steps))
	along(float64(start.Moves), float64(now.Moves), float64(b.Steps)*movesPerStep)
	along(start.Seconds, now.Seconds, b.Time.seconds())
	return fraction
}

func (b budget) spent(now effort) bool { return b.fraction(effort{}, now) == 1 }

func (c *Config) budget() budget { return budget{c.Steps, c.Time} }

// schedule is the stretch over which the learning rate and the entropy bonus fall.
func (c *Config) schedule() budget {
	if c.ScheduleSteps > 0 {
		return budget{Steps: c.ScheduleSteps}
	}
	return c.budget()
}

// snapshotEvery is the number of decisions between snapshots.
func (c *Config) snapshotEvery() int {
	const whenTimed = 2_000_000
	return cmp.Or(c.SnapshotEvery, (c.schedule().Steps+9)/10, whenTimed)
}

// rebudget fits a restored run to a budget that may have changed since its checkpoint.
func (p *progress) rebudget(c *Config) error {
	old, done := p.Budget, p.Done
	if c.Steps != 0 && c.Steps < done.Decisions {
		return fmt.Errorf("%w: the run has already made %d decisions, more than the %d steps asked for", ErrBadConfig, done.Decisions, c.Steps)
	}
	// Raising one limit lifts the other, if that is what ended the run.
	if c.Steps != old.Steps && c.Time == old.Time && c.Steps > 0 && (budget{Time: c.Time}).spent(done) {
		c.Time = 0
	}
	if c.Time != old.Time && c.Steps == old.Steps && c.Time > 0 && (budget{Steps: c.Steps}).spent(done) {
		c.Steps = 0
	}
	if c.budget() != old && c.schedule() == p.Schedule && (c.Steps == 0 || c.Steps > c.ScheduleSteps) {
		c.ScheduleSteps = 0
	}
	if c.schedule() != p.Schedule {
		p.Ramp = ramp{From: p.scheduled(), Start: done, On: true}
		p.Schedule, p.ScheduleStart = c.schedule(), effort{}
	}
	if p.Budget = c.budget(); p.Budget != old { // the rules for stopping early count afresh
		p.Curve.SinceBest, p.Curve.Latest = 0, nil
	}
	return nil
}

// ramp leads from where a run stood in its old schedule to its new one, over the first tenth of what is left.
type ramp struct {
	On    bool
	From  float64
	Start effort
}

// scheduled returns how far the schedules have come. After a change of budget, that
// is where a run that always had the new budget would be.
func (p *progress) scheduled() float64 {
	now := p.Schedule.fraction(p.ScheduleStart, p.Done)
	if !p.Ramp.On {
		return now
	}
	return p.Ramp.From + (now-p.Ramp.From)*min(10*p.Schedule.fraction(p.Ramp.Start, p.Done), 1)
}
