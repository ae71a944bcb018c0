package sweep

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/rlcard/rlcard/internal/job"
	"github.com/rlcard/rlcard/train"
)

// task is a trial to take through a stage, or some shards of a final.
type task struct {
	Trial  int    `json:"trial"`
	Final  string `json:"final,omitempty"`
	Shards []int  `json:"shards,omitempty"`
}

// Begin picks who goes on to a stage, and lists those that have yet to get through it.
func (s *Sweep) Begin(stage int) (job.Stage, error) {
	tasks, shards := []task{}, []task{}
	for _, group := range s.plan.groups() {
		candidates, err := s.survivors(group, stage)
		if err != nil {
			return job.Stage{}, err
		}
		for _, candidate := range candidates {
			for _, trial := range s.plan.trialsOf(candidate) {
				if o, err := s.outcome(trial, stage); err != nil {
					return job.Stage{}, err
				} else if o.Score == nil {
					tasks = append(tasks, task{Trial: trial})
				}
			}
		}
		if stage == s.plan.Rungs && len(candidates) > 0 {
			final, err := s.finalTasks(candidates)
			if err != nil {
				return job.Stage{}, err
			}
			shards = append(shards, final...)
		}
	}
	// The longest go first, so that no core waits long for the others at the end.
	slices.SortStableFunc(tasks, func(a, b task) int { return cmp.Compare(cost(s.plan.config(b.Trial)), cost(s.plan.config(a.Trial))) })
	tasks = append(tasks, shards...)
	name := "training"
	if stage == s.plan.Rungs {
		name = "the final"
	} else if s.plan.Rungs > 1 {
		name = fmt.Sprintf("rung %d of %d", stage+1, s.plan.Rungs)
	}
	return job.Stage{Name: name, Tasks: len(tasks), Last: stage == s.plan.Rungs}, writeJSON(s.tasksPath(stage), tasks)
}

// cost is a rough measure of a run's length.
func cost(c train.Config) float64 {
	weights, before := 0.0, 128
	for _, width := range c.Hidden {
		weights, before = weights+float64(before*width), width
	}
	return float64(c.Steps) * float64(1+2*c.Epochs) * weights
}

func (s *Sweep) task(stage, number int) (task, error) {
	var tasks []task
	if err := readJSON(s.tasksPath(stage), &tasks); err != nil {
		return task{}, err
	}
	if number < 0 || number >= len(tasks) || tasks[number].Trial < 0 || tasks[number].Trial >= s.plan.Trials() {
		return task{}, fmt.Errorf("%s has no task %d: is the sweep running twice?", s.tasksPath(stage), number)
	}
	return tasks[number], nil
}

// Do trains and scores a trial, or plays a part of a final.
func (s *Sweep) Do(ctx context.Context, stage, number int, progress func(float64)) error {
	t, err := s.task(stage, number)
	if err != nil {
		return err
	}
	if t.Final != "" {
		return s.playFinal(ctx, t)
	}
	return s.advance(ctx, t.Trial, stage, progress)
}

// GiveUp records why a trial failed. The others go on.
func (s *Sweep) GiveUp(stage, number int, cause error) error {
	t, err := s.task(stage, number)
	if err != nil {
		return err
	}
	if t.Final != "" {
		return fmt.Errorf("the final tournament failed: %w", cause)
	}
	if o, _ := s.outcome(t.Trial, stage); o.Score != nil {
		return nil // it had finished, and only the news of that was lost
	}
	return writeJSON(s.outcomePath(t.Trial, stage), outcome{Error: cause.Error()})
}

// survivors returns the candidates of a group that enter a stage: after the first, the best first.
// One with a failed trial is out, since the mean of its other seeds would flatter it.
func (s *Sweep) survivors(candidates []int, stage int) ([]int, error) {
	for rung := range min(stage, s.plan.Rungs) {
		var scored []int
		sums := map[int]float64{}
		for _, candidate := range candidates {
			whole := true
			for _, trial := range s.plan.trialsOf(candidate) {
				o, err := s.outcome(trial, rung)
				if err != nil {
					return nil, err
				}
				if whole = whole && o.Score != nil; whole {
					sums[candidate] += o.Score.Mean
				}
			}
			if whole {
				scored = append(scored, candidate)
			}
		}
		slices.SortFunc(scored, func(a, b int) int { return cmp.Or(cmp.Compare(sums[b], sums[a]), a-b) })
		keep := (len(candidates) + s.plan.Factor - 1) / s.plan.Factor
		if rung == s.plan.Rungs-1 {
			keep = s.plan.Finalists
		}
		candidates = scored[:min(keep, len(scored))]
	}
	return candidates, nil
}
