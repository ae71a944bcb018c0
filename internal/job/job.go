// Package job describes work that can be spread over cores or machines, and runs it on cores.
package job

import (
	"cmp"
	"context"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"
)

// Job is a series of stages, each made of tasks that do not depend on one another.
// All its state is in a folder, so any call may be made by any process, and made again.
type Job interface {
	// Begin readies a stage, once every task of those before it has been done or given up.
	Begin(stage int) (Stage, error)
	// Do does a task, from wherever an earlier attempt left it, and reports the fraction done.
	Do(ctx context.Context, stage, task int, progress func(float64)) error
	// GiveUp records that a task has failed for good. It returns an error if the job cannot go on.
	GiveUp(stage, task int, cause error) error
}

// Stage is what is left to do of one step of a job.
type Stage struct {
	Name  string `json:"name"`
	Tasks int    `json:"tasks"`
	Last  bool   `json:"last"`
}

// Run does a job on this machine, with a task for each worker at a time, or each
// core if workers is 0. It calls progress from one goroutine at a time.
func Run(ctx context.Context, job Job, workers int, progress func(stage string, fraction float64)) error {
	for number := 0; ; number++ {
		stage, err := job.Begin(number)
		if err != nil {
			return err
		}
		var mutex sync.Mutex
		done := 0.0 // of the stage's tasks
		progress(stage.Name, 0)
		group, groupCtx := errgroup.WithContext(ctx)
		group.SetLimit(cmp.Or(workers, runtime.GOMAXPROCS(0)))
		for task := 0; task < stage.Tasks && groupCtx.Err() == nil; task++ {
			group.Go(func() error {
				before := 0.0
				report := func(fraction float64) {
					mutex.Lock()
					defer mutex.Unlock()
					done, before = done+(fraction-before), fraction
					progress(stage.Name, min(done/float64(stage.Tasks), 1))
				}
				err := job.Do(groupCtx, number, task, report)
				if groupCtx.Err() != nil {
					return groupCtx.Err()
				}
				report(1)
				if err != nil {
					return job.GiveUp(number, task, err)
				}
				return nil
			})
		}
		if err := cmp.Or(group.Wait(), ctx.Err()); err != nil || stage.Last {
			return err
		}
	}
}
