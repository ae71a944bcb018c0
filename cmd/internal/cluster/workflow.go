package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/rlcard/rlcard/internal/job"
)

// The names of the workflows and activities. Running jobs are replayed against this
// code, so a change to what a workflow does, or to a message, needs new names.
const (
	jobWorkflow    = "rlcard.v1.job"
	batchWorkflow  = "rlcard.v1.batch"
	beginActivity  = "rlcard.v1.begin"
	doActivity     = "rlcard.v1.do"
	giveUpActivity = "rlcard.v1.give-up"
	stageMemo      = "stage"
)

// batchSize is the tasks of one child workflow. Temporal allows a workflow 2,000 pending
// activities or children, and warns at 10,240 events; a task takes up to 6, or 12 if it fails.
const batchSize = 500

// Request names a job.
type Request struct {
	Kind             string        `json:"kind"`
	Dir              string        `json:"dir"`  // absolute, and the same on every machine
	Base             string        `json:"base"` // the working folder of whoever asked
	HeartbeatTimeout time.Duration `json:"heartbeat_timeout"`
}

// step is the message of a batch or an activity.
type step struct {
	Request
	Stage int    `json:"stage"`
	Task  int    `json:"task"`
	End   int    `json:"end,omitempty"`   // of a batch, which starts at Task
	Cause string `json:"cause,omitempty"` // for giving up
}

// runJob takes a job through its stages. Each stage's batches start together, so
// that the workers never wait for one to drain.
func runJob(ctx workflow.Context, r Request) error {
	for number := 0; ; number++ {
		var stage job.Stage
		if err := execute(ctx, beginActivity, step{Request: r, Stage: number}, &stage); err != nil {
			return err
		}
		if err := workflow.UpsertMemo(ctx, map[string]any{stageMemo: stage}); err != nil {
			return err
		}
		err := together(ctx, (stage.Tasks+batchSize-1)/batchSize, func(ctx workflow.Context, batch int) error {
			ctx = workflow.WithChildOptions(ctx, workflow.ChildWorkflowOptions{
				WorkflowID:          fmt.Sprintf("%s/%d/%d", workflow.GetInfo(ctx).WorkflowExecution.ID, number, batch),
				WaitForCancellation: true, ParentClosePolicy: enums.PARENT_CLOSE_POLICY_TERMINATE,
			})
			tasks := step{Request: r, Stage: number, Task: batch * batchSize, End: min((batch+1)*batchSize, stage.Tasks)}
			return workflow.ExecuteChildWorkflow(ctx, batchWorkflow, tasks).Get(ctx, nil)
		})
		if err != nil || stage.Last {
			return err
		}
	}
}

func runBatch(ctx workflow.Context, batch step) error {
	return together(ctx, batch.End-batch.Task, func(ctx workflow.Context, i int) error {
		task := step{Request: batch.Request, Stage: batch.Stage, Task: batch.Task + i}
		err := execute(ctx, doActivity, task, nil)
		if err == nil || ctx.Err() != nil {
			return ctx.Err()
		}
		if own, ok := errors.AsType[*temporal.ApplicationError](err); ok && own.Type() == noWorkerFits {
			return err
		}
		task.Cause = rootCause(err)
		return execute(ctx, giveUpActivity, task, nil)
	})
}

func execute(ctx workflow.Context, activity string, s step, result any) error {
	const year = 365 * 24 * time.Hour // the heartbeats find a dead worker, so a task may take any time
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: year, HeartbeatTimeout: s.HeartbeatTimeout, WaitForCancellation: true,
		RetryPolicy: &temporal.RetryPolicy{MaximumInterval: 5 * time.Second}, // the workers say which attempt is the last
	})
	return workflow.ExecuteActivity(ctx, activity, s).Get(ctx, result)
}

// together makes n calls at once, and waits for them. The first error cancels the rest.
func together(ctx workflow.Context, n int, call func(ctx workflow.Context, i int) error) (first error) {
	calls, cancel := workflow.WithCancel(ctx)
	defer cancel()
	group := workflow.NewWaitGroup(ctx)
	for i := range n {
		group.Add(1)
		workflow.Go(calls, func(ctx workflow.Context) {
			defer group.Done()
			if err := call(ctx, i); err != nil && first == nil {
				first = err
				cancel()
			}
		})
	}
	group.Wait(ctx)
	return cmp.Or(ctx.Err(), first)
}

// rootCause returns what went wrong, without the layers that Temporal wraps it in.
func rootCause(err error) string {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	if own, ok := errors.AsType[*temporal.ApplicationError](err); ok {
		return own.Message()
	}
	return err.Error()
}
