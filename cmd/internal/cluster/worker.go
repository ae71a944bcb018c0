package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"go.temporal.io/sdk/activity"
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

	identity string
	fleet    func(context.Context) ([]string, error) // the identities of the queue's workers

	mutex  sync.Mutex
	opened job.Job // the latest, since a large plan is slow to read
	run    string  // the workflow that it was opened for
}

// Serve works until ctx ends. The tasks in hand are then saved, and go to other workers.
func (c *Cluster) Serve(ctx context.Context, w *Worker) error {
	host, _ := os.Hostname() // only for people to read
	w.identity, w.fleet = fmt.Sprintf("%d@%s@%.8s", os.Getpid(), host, rand.Text()), c.workers
	fatal := make(chan error, 1)
	engine := worker.New(c.client, c.queue, worker.Options{
		MaxConcurrentActivityExecutionSize: cmp.Or(w.Slots, runtime.GOMAXPROCS(0)),
		Identity:                           w.identity,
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
	err = w.attempt(ctx, s, func(_ context.Context, j job.Job, _ func(float64)) (err error) {
		if err = refuseLinks(s.Dir); err == nil {
			stage, err = j.Begin(s.Stage)
		}
		return err
	})
	return stage, err
}

func (w *Worker) do(ctx context.Context, s step) error {
	announce := sync.OnceFunc(func() { // however often it meets a lock
		w.Say("%s: stage %d, task %d, attempt %d", s.Dir, s.Stage+1, s.Task+1, activity.GetInfo(ctx).Attempt)
	})
	return w.attempt(ctx, s, func(ctx context.Context, j job.Job, progress func(float64)) error {
		announce()
		return j.Do(ctx, s.Stage, s.Task, progress)
	})
}

func (w *Worker) giveUp(ctx context.Context, s step) error {
	return w.attempt(ctx, s, func(_ context.Context, j job.Job, _ func(float64)) error {
		return j.GiveUp(s.Stage, s.Task, errors.New(s.Cause))
	})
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
