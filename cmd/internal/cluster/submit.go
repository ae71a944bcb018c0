package cluster

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/taskqueue/v1"
	workflowpb "go.temporal.io/api/workflow/v1"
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

// workers lists those that have lately asked for workflows, as even a busy one does. The server remembers one that
// has gone for five minutes, so each is held against the latest, by the server's own clock.
func (c *Cluster) workers(ctx context.Context) (identities []string, err error) {
	queue, err := c.client.DescribeTaskQueue(ctx, c.queue, enums.TASK_QUEUE_TYPE_WORKFLOW)
	for _, poller := range queue.GetPollers() {
		if !slices.ContainsFunc(queue.GetPollers(), func(other *taskqueue.PollerInfo) bool {
			return other.LastAccessTime.AsTime().Sub(poller.LastAccessTime.AsTime()) > 2*pollTimeout
		}) {
			identities = append(identities, poller.Identity)
		}
	}
	return identities, err
}

// Wait waits for the job to end. If ctx ends first, the job goes on.
// It calls progress now and then, and unattended each time that no worker has had a task of the job for a few seconds.
func (r *Run) Wait(ctx context.Context, progress func(stage string, fraction float64), unattended func()) error {
	const patience = 5 // in looks
	ended := make(chan error, 1)
	go func() { ended <- r.handle.Get(ctx, nil) }()
	var last status
	for pause, idle := time.Second, 0; ; {
		select {
		case err := <-ended:
			return r.explain(ctx, err)
		case <-time.After(pause):
		}
		start := time.Now()
		if now, err := r.status(ctx); err == nil {
			if idle++; now.attended || now.done > last.done {
				idle = 0
			}
			if last = now; idle == patience {
				unattended()
			} else if now.counted {
				progress(now.stage.Name, now.done/float64(max(now.stage.Tasks, 1)))
			}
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

// status is how a job stands.
type status struct {
	stage    job.Stage
	done     float64 // of the stage's tasks
	counted  bool    // all the stage's tasks have been queued, so done is right
	attended bool    // a worker has one of them
}

// status works that out from the tasks that are pending, and their heartbeats.
func (r *Run) status(ctx context.Context) (s status, err error) {
	const eventsBeforeTasks = 4
	ctx, cancel := context.WithTimeout(ctx, 2*dialTimeout)
	defer cancel()
	started := func(task *workflowpb.PendingActivityInfo) bool {
		return task.State == enums.PENDING_ACTIVITY_STATE_STARTED
	}
	whole, err := r.cluster.client.DescribeWorkflow(ctx, r.ID, "")
	if err != nil {
		return s, err
	}
	s.counted = len(whole.RawResponse.PendingChildren) > 0 && whole.GetMemoValue(stageMemo, &s.stage) == nil
	s.done, s.attended = float64(s.stage.Tasks), slices.ContainsFunc(whole.RawResponse.PendingActivities, started)
	for _, child := range whole.RawResponse.PendingChildren {
		batch, err := r.cluster.client.DescribeWorkflow(ctx, child.WorkflowId, child.RunId)
		if err != nil {
			return s, err
		}
		s.counted = s.counted && batch.RawResponse.WorkflowExecutionInfo.HistoryLength > eventsBeforeTasks
		for _, task := range batch.RawResponse.PendingActivities {
			var last heartbeat
			_ = converter.GetDefaultDataConverter().FromPayloads(task.HeartbeatDetails, &last) // one that has sent none has done nothing
			s.done, s.attended = s.done-(1-last.Done), s.attended || started(task)
		}
	}
	return s, nil
}
