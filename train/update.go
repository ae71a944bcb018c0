package train

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/rlcard/rlcard/env"
)

// collect is the first step of an update. It plays a rollout on every worker, within
// what the budget has left. If it is cancelled, progress is as it was.
func (r *run) collect(ctx context.Context) error {
	if r.Updates == 0 {
		defer r.noticeSlowUpdate()()
	}
	c, t := &r.config, r.trainer
	t.progress = r.Schedule.fraction(r.ScheduleStart, r.Done)
	r.policies = r.learner.Policies(t)

	left, movesLeft := math.MaxInt, math.MaxInt
	if c.Steps > 0 {
		left, movesLeft = c.Steps-r.Done.Decisions, c.Steps*movesPerStep-r.Done.Moves
	}
	each := func(total int) int { return (total + t.pool.size - 1) / t.pool.size }
	q := quota{decisions: each(min(c.Rollout, left)), moves: each(min(c.Rollout*movesPerStep, movesLeft))}
	if c.Time > 0 {
		q.deadline = r.clock.Add(time.Duration(c.Time) - time.Duration(r.Done.Seconds*float64(time.Second)))
	}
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

// learn is the second step. It hands the rollout to the learner, and counts it as done.
func (r *run) learn() (Metrics, error) {
	c, t := &r.config, r.trainer
	t.rate = c.LearningRate + (c.FinalLearningRate-c.LearningRate)*t.progress
	t.rng = env.NewRand(env.Nth(env.Stream(c.Seed, "learner"), r.Updates))
	if err := r.learner.Learn(t); err != nil {
		return Metrics{}, fmt.Errorf("update %d: %w", r.Updates+1, err)
	}
	r.Updates++
	for _, collector := range r.collectors {
		r.Done.Decisions += len(collector.Rows)
		r.Done.Moves += collector.moves
		collector.saveTables()
	}
	return t.takeMetrics(), nil
}

// record is the last step. It takes any snapshot and score that are due, and logs the update.
func (r *run) record(ctx context.Context, m Metrics, before effort) error {
	now := time.Now()
	r.Done.Seconds, r.clock = r.Done.Seconds+now.Sub(r.clock).Seconds(), now
	m.Update, m.Decisions, m.Moves, m.Seconds = r.Updates, r.Done.Decisions, r.Done.Moves, r.Done.Seconds
	m.Progress = r.Budget.fraction(effort{}, r.Done)
	m.DecisionsPerSecond = perSecond(r.Done.Decisions-before.Decisions, r.Done.Seconds-before.Seconds)

	if every := r.config.snapshotEvery(); r.Updates == 0 || r.Done.Decisions/every > before.Decisions/every {
		if err := r.snapshot(); err != nil {
			return err
		}
	}
	if err := r.score(ctx, &m); err != nil {
		return err
	}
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
	return r.opponents.remember(len(r.Snapshots)-1, r.network, r.game)
}
