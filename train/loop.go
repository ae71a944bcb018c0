package train

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/rlcard/rlcard/env"
)

// train is the training loop: collect a rollout, learn from it, and tell the observers.
func (r *run) train(ctx context.Context) error {
	for !r.finished() {
		if err := r.collect(ctx); err != nil {
			return err
		}
		metrics, err := r.learn(ctx)
		if err != nil {
			return err
		}
		if err := r.observers.tell(ctx, &metrics); err != nil {
			return err
		}
	}
	return nil
}

// finished allows a run one update, however short its time.
func (r *run) finished() bool {
	return r.Updates > 0 && r.Budget.spent(r.Done) || r.Curve.stopReason(&r.config) != ""
}

// collect plays a rollout on every worker, within what the budget has left. It leaves progress as it was.
func (r *run) collect(ctx context.Context) error {
	c, t := &r.config, r.trainer
	t.progress = r.scheduled()
	r.policies = r.learner.Policies(t)

	left, movesLeft := math.MaxInt, math.MaxInt
	if c.Steps > 0 {
		left, movesLeft = c.Steps-r.Done.Decisions, c.Steps*movesPerStep-r.Done.Moves
	}
	each := func(total int) int { return (total + t.pool.size - 1) / t.pool.size }
	q := quota{decisions: each(min(c.Rollout, left)), moves: each(min(c.Rollout*movesPerStep, movesLeft)), deadline: r.clock.deadline()}
	err := r.clock.cutOff(ctx, func(ctx context.Context) error {
		if r.records != nil {
			return r.records.collect(ctx, r.collectors, t.pool, q)
		}
		return t.pool.do(func(worker int) error { return r.collectors[worker].collect(ctx, q) })
	})
	t.shuffle(env.Nth(env.Stream(c.Seed, "minibatches"), r.Updates), left)
	return err
}

// learn hands the rollout to the learner, and counts it as done.
func (r *run) learn(ctx context.Context) (Metrics, error) {
	c, t := &r.config, r.trainer
	t.rate = c.LearningRate + (c.FinalLearningRate-c.LearningRate)*t.progress
	t.rng = env.NewRand(env.Nth(env.Stream(c.Seed, "learner"), r.Updates))
	t.interrupted = func() error {
		if ctx.Err() == nil && r.clock.overdue() && t.networks[0].steps > 0 {
			return errOutOfTime
		} else if r.checkpoints.current() { // learning cannot be undone, so only then may it be abandoned
			return ctx.Err()
		}
		return nil
	}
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
	if r.records != nil {
		r.RecordsRead = r.records.games
	}
	return t.takeMetrics(), nil
}
