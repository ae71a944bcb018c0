package commands

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rlcard/rlcard/internal/settings"
	"github.com/rlcard/rlcard/train/eval"
	"github.com/rlcard/rlcard/train/report"
	"github.com/rlcard/rlcard/train/sweep"
)

type sweepOptions struct {
	out, against string
	table        *settings.Table
	temporal     *temporalOptions
	consent      *execConsent
}

func (a *app) sweepCommand() *cobra.Command {
	var o sweepOptions
	command := &cobra.Command{
		Use:   "sweep FILE.toml",
		Short: "Search over training settings, with several seeds for each",
		Long: `Train a run for each seed and each set of settings in a file, and compare them.
The same command again resumes the sweep. Its keys are the settings of train,
and a flag of the table replaces the file's setting:

  game = "ruler"
  steps = "2M"
  seeds = [1, 2, 3]
  samples = 4          # draws from [random]

  [grid]               # every combination
  hidden = ["64,64", "128,128"]
  [random]
  learning-rate = {min = 5e-4, max = 8e-3, log = true}
  [[list]]             # hand-picked settings, one [[list]] each
  algo = "ppo"
  [halving]            # keep the better half after 1/4 of the budget, and again after 1/2
  factor = 2
  rungs = 3`,
		Example: `  rlcard sweep widths.toml
  rlcard sweep widths.toml --players 3 --against pretrained --out runs/widths
  rlcard sweep widths.toml --out /shared/widths --temporal 127.0.0.1:7233`,
		Args: oneArg("a sweep file"),
		RunE: func(command *cobra.Command, args []string) error { return a.sweep(command.Context(), args[0], &o) },
	}
	flags := command.Flags()
	flags.StringVar(&o.out, "out", "", "the sweep's folder (default one under runs/, named for the file and its settings)")
	flags.StringVar(&o.against, "against", "", "the agent that trials are scored against (default the file's, or greedy)")
	o.consent = bindExecConsent(flags)
	o.table = settings.BindTable(flags)
	o.temporal = bindSubmission(flags)
	return command
}

func (a *app) sweep(ctx context.Context, path string, o *sweepOptions) error {
	if err := o.temporal.check(); err != nil {
		return err
	}
	catalog := a.guardedCatalog(o.consent, filepath.Dir(path))
	plan, err := sweep.Read(path, sweep.Options{Seed: a.seed, Against: o.against, Table: o.table.Named(), Catalog: catalog})
	if errors.Is(err, sweep.ErrBadFile) {
		return usageError{err}
	} else if err != nil {
		return err
	}
	dir := o.out
	if dir == "" {
		dir = filepath.Join("runs", fmt.Sprintf("%s-%.8s", strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), plan.Digest()))
	}
	catalog.Notice = nil // reading the file has said it once, and each trial would again
	s, err := sweep.Create(dir, plan, catalog)
	if err != nil {
		return err
	}
	a.say("Sweeping in %s (trials: %d)", dir, plan.Trials())
	var result *sweep.Result
	if o.temporal.Address == "" {
		progress := a.newProgress()
		result, err = s.Run(ctx, a.workers, progress.report)
		progress.clear()
	} else {
		result, err = s.Distribute(ctx, func(ctx context.Context) error { return a.submit(ctx, o.temporal, sweepJob, dir) })
	}
	if errors.Is(err, context.Canceled) {
		return stopped("Stopped, and saved. The same command continues the sweep.")
	} else if err != nil {
		return err
	}
	result.Report = a.leaveReport(ctx, dir)
	if err := a.print(result, func(p *page) { showSweep(p, result) }); err != nil {
		return err
	}
	return a.reportFailures(result)
}

func (a *app) reportFailures(r *sweep.Result) error {
	const mostShown = 10
	failed := r.Failures()
	for _, trial := range failed[:min(len(failed), mostShown)] {
		a.say("%s failed: %s", trial.Run, trial.Error)
	}
	summary := fmt.Sprintf("%d of %d trials failed: the same command tries them again", len(failed), len(r.Trials))
	if r.Best == nil {
		return errors.New("the sweep has no winner, since " + summary)
	} else if len(failed) > 0 {
		a.say("%s", summary)
	}
	return nil
}

func showSweep(p *page, r *sweep.Result) {
	const mostShown = 40
	score := func(i *eval.Interval) string {
		if i == nil {
			return "-"
		}
		return formatScore(*i)
	}
	for i, table := range r.Tables {
		if i > 0 {
			p.line("")
		}
		p.line("%v, against %s: mean [95%% interval across seeds]\n", table.Table, r.Against)
		p.line("settings\ttrials\tscore\ton fresh deals\tdecisions\tseconds\tstatus")
		for _, s := range table.Ranking[:min(len(table.Ranking), mostShown)] {
			decisions, seconds := s.Effort(r.Trials)
			p.line("%s\t%s-*\t%s\t%s\t%s\t%.1f\t%s",
				s.Name, s.ID, score(s.Score), score(s.Fresh), formatAmount(decisions), seconds, s.Status)
		}
		if more := len(table.Ranking) - mostShown; more > 0 {
			p.line("and %d more, in result.json", more)
		}
		if table.Tournament != nil {
			p.line("\n%s\n", report.SweepFinal)
			showTournament(p, r.Finalists(table))
		}
		p.line("\n%s", report.SweepFinding(r, table))
		if best := table.Best; best != nil {
			p.line("\nBest: %s, with seed %d, in %s", best.Name, best.Seed, best.Run)
			p.line("It scores %s on fresh deals, which played no part in picking it.", formatScore(best.Score))
		}
	}
	for _, note := range r.Changed() {
		p.line("%s", note)
	}
	showReport(p, r.Report)
}
