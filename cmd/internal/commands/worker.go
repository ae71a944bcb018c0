package commands

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/cmd/internal/cluster"
	"github.com/rlcard/rlcard/internal/job"
	"github.com/rlcard/rlcard/train/sweep"
	"github.com/rlcard/rlcard/train/tournament"
)

// The kinds of job.
const (
	sweepJob      = "sweep"
	tournamentJob = "tournament"
)

type workerOptions struct {
	temporal  *temporalOptions
	root      string
	allowExec bool
}

func (a *app) workerCommand() *cobra.Command {
	var o workerOptions
	command := &cobra.Command{
		Use:   "worker --temporal HOST:PORT",
		Short: "Lend this machine to sweeps and tournaments on Temporal",
		Long: `Take trials and shards from a Temporal queue, one for each core, until stopped.
Every machine must see the root folder at the same path. TLS and the API key come from
Temporal's own settings, such as TEMPORAL_API_KEY and TEMPORAL_TLS_CLIENT_CERT_PATH.`,
		Example: `  rlcard worker --temporal 127.0.0.1:7233
  rlcard worker --temporal temporal.example:7233 --root /shared --workers 8`,
		Args: noArgs,
		RunE: func(command *cobra.Command, _ []string) error { return a.worker(command.Context(), &o) },
	}
	flags := command.Flags()
	o.temporal = bindTemporal(flags, "the Temporal server to take work from")
	flags.StringVar(&o.root, "root", ".", "the shared folder; the worker writes nowhere else")
	flags.BoolVar(&o.allowExec, "allow-exec", false, "run exec: agents, and so any program that whoever submits work names")
	return command
}

func (a *app) worker(ctx context.Context, o *workerOptions) error {
	if o.temporal.Address == "" {
		return usagef("name the server, as in: %s", commandLine("worker", "--temporal", "127.0.0.1:7233"))
	}
	if err := o.temporal.check(); err != nil {
		return err
	}
	root, err := filepath.Abs(o.root)
	if info, statErr := os.Stat(root); err != nil || statErr != nil || !info.IsDir() {
		return usagef("--root must be a folder that exists, and %s is not", o.root)
	}
	c, err := cluster.Dial(ctx, o.temporal.Options, slog.NewTextHandler(a.err, &slog.HandlerOptions{Level: slog.LevelWarn}))
	if err != nil {
		return err
	}
	defer c.Close()
	catalog := a.catalog
	if catalog.Notice = nil; !o.allowExec {
		catalog.Permit = agents.NoExec
	}
	return c.Serve(ctx, &cluster.Worker{
		Root: root, Slots: a.workers, Say: a.say,
		Open: func(r cluster.Request) (job.Job, error) { return openJob(r, catalog) },
	})
}

func openJob(r cluster.Request, catalog agents.Options) (job.Job, error) {
	switch r.Kind {
	case sweepJob:
		s, err := sweep.Open(r.Dir, catalog)
		return s.Job(), err
	case tournamentJob:
		folder, err := tournament.Open(r.Dir)
		return tournament.Job{Folder: folder, Base: r.Base, Catalog: catalog}, err
	}
	return nil, fmt.Errorf("a worker knows no job of the kind %.40q: upgrade its rlcard", r.Kind)
}
