package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"time"

	"github.com/rlcard/rlcard/env"
)

// errOutOfTime ends the learning of an update that has run well past the run's time.
var errOutOfTime = errors.New("the run's time is up")

// update plays a rollout, learns from it, and records that. If ctx is cancelled, the checkpoint is left
// up to date. Learning cannot be undone, so it is abandoned only if the checkpoint is up to date already.
func (r *run) update(ctx context.Context, saved bool) error {
	if r.Updates == 0 {
		defer r.noticeSlowUpdate()()
	}
	// A timed run ends its rollout at the deadline. Whatever is still going on a little later is cut off.
	var deadline time.Time
	timed := ctx
	if limit := time.Duration(r.config.Time); limit > 0 {
		deadline = r.clock.Add(limit - time.Duration(r.Done.Seconds*float64(time.Second)))
		var cancel context.CancelFunc
		timed, cancel = context.WithDeadline(ctx, deadline.Add(max(limit/20, time.Second)))
		defer cancel()
	}
	switch err := r.collect(timed, deadline); {
	case err != nil && ctx.Err() != nil && saved:
		return ctx.Err()
	case err != nil && ctx.Err() != nil:
		return cmp.Or(r.save(), ctx.Err())
	case err != nil && timed.Err() == nil:
		return err
	}
	r.trainer.interrupted = func() error {
		if ctx.Err() == nil && timed.Err() != nil && r.trainer.networks[0].steps > 0 {
			return errOutOfTime
		} else if saved {
			return ctx.Err()
		}
		return nil
	}
	before := r.Done
	m, err := r.learn()
	if err != nil {
		return err
	}
	return r.record(ctx, m, before)
}

// collect plays a rollout on every worker, within what the budget has left. It leaves progress as it was.
func (r *run) collect(ctx context.Context, deadline time.Time) error {
	c, t := &r.config, r.trainer
	t.progress = r.Schedule.fraction(r.ScheduleStart, r.Done)
	r.policies = r.learner.Policies(t)

	left, movesLeft := math.MaxInt, math.MaxInt
	if c.Steps > 0 {
		left, movesLeft = c.Steps-r.Done.Decisions, c.Steps*movesPerStep-r.Done.Moves
	}
	each := func(total int) int { return (total + t.pool.size - 1) / t.pool.size }
	q := quota{decisions: each(min(c.Rollout, left)), moves: each(min(c.Rollout*movesPerStep, movesLeft)), deadline: deadline}
	seed := env.Nth(env.Stream(c.Seed, "minibatches"), r.Updates)
	err := t.pool.do(func(worker int) error {
		err := r.collectors[worker].collect(ctx, q)
		t.shufflers[worker] = env.NewRand(env.Nth(seed, worker))
		env.Shuffle(t.rollouts[worker].Rows, &t.shufflers[worker])
		return err
	})
	for _, b := range t.rollouts {
		b.Rows = b.Rows[:min(len(b.Rows), left)]
		left -= len(b.Rows)
	}
	return err
}

// learn hands the rollout to the learner, and counts it as done.
func (r *run) learn() (Metrics, error) {
	c, t := &r.config, r.trainer
	t.rate = c.LearningRate + (c.FinalLearningRate-c.LearningRate)*t.progress
	t.rng = env.NewRand(env.Nth(env.Stream(c.Seed, "learner"), r.Updates))
	decisions := t.decisions()
	if decisions > 0 {
		if err := r.learner.Learn(t); errors.Is(err, errOutOfTime) {
			decisions = min(decisions, t.networks[0].samples)
		} else if err != nil {
			return Metrics{}, fmt.Errorf("update %d: %w", r.Updates+1, err)
		}
	}
	r.Updates++
	r.Done.Decisions += decisions
	for _, collector := range r.collectors {
		r.Done.Moves += collector.moves
		collector.saveTables()
	}
	return t.takeMetrics(), nil
}

// record takes any snapshot and score that are due, and logs the update.
func (r *run) record(ctx context.Context, m Metrics, before effort) error {
	now := time.Now()
	r.Done.Seconds, r.clock = r.Done.Seconds+now.Sub(r.clock).Seconds(), now
	m.Update, m.Decisions, m.Moves, m.Seconds = r.Updates, r.Done.Decisions, r.Done.Moves, r.Done.Seconds
	r.CPUSeconds += r.cpu.lap()
	m.CPUSeconds, m.Progress = r.CPUSeconds, r.Budget.fraction(effort{}, r.Done)
	m.DecisionsPerSecond = perSecond(r.Done.Decisions-before.Decisions, r.Done.Seconds-before.Seconds)

	if every := r.config.snapshotEvery(); r.Updates == 0 || r.Done.Decisions/every > before.Decisions/every {
		if err := r.snapshot(); err != nil {
			return err
		}
	}
	if err := r.score(ctx, &m); err != nil {
		return err
	}
	// Whoever reads a score in the log finds its model. With no scores, the model is saved as the updates double.
	if m.Score != nil || bits.OnesCount(uint(r.Updates)) == 1 {
		if err := r.writeModels(); err != nil {
			return err
		}
	}
	r.cpu.lap() // leaves the scoring out
	if err := r.folder.log(m); err != nil {
		return err
	}
	if r.options.OnUpdate != nil {
		r.options.OnUpdate(m)
	}
	return nil
}

func perSecond(count int, seconds float64) float64 { return float64(count) / max(seconds, 1e-9) }

// snapshot keeps the model as it is now, in the folder and as a past self.
func (r *run) snapshot() error {
	if err := r.folder.writeModel(snapshotName(r.Done.Decisions), r.network); err != nil {
		return err
	}
	r.Snapshots = append(r.Snapshots, r.Done.Decisions)
	return r.remember(len(r.Snapshots)-1, r.network)
}
