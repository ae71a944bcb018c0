package train

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"gonum.org/v1/gonum/blas/blas32"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/models"
	"github.com/rlcard/rlcard/train/rollout"
)

// worker is one core's share of a run: its tables, their rollout, and a graph to learn from it.
type worker struct {
	*rollout.Collector
	graph    *models.Graph
	gradient blas32.Vector

	moves  int
	losses rollout.Losses
	loss   models.Loss
	rng    env.Rand
	_      [64]byte // keeps the workers' sums on separate cache lines
}

// hire shares the tables out among the workers.
func (r *run) hire() error {
	setup := rollout.Setup{
		Game: r.game, Network: r.network, Seed: env.Stream(r.config.Seed, "training"),
		Opponents: r.opponents.all, Seat: r.opponents.seat,
	}
	count := min(r.config.Workers, len(r.Tables))
	for i := range count {
		from, to := share(len(r.Tables), i, count)
		collector, err := rollout.New(setup, from, r.Tables[from:to])
		if err != nil {
			return err
		}
		graph, err := models.NewGraph(r.network)
		if err != nil {
			return err
		}
		gradient := blas32.Vector{N: r.network.Size(), Inc: 1, Data: make([]float32, r.network.Size())}
		r.workers = append(r.workers, &worker{Collector: collector, graph: graph, gradient: gradient})
	}
	r.crew = newCrew(count)
	return nil
}

// share returns the ith of n nearly equal parts of a length.
func share(length, i, n int) (from, to int) { return length * i / n, length * (i + 1) / n }

// update plays one rollout and learns from it. If it is cancelled, progress is as it was.
func (r *run) update(ctx context.Context) (Metrics, error) {
	if r.Updates == 0 {
		defer r.noticeSlowUpdate()()
	}
	fraction := r.Schedule.fraction(r.ScheduleStart, r.Done)
	algorithm := r.config.algorithm(fraction)
	decisions, moves, err := r.collect(ctx, algorithm)
	if err != nil {
		return Metrics{}, err
	}
	m := Metrics{LearningRate: between(r.config.LearningRate, r.config.FinalLearningRate, fraction)}
	if err := r.learn(&m, algorithm, decisions); err != nil {
		return Metrics{}, diverged(r.Updates+1, err)
	}
	r.Updates++
	r.Done.Decisions += decisions
	r.Done.Moves += moves
	for _, w := range r.workers {
		w.Save(r.Tables)
	}
	return m, nil
}

var errDiverged = errors.New("training diverged")

func diverged(update int, cause error) error {
	return fmt.Errorf("%w at update %d: %w. The last good checkpoint stays: start a new run from it, with --init and a lower learning rate", errDiverged, update, cause)
}

// collect fills the workers' buffers, and keeps within what the budget has left.
func (r *run) collect(ctx context.Context, algorithm algorithm) (decisions, moves int, err error) {
	left, movesLeft := math.MaxInt, math.MaxInt
	if r.config.Steps > 0 {
		left, movesLeft = r.config.Steps-r.Done.Decisions, r.config.Steps*movesPerStep-r.Done.Moves
	}
	each := func(total int) int { return (total + len(r.workers) - 1) / len(r.workers) }
	quota := rollout.Quota{Decisions: each(min(r.config.Rollout, left)), Moves: each(min(r.config.Rollout*movesPerStep, movesLeft))}
	if r.config.Time > 0 {
		quota.Deadline = r.clock.Add(time.Duration(r.config.Time) - time.Duration(r.Done.Seconds*float64(time.Second)))
	}
	seed := env.Nth(env.Stream(r.config.Seed, "minibatches"), r.Updates)
	err = r.crew.do(func(i int) (err error) {
		w := r.workers[i]
		w.moves, err = w.Collect(ctx, r.Updates, algorithm.Choose, quota)
		algorithm.Prepare(&w.Buffer)
		w.rng = env.NewRand(env.Nth(seed, i))
		env.Shuffle(w.Rows, &w.rng)
		return err
	})
	for _, w := range r.workers {
		w.Rows = w.Rows[:min(len(w.Rows), left-decisions)]
		decisions, moves = decisions+len(w.Rows), moves+w.moves
	}
	return decisions, moves, err
}

// learn takes a step of descent for each minibatch, and writes the losses to m.
func (r *run) learn(m *Metrics, algorithm algorithm, decisions int) error {
	if decisions == 0 {
		return nil
	}
	for _, w := range r.workers {
		w.losses = rollout.Losses{}
		w.loss = algorithm.Loss(&w.Buffer, &w.losses)
	}
	minibatches := max((decisions+r.config.Minibatch/2)/r.config.Minibatch, 1)
	for epoch := range r.config.Epochs {
		for _, w := range r.workers {
			if epoch > 0 {
				env.Shuffle(w.Rows, &w.rng)
			}
		}
		for i := range minibatches {
			norm, err := r.descend(i, minibatches, m.LearningRate)
			if err != nil {
				return err
			}
			m.GradientNorm += norm / float64(r.config.Epochs*minibatches)
		}
	}
	var sums rollout.Losses
	for _, w := range r.workers {
		sums.Add(w.losses)
	}
	n := float64(sums.Samples)
	m.PolicyLoss, m.ValueLoss, m.Entropy, m.KL, m.ClipFraction = sums.Policy/n, sums.Value/n, sums.Entropy/n, sums.KL/n, sums.Clipped/n
	return nil
}

// descend learns from the ith of n minibatches. Each worker takes its own rows,
// and their gradients are added in a fixed order.
func (r *run) descend(i, n int, rate float64) (norm float64, err error) {
	err = r.crew.do(func(index int) error {
		w := r.workers[index]
		from, to := share(len(w.Rows), i, n)
		loss, err := w.graph.Gradient(w.gradient.Data, w.Positions, w.Rows[from:to], w.loss)
		if math.IsNaN(loss) || math.IsInf(loss, 0) {
			return errors.New("the loss is NaN or infinite")
		}
		return err
	})
	if err != nil {
		return 0, err
	}
	total, rows := r.workers[0].gradient, 0
	for index, w := range r.workers {
		from, to := share(len(w.Rows), i, n)
		if rows += to - from; index > 0 {
			blas32.Axpy(1, w.gradient, total)
		}
	}
	if rows == 0 {
		return 0, nil
	}
	blas32.Scal(1/float32(rows), total)
	return r.Optimizer.Step(r.network, total.Data, rate, r.crew.each)
}
