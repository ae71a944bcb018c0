package cluster

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/internal/job"
	"github.com/rlcard/rlcard/internal/store"
	"github.com/rlcard/rlcard/train"
)

const (
	// A task may lose its worker many times, but an error of its own is soon final.
	maxLosses, maxErrors = 20, 3
	maxErrorLength       = 1000

	// pause is between tries at a lock, and before a worker that has handed a task back takes another.
	pause = 250 * time.Millisecond

	noWorkerFits = "no worker fits" // the type of an error that ends the job
)

// heartbeat is the state of a task so far. Temporal hands the last one to the next attempt.
// The attempts that it does not count have lost their worker.
type heartbeat struct {
	Done       float64 `json:"done"`
	Errors     int     `json:"errors"`                // attempts that failed by themselves
	HandedBack int     `json:"handed_back,omitempty"` // attempts whose worker was stopped, or did not fit

	Unfit      []string  `json:"unfit,omitempty"`      // the workers that did not fit, since the last that did
	UnfitSince time.Time `json:"unfit_since,omitzero"` // by the server's clock
}

// call is something to be done to a job.
type call func(ctx context.Context, j job.Job, progress func(float64)) error

// attempt makes a call, and says whether its error is worth another attempt.
func (w *Worker) attempt(ctx context.Context, s step, call call) error {
	var state heartbeat
	_ = activity.GetHeartbeatDetails(ctx, &state) // a first attempt has none
	if int(activity.GetInfo(ctx).Attempt)-1-state.Errors-state.HandedBack >= maxLosses {
		return failure(fmt.Errorf("the task lost its worker %d times: is it running out of memory?", maxLosses), "", true)
	}
	work, progress, stop := beat(ctx, heartbeat{Done: state.Done, Errors: state.Errors, HandedBack: state.HandedBack}, min(s.HeartbeatTimeout/4, time.Second))
	j, openErr := w.open(s.Request, activity.GetInfo(ctx).WorkflowExecution.RunID)
	err := openErr
	if err == nil {
		err = w.whenUnlocked(work, func() error { return call(work, j, progress) })
	}
	stopped := work.Err() != nil
	state.Done = stop()
	defer func() { activity.RecordHeartbeat(ctx, state) }()
	switch {
	case err == nil:
		return nil
	case temporal.IsCanceledError(context.Cause(ctx)):
		return temporal.NewCanceledError()
	case stopped:
		state.HandedBack, state.Unfit = state.HandedBack+1, nil
		return failure(errors.New("the worker was stopped"), "", false)
	case openErr != nil, errors.Is(err, agents.ErrNoExec), errors.Is(err, agents.ErrBadName), errors.Is(err, train.ErrBadConfig):
		return w.handBack(ctx, s, &state, err)
	}
	w.Say("%s: %v", s.Dir, err)
	state.Errors, state.Unfit = state.Errors+1, nil
	return failure(err, "", state.Errors >= maxErrors)
}

// whenUnlocked waits out a lock. Its holder may be a frozen worker, which lets go when it wakes or dies.
func (w *Worker) whenUnlocked(ctx context.Context, try func() error) error {
	for tries := 0; ; tries++ {
		err := try()
		if !errors.Is(err, store.ErrLocked) {
			return err
		} else if tries == 0 {
			w.Say("Waiting, since %v", err)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(min(pause*time.Duration(tries+1), 5*time.Second)):
		}
	}
}

// handBack leaves a task to other workers, since this one cannot see its folder or lacks something that it names.
// The job fails once every worker on the queue has done so, and no other has come for a heartbeat's timeout.
func (w *Worker) handBack(ctx context.Context, s step, state *heartbeat, cause error) error {
	now := activity.GetInfo(ctx).StartedTime
	if state.HandedBack++; state.Unfit == nil {
		state.UnfitSince = now
	}
	if !slices.Contains(state.Unfit, w.identity) {
		state.Unfit = append(state.Unfit, w.identity)
		w.Say("%s: leaving a task to other workers: %v", s.Dir, cause)
	}
	if now.Sub(state.UnfitSince) >= s.HeartbeatTimeout {
		fleet, err := w.fleet(ctx)
		if err == nil && !slices.ContainsFunc(fleet, func(other string) bool { return !slices.Contains(state.Unfit, other) }) {
			return failure(fmt.Errorf("no worker can do the job: %w", cause), noWorkerFits, true)
		}
	}
	time.Sleep(pause)
	return failure(cause, "", false)
}

func failure(err error, kind string, final bool) error {
	return temporal.NewApplicationErrorWithOptions(fmt.Sprintf("%.*s", maxErrorLength, err), kind, temporal.ApplicationErrorOptions{
		NonRetryable: final, NextRetryDelay: time.Second, Category: temporal.ApplicationErrorCategoryBenign,
	})
}

// beat sends the latest fraction done by the clock, since one update or game may take any time, until stop is called.
// The context ends when the worker is stopped. The activity's own lives on, for the last heartbeat to be sent.
func beat(ctx context.Context, state heartbeat, every time.Duration) (work context.Context, progress func(float64), stop func() (done float64)) {
	var fraction atomic.Uint64
	fraction.Store(math.Float64bits(state.Done))
	work, cancel := context.WithCancel(ctx)
	end, ticker, stopping := make(chan struct{}), time.NewTicker(max(every, time.Millisecond)), activity.GetWorkerStopChannel(ctx)
	go func() {
		defer ticker.Stop()
		defer cancel()
		for {
			select {
			case <-ticker.C:
				state.Done = math.Float64frombits(fraction.Load())
				activity.RecordHeartbeat(ctx, state)
			case <-stopping:
				cancel()
				stopping = nil
			case <-end:
				return
			}
		}
	}()
	return work, func(f float64) { fraction.Store(math.Float64bits(f)) }, func() float64 {
		end <- struct{}{}
		return math.Float64frombits(fraction.Load())
	}
}
