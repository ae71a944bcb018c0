package cluster

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/temporal"

	"github.com/rlcard/rlcard/internal/job"
)

// Run is a job on the cluster.
type Run struct {
	ID       string
	Attached bool // the job was already running

	cluster *Cluster
	handle  client.WorkflowRun
}

// Start starts a job, or attaches to the one that is running in its folder.
func (c *Cluster) Start(ctx context.Context, r Request) (*Run, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*dialTimeout)
	defer cancel()
	run := &Run{ID: fmt.Sprintf("rlcard-%s-%.8x", r.Kind, sha256.Sum256([]byte(r.Dir))), cluster: c}
	var err error
	run.handle, err = c.client.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID: run.ID, TaskQueue: c.queue, WorkflowExecutionErrorWhenAlreadyStarted: true,
	}, jobWorkflow, r)
	if run.Attached = temporal.IsWorkflowExecutionAlreadyStartedError(err); run.Attached {
		run.handle = c.client.GetWorkflow(ctx, run.ID, "")
	} else if err != nil {
		return nil, fmt.Errorf("starting the %s on Temporal: %w", r.Kind, err)
	}
	return run, nil
}

// Idle reports whether the queue is known to have had no worker lately.
func (c *Cluster) Idle(ctx context.Context) bool {
	workers, err := c.workers(ctx)
	return err == nil && len(workers) == 0
}

// workers lists those that the server has heard from in the last few minutes. Even a busy one asks for workflows.
func (c *Cluster) workers(ctx context.Context) (identities []string, err error) {
	queue, err := c.client.DescribeTaskQueue(ctx, c.queue, enums.TASK_QUEUE_TYPE_WORKFLOW)
	for _, poller := range queue.GetPollers() {
		identities = append(identities, poller.Identity)
	}
	return identities, err
}

// Wait waits for the job to end, and calls watch now and then. If ctx ends first, the job goes on.
func (r *Run) Wait(ctx context.Context, watch func(job.Progress)) error {
	ended := make(chan error, 1)
	go func() { ended <- r.handle.Get(ctx, nil) }()
	for pause := time.Second; ; {
		select {
		case err := <-ended:
			return r.explain(ctx, err)
		case <-time.After(pause):
		}
		start := time.Now()
		if progress, known := r.progress(ctx); known {
			watch(progress)
		}
		pause = min(max(time.Second, 10*time.Since(start)), time.Minute) // a large job is asked less often
	}
}

func (r *Run) explain(ctx context.Context, err error) error {
	_, jobEnded := errors.AsType[*temporal.WorkflowExecutionError](err)
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case !jobEnded:
		return fmt.Errorf("lost touch with Temporal: %w. The same command attaches again", err)
	case temporal.IsCanceledError(err), temporal.IsTerminatedError(err):
		return fmt.Errorf("the workflow %s was stopped on Temporal: the same command continues it", r.ID)
	}
	return errors.New(rootCause(err))
}

// Cancel stops the job, and reports whether its tasks had all been saved before ctx ended.
func (r *Run) Cancel(ctx context.Context) (ended bool, err error) {
	if err := r.cluster.client.CancelWorkflow(ctx, r.ID, r.handle.GetRunID()); err != nil {
		return false, fmt.Errorf("cancelling the workflow %s: %w", r.ID, err)
	}
	err = r.handle.Get(ctx, nil)
	_, ended = errors.AsType[*temporal.WorkflowExecutionError](err)
	return ended || err == nil, nil
}

// progress works out how far the stage has come, from the tasks that are pending and their heartbeats.
func (r *Run) progress(ctx context.Context) (p job.Progress, known bool) {
	const eventsBeforeTasks = 4
	ctx, cancel := context.WithTimeout(ctx, 2*dialTimeout)
	defer cancel()
	decoder := converter.GetDefaultDataConverter()
	whole, err := r.cluster.client.DescribeWorkflow(ctx, r.ID, "")
	if err != nil || len(whole.RawResponse.PendingChildren) == 0 || whole.GetMemoValue(stageMemo, &p.Stage) != nil {
		return p, false
	}
	p.Done = float64(p.Stage.Tasks)
	for _, child := range whole.RawResponse.PendingChildren {
		batch, err := r.cluster.client.DescribeWorkflow(ctx, child.WorkflowId, child.RunId)
		if err != nil || batch.RawResponse.WorkflowExecutionInfo.HistoryLength <= eventsBeforeTasks {
			return p, false
		}
		for _, task := range batch.RawResponse.PendingActivities {
			var last heartbeat
			_ = decoder.FromPayloads(task.HeartbeatDetails, &last) // one that has sent none has done nothing
			p.Done -= 1 - last.Done
		}
	}
	return p, true
}
