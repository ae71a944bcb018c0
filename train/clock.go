package train

import (
	"context"
	"errors"
	"sync/atomic"
	"time"
)

// errOutOfTime ends the learning of an update that has run well past the run's time.
var errOutOfTime = errors.New("the run's time is up")

// busyWorkers counts the workers of all the runs that this process is training.
var busyWorkers atomic.Int64

// clock keeps a run's time. As the first observer, it gives the metrics their totals.
type clock struct {
	*progress
	workers   int
	last      time.Time // when Done.Seconds was brought up to date
	decisions int       // done by then

	cpu   time.Duration // the process's, at cpuAt
	cpuAt time.Time
}

func startClock(p *progress, workers int) (c *clock, stop func()) {
	busyWorkers.Add(int64(workers))
	c = &clock{progress: p, workers: workers, last: time.Now(), decisions: p.Done.Decisions, cpu: processCPUTime(), cpuAt: time.Now()}
	return c, func() { busyWorkers.Add(-int64(workers)) }
}

func (c *clock) observe(_ context.Context, m *Metrics) error {
	now := time.Now()
	seconds := now.Sub(c.last).Seconds()
	c.Done.Seconds += seconds
	c.CPUSeconds += c.lapCPU()
	m.Update, m.Decisions, m.Moves, m.Seconds = c.Updates, c.Done.Decisions, c.Done.Moves, c.Done.Seconds
	m.CPUSeconds, m.Progress = c.CPUSeconds, c.Budget.fraction(effort{}, c.Done)
	m.DecisionsPerSecond = perSecond(c.Done.Decisions-c.decisions, seconds)
	c.last, c.decisions = now, c.Done.Decisions
	return nil
}

func perSecond(count int, seconds float64) float64 { return float64(count) / max(seconds, 1e-9) }

// lapCPU returns the run's CPU seconds since the last call. The system counts only the whole
// process's, so runs that train at once, as in a sweep, share it by their numbers of workers.
func (c *clock) lapCPU() float64 {
	before, since := c.cpu, c.cpuAt
	c.cpu, c.cpuAt = processCPUTime(), time.Now()
	workers, used := float64(c.workers), (c.cpu - before).Seconds()
	return min(used*workers/float64(busyWorkers.Load()), workers*c.cpuAt.Sub(since).Seconds())
}

// deadline is when a timed run ends its rollout. Any other has the zero time.
func (c *clock) deadline() time.Time {
	if c.Budget.Time == 0 {
		return time.Time{}
	}
	return c.last.Add(time.Duration(c.Budget.Time) - time.Duration(c.Done.Seconds*float64(time.Second)))
}

// lastMoment is a little after the deadline. Whatever is still going on then is cut off.
func (c *clock) lastMoment() time.Time {
	return c.deadline().Add(max(time.Duration(c.Budget.Time)/20, time.Second))
}

func (c *clock) overdue() bool { return c.Budget.Time > 0 && !time.Now().Before(c.lastMoment()) }

// cutOff does some work, and cancels it at the last moment. That is no error.
func (c *clock) cutOff(ctx context.Context, work func(context.Context) error) error {
	timed := ctx
	if c.Budget.Time > 0 {
		var cancel context.CancelFunc
		timed, cancel = context.WithDeadline(ctx, c.lastMoment())
		defer cancel()
	}
	err := work(timed)
	if err != nil && timed.Err() != nil {
		return ctx.Err()
	}
	return err
}
