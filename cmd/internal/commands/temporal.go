package commands

import (
	"context"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"time"

	"github.com/spf13/pflag"

	"github.com/rlcard/rlcard/cmd/internal/cluster"
	"github.com/rlcard/rlcard/internal/fields"
	"github.com/rlcard/rlcard/train"
)

const (
	defaultQueue = "rlcard"
	cancelWait   = 15 * time.Second
)

// temporalOptions is the flags that send a command's work to a cluster.
type temporalOptions struct {
	cluster.Options
	heartbeat train.Duration
	flags     *pflag.FlagSet
}

func bindTemporal(flags *pflag.FlagSet, help string) *temporalOptions {
	o := &temporalOptions{heartbeat: train.Duration(20 * time.Second), flags: flags}
	flags.StringVar(&o.Address, "temporal", "", help+", as `HOST:PORT`")
	flags.StringVar(&o.Namespace, "namespace", "", "Temporal's namespace (default TEMPORAL_NAMESPACE, or default)")
	flags.StringVar(&o.Queue, "queue", defaultQueue, "Temporal's task queue")
	return o
}

// bindSubmission is bindTemporal for a command that starts a job.
func bindSubmission(flags *pflag.FlagSet) *temporalOptions {
	o := bindTemporal(flags, "run on the workers of this Temporal server")
	flags.Var(fields.Value{Pointer: &o.heartbeat}, "heartbeat-timeout", "how long a worker may be silent before its work goes to another")
	return o
}

func (o *temporalOptions) check() error {
	if !o.flags.Changed("temporal") {
		for _, name := range []string{"namespace", "queue", "heartbeat-timeout"} {
			if o.flags.Changed(name) {
				return usagef("--%s needs --temporal HOST:PORT", name)
			}
		}
		return nil
	}
	switch _, port, err := net.SplitHostPort(o.Address); {
	case err != nil || port == "":
		return usagef("--temporal takes HOST:PORT, such as 127.0.0.1:7233, not %.60q", o.Address)
	case o.Queue == "":
		return usagef("--queue needs a name")
	case time.Duration(o.heartbeat) < time.Second:
		return usagef("--heartbeat-timeout must be at least 1s")
	}
	return nil
}

// submit runs the job in a folder on a cluster, and waits for it. Ctrl-C cancels
// the job. If this process ends in any other way, the job goes on.
func (a *app) submit(ctx context.Context, o *temporalOptions, kind, dir string) (err error) {
	request := cluster.Request{Kind: kind, HeartbeatTimeout: time.Duration(o.heartbeat)}
	if request.Base, err = os.Getwd(); err != nil {
		return err
	}
	if request.Dir, err = filepath.Abs(dir); err != nil {
		return err
	}
	c, err := cluster.Dial(ctx, o.Options, slog.DiscardHandler)
	if err != nil {
		return err
	}
	defer c.Close()
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	run, err := c.Start(ctx, request)
	if err != nil {
		return err
	}
	if run.Attached {
		a.say("Attached to the workflow %s", run.ID)
	} else {
		a.say("Started the workflow %s", run.ID)
	}
	progress := a.newProgress()
	err = run.Wait(ctx, progress.report, func() {
		progress.clear()
		worker := append([]string{"worker", "--root", filepath.Dir(request.Dir)}, o.words()...)
		a.say("No worker is taking the work: there is none on the queue, or all are busy with other jobs. Start one with:\n  %s", commandLine(worker...))
	})
	progress.clear()
	if err == nil || ctx.Err() == nil {
		return err
	}
	signal.Stop(interrupts)
	if len(interrupts) == 0 {
		return stopped("The work goes on. The same command attaches to it.")
	}
	return cancelRun(context.WithoutCancel(ctx), run)
}

func cancelRun(ctx context.Context, run *cluster.Run) error {
	ctx, cancel := context.WithTimeout(ctx, cancelWait)
	defer cancel()
	if ended, err := run.Cancel(ctx); err != nil {
		return stopped("rlcard: " + err.Error())
	} else if !ended {
		return stopped("Cancelled. The workflow ends when its workers have heard; the same command then continues it.")
	}
	return context.Canceled
}

// words returns the flags that lead another command to the same queue.
func (o *temporalOptions) words() (words []string) {
	if o.Address != "" {
		words = append(words, "--temporal", o.Address)
	}
	if o.Namespace != "" {
		words = append(words, "--namespace", o.Namespace)
	}
	if o.Queue != defaultQueue {
		words = append(words, "--queue", o.Queue)
	}
	return words
}
