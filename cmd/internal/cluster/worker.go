package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/rlcard/rlcard/internal/job"
)

// Worker does the tasks of any job whose folder lies under its root.
type Worker struct {
	Root  string
	Slots int // tasks at a time; 0 for every core
	Open  func(Request) (job.Job, error)
	Say   func(format string, args ...any)

	mutex  sync.Mutex
	opened job.Job // the latest, since a large plan is slow to read
	run    string  // the workflow that it was opened for
}

// Serve works until ctx ends. The tasks in hand are then saved, and go to other workers.
func (c *Cluster) Serve(ctx context.Context, w *Worker) error {
	fatal := make(chan error, 1)
	engine := worker.New(c.client, c.queue, worker.Options{
		MaxConcurrentActivityExecutionSize: cmp.Or(w.Slots, runtime.GOMAXPROCS(0)),
		BackgroundActivityContext:          ctx,
		WorkerStopTimeout:                  30 * time.Second,
		MaxHeartbeatThrottleInterval:       5 * time.Second, // each is a write on the server, but a cancellation waits for one
		StickyScheduleToStartTimeout:       2 * time.Second,
		DeadlockDetectionTimeout:           time.Minute, // training keeps every core busy
		OnFatalError:                       func(err error) { fatal <- err },
	})
	w.register(engine)
	if err := engine.Start(); err != nil {
		return fmt.Errorf("starting the worker: %w", err)
	}
	defer engine.Stop()
	w.Say("Waiting for work on the queue %s, in folders under %s", c.queue, w.Root)
	select {
	case <-ctx.Done():
		return ctx.Err()
	case err := <-fatal:
		return err
	}
}

// registry is a worker of the SDK, or its stand-in for tests.
type registry interface {
	RegisterWorkflowWithOptions(any, workflow.RegisterOptions)
	RegisterActivityWithOptions(any, activity.RegisterOptions)
}

func (w *Worker) register(r registry) {
	r.RegisterWorkflowWithOptions(runJob, workflow.RegisterOptions{Name: jobWorkflow})
	r.RegisterWorkflowWithOptions(runBatch, workflow.RegisterOptions{Name: batchWorkflow})
	r.RegisterActivityWithOptions(w.begin, activity.RegisterOptions{Name: beginActivity})
	r.RegisterActivityWithOptions(w.do, activity.RegisterOptions{Name: doActivity})
	r.RegisterActivityWithOptions(w.giveUp, activity.RegisterOptions{Name: giveUpActivity})
}

func (w *Worker) begin(ctx context.Context, s step) (stage job.Stage, err error) {
	err = w.attempt(ctx, s, func(j job.Job, _ func(float64)) (err error) {
		if err = refuseLinks(s.Dir); err == nil {
			stage, err = j.Begin(s.Stage)
		}
		return err
	})
	return stage, err
}

func (w *Worker) do(ctx context.Context, s step) error {
	return w.attempt(ctx, s, func(j job.Job, progress func(float64)) error {
		w.Say("%s: stage %d, task %d, attempt %d", s.Dir, s.Stage+1, s.Task+1, activity.GetInfo(ctx).Attempt)
		return j.Do(ctx, s.Stage, s.Task, progress)
	})
}

func (w *Worker) giveUp(ctx context.Context, s step) error {
	return w.attempt(ctx, s, func(j job.Job, _ func(float64)) error { return j.GiveUp(s.Stage, s.Task, errors.New(s.Cause)) })
}

// attempt makes a call on a job, with heartbeats, and says whether its error is worth a retry.
func (w *Worker) attempt(ctx context.Context, s step, call func(job.Job, func(float64)) error) error {
	var last heartbeat
	_ = activity.GetHeartbeatDetails(ctx, &last) // a first attempt has none
	progress, stop := beat(ctx, last, min(s.HeartbeatTimeout/4, time.Second))
	j, err := w.open(s.Request, activity.GetInfo(ctx).WorkflowExecution.RunID)
	if err == nil {
		err = call(j, progress)
	}
	switch stop(); {
	case err == nil:
		return nil
	case temporal.IsCanceledError(context.Cause(ctx)):
		return temporal.NewCanceledError()
	case ctx.Err() != nil:
		benign := temporal.ApplicationErrorOptions{Category: temporal.ApplicationErrorCategoryBenign}
		return temporal.NewApplicationErrorWithOptions("the worker was stopped", "", benign)
	}
	w.Say("%s: %v", s.Dir, err)
	last.Errors++
	activity.RecordHeartbeat(ctx, last)
	return temporal.NewApplicationErrorWithOptions(fmt.Sprintf("%.*s", maxErrorLength, err), "", temporal.ApplicationErrorOptions{
		NonRetryable: last.Errors >= maxErrors, Category: temporal.ApplicationErrorCategoryBenign,
	})
}

// heartbeat is what a worker says of its task. Temporal hands a task's last one to its next attempt.
type heartbeat struct {
	Done   float64 `json:"done"`
	Errors int     `json:"errors"` // the attempts that failed by themselves, rather than lose their worker
}

// beat sends the latest fraction done by the clock, since one update or game may take any time.
func beat(ctx context.Context, last heartbeat, every time.Duration) (progress func(float64), stop func()) {
	var fraction atomic.Uint64
	fraction.Store(math.Float64bits(last.Done))
	done, ticker := make(chan struct{}), time.NewTicker(max(every, time.Millisecond))
	go func() {
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				activity.RecordHeartbeat(ctx, heartbeat{math.Float64frombits(fraction.Load()), last.Errors})
			case <-done:
				return
			}
		}
	}()
	return func(f float64) { fraction.Store(math.Float64bits(f)) }, func() { done <- struct{}{} }
}

func (w *Worker) open(r Request, run string) (job.Job, error) {
	if err := w.confine(r.Dir); err != nil {
		return nil, err
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.opened == nil || w.run != run {
		j, err := w.Open(r)
		if err != nil {
			return nil, err
		}
		w.opened, w.run = j, run
	}
	return w.opened, nil
}

// confine refuses a folder that is not under the root, once links are followed.
func (w *Worker) confine(dir string) error {
	root, err := filepath.EvalSymlinks(w.Root)
	if err != nil {
		return err
	}
	resolved, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return fmt.Errorf("a worker cannot see %s: every machine must have the folder at the same path", dir)
	}
	if within, err := filepath.Rel(root, resolved); err != nil || !filepath.IsLocal(within) || dir != filepath.Clean(dir) {
		return fmt.Errorf("%s is outside the worker's root, %s: put --out under it, or start the worker with another --root", dir, w.Root)
	}
	return nil
}

// refuseLinks keeps a job's writes in its folder.
func refuseLinks(dir string) error {
	return filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type()&fs.ModeSymlink != 0 {
			return fmt.Errorf("%s is a link, which could lead outside the worker's root: remove it", path)
		} else if errors.Is(err, fs.ErrNotExist) {
			return nil // a temporary file has been renamed
		}
		return err
	})
}
