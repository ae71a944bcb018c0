package sweep

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/rlcard/rlcard/internal/job"
	"github.com/rlcard/rlcard/internal/store"
	"github.com/rlcard/rlcard/train"
)

// Run carries the sweep out, or what is left of it, on this machine. It trains a trial on
// each worker, or each core if workers is 0. A trial that fails stops no other. progress may be nil.
func (s *Sweep) Run(ctx context.Context, workers int, progress func(stage string, fraction float64)) (*Result, error) {
	if progress == nil {
		progress = func(string, float64) {}
	}
	return s.Distribute(ctx, func(ctx context.Context) error { return job.Run(ctx, s.Job(), workers, progress) })
}

// Distribute is Run with the sweep's [Sweep.Job] done by a function, which may use other machines.
func (s *Sweep) Distribute(ctx context.Context, do func(context.Context) error) (*Result, error) {
	held, err := kind.Open(s.dir)
	if err != nil {
		return nil, err
	}
	defer held.Close()
	if err := do(ctx); err != nil {
		return nil, err
	}
	return s.finish(ctx)
}

// Job returns the sweep's tasks.
func (s *Sweep) Job() job.Job { return stages{s} }

// stages is a sweep as a job: a stage for each rung, and one for the final.
type stages struct{ *Sweep }

// task is a trial to take through a stage, or to score again, or some shards of a final.
type task struct {
	Trial  int    `json:"trial"`
	Again  bool   `json:"again,omitempty"`
	Final  string `json:"final,omitempty"`
	Shards []int  `json:"shards,omitempty"`
}

// shardsPerTask keeps a final's tasks long enough to be worth starting its agents for.
const shardsPerTask = 8

// Begin picks who goes on to a stage, and lists those that have yet to get through it.
func (s stages) Begin(stage int) (job.Stage, error) {
	tasks, finals := []task{}, []task{}
	for _, group := range s.plan.groups() {
		all, survivors, err := s.halve(group, stage)
		if err != nil {
			return job.Stage{}, err
		}
		for _, e := range survivors {
			for seed, o := range e.outcomes[stage] {
				if o.Score == nil {
					tasks = append(tasks, task{Trial: e.trials[seed]})
				}
			}
		}
		if stage == s.plan.Rungs {
			tasks = append(tasks, s.stale(all)...)
		}
		if stage == s.plan.Rungs && len(survivors) > 0 {
			final, err := s.final(survivors)
			if err != nil {
				return job.Stage{}, err
			}
			for shards := range slices.Chunk(final.Pending(), shardsPerTask) {
				finals = append(finals, task{Final: filepath.Base(final.Dir), Shards: shards})
			}
		}
	}
	// The longest go first, so that no core waits long for the others at the end.
	slices.SortStableFunc(tasks, func(a, b task) int { return cmp.Compare(cost(s.plan.config(b.Trial)), cost(s.plan.config(a.Trial))) })
	tasks = append(tasks, finals...)
	name := "training"
	if stage == s.plan.Rungs {
		name = "the final"
	} else if s.plan.Rungs > 1 {
		name = fmt.Sprintf("rung %d of %d", stage+1, s.plan.Rungs)
	}
	return job.Stage{Name: name, Tasks: len(tasks), Last: stage == s.plan.Rungs}, store.WriteJSON(s.tasksPath(stage), tasks, "")
}

// cost is a rough measure of a run's length.
func cost(c train.Config) float64 {
	weights, before := 0.0, 128
	for _, width := range c.Hidden {
		weights, before = weights+float64(before*width), width
	}
	return float64(c.Steps) * float64(1+2*c.Epochs) * weights
}

func (s stages) task(stage, number int) (task, error) {
	var tasks []task
	if err := store.ReadJSON(s.tasksPath(stage), store.Unversioned, &tasks); err != nil {
		return task{}, err
	}
	if number < 0 || number >= len(tasks) || tasks[number].Trial < 0 || tasks[number].Trial >= s.plan.Trials() {
		return task{}, fmt.Errorf("%s has no task %d: is the sweep running twice?", s.tasksPath(stage), number)
	}
	return tasks[number], nil
}

// Do trains and scores a trial, or plays a part of a final.
func (s stages) Do(ctx context.Context, stage, number int, progress func(float64)) error {
	t, err := s.task(stage, number)
	if err != nil {
		return err
	}
	if t.Final != "" {
		return s.playFinal(ctx, t)
	} else if t.Again {
		return s.rescore(ctx, t.Trial)
	}
	return s.advance(ctx, t.Trial, stage, progress)
}

// GiveUp records why a trial failed. The others go on.
func (s stages) GiveUp(stage, number int, cause error) error {
	t, err := s.task(stage, number)
	if err != nil {
		return err
	}
	if t.Final != "" {
		return fmt.Errorf("the final tournament failed: %w", cause)
	} else if t.Again {
		return s.startOver(t.Trial, cause)
	}
	if o, _ := s.outcome(t.Trial, stage); o.Score != nil {
		return nil // it had finished, and only the news of that was lost
	}
	return s.save(t.Trial, stage, outcome{Error: cause.Error()})
}
