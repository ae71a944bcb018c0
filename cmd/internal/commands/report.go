package commands

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/settings"
	"github.com/rlcard/rlcard/train"
	"github.com/rlcard/rlcard/train/report"
	"github.com/rlcard/rlcard/train/sweep"
	"github.com/rlcard/rlcard/train/tournament"
)

func (a *app) reportCommand() *cobra.Command {
	var out string
	var games int
	var table *settings.Table
	command := &cobra.Command{
		Use:   "report DIR...",
		Short: "Rebuild the report of a run, a tournament or a sweep, or compare runs",
		Long: `Write one self-contained page about a run, which may still be going on: its learning
curves, losses and speed, and pictures of its policy. Several runs are compared.
A tournament's page has its ratings and its cross table, and a sweep's its ranking.
Each folder knows its own table, so the table's flags only check it.`,
		Example: `  rlcard report runs/six
  rlcard report runs/ppo runs/dmc --out algorithms.html
  rlcard report runs/six --out curve.svg`,
		Args: someArgs("the folder of a run, a tournament or a sweep"),
		RunE: func(command *cobra.Command, dirs []string) error {
			if err := checkReported(table, dirs); err != nil {
				return err
			}
			return a.report(command.Context(), dirs, out, games)
		},
	}
	command.Flags().StringVar(&out, "out", "",
		"the page, or a .svg or .png for the learning curve alone (default DIR/report.html, or comparison.html)")
	command.Flags().Var(settings.Count(&games), "games", "games to watch each model for (default as many as fit in a fraction of a second)")
	table = settings.BindTable(command.Flags())
	return command
}

// checkReported makes sure that each folder is at the table of the flags.
func checkReported(flags *settings.Table, dirs []string) error {
	if !flags.Given() {
		return nil
	}
	for _, dir := range dirs {
		for _, table := range reportedTables(dir) {
			if flags.Admit(table) != nil {
				return usagef("%s is at %v: drop the flags that choose another table", dir, table)
			}
		}
	}
	return nil
}

// reportedTables leaves it to the report to say why a folder cannot be read.
func reportedTables(dir string) (tables []env.Table) {
	if result, err := sweep.Load(dir); err == nil {
		for _, table := range result.Tables {
			tables = append(tables, table.Table)
		}
	} else if result, err := tournament.Load(dir); err == nil {
		tables = append(tables, result.Table)
	} else if config, err := train.ReadConfig(dir); err == nil {
		tables = append(tables, config.Table)
	}
	return tables
}

func (a *app) report(ctx context.Context, dirs []string, out string, games int) error {
	if len(dirs) > 1 {
		out = cmp.Or(out, "comparison.html")
	}
	out = cmp.Or(out, filepath.Join(dirs[0], report.File))
	if err := report.Write(ctx, out, report.Options{Games: games, Workers: a.workers}, dirs...); errors.Is(err, report.ErrBadRequest) {
		return usageError{err}
	} else if err != nil {
		return err
	}
	return a.print(map[string]string{"report": out}, func(p *page) { p.line("Wrote %s", out) })
}

// leaveReport writes the report of a run, tournament or sweep in its folder, even after Ctrl-C, and
// returns its path. A failure is only a notice, with no path, so that the result is still printed.
func (a *app) leaveReport(ctx context.Context, dir string) string {
	out := filepath.Join(dir, report.File)
	if err := report.Write(context.WithoutCancel(ctx), out, report.Options{Workers: a.workers}, dir); err != nil {
		a.say("note: there is no new report: %v", err)
		return ""
	}
	return out
}

func showReport(p *page, path string) {
	if path != "" {
		p.line("\nReport: %s", path)
	}
}
