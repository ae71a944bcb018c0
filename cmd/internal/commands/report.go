package commands

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/settings"
	"github.com/rlcard/rlcard/internal/store"
	"github.com/rlcard/rlcard/train"
	"github.com/rlcard/rlcard/train/report"
	"github.com/rlcard/rlcard/train/sweep"
	"github.com/rlcard/rlcard/train/tournament"
)

type reportOptions struct {
	report.Options
	out, by       string
	agent, versus string
	table         *settings.Table
}

func (a *app) reportCommand() *cobra.Command {
	var o reportOptions
	command := &cobra.Command{
		Use:   "report DIR...",
		Short: "Write a page about a run, a tournament, a sweep or an agent's habits, or compare runs",
		Long: `Write one self-contained page about a run, which may still be going on: its learning
curves, losses and speed, and pictures of its policy. Several runs are played head to
head, and those that differ only in their seeds are taken together.
A tournament's page has its ratings and its cross table, and a sweep's its ranking.
Each folder knows its own table, so the table's flags only check it.

With --agent in place of a folder, the page sets any agent's habits beside another's.`,
		Example: `  rlcard report runs/six
  rlcard report runs/ppo-* runs/dmc-* --out algorithms.html
  rlcard report runs/six --out curve.svg
  rlcard report --agent "exec:python3 bot.py" --versus heuristic`,
		RunE: func(command *cobra.Command, dirs []string) error { return a.report(command.Context(), &o, dirs) },
	}
	flags := command.Flags()
	flags.StringVar(&o.out, "out", "",
		"the page, or a .svg, .png or .csv of the learning curves alone (default DIR/report.html, comparison.html or habits.html)")
	flags.StringVar(&o.by, "by", "decisions", "what an image of the learning curves runs by: decisions or cpu")
	flags.Var(settings.Count(&o.Games), "games", "games to watch each agent for, and for each match between runs (default as many as take a moment)")
	flags.StringVar(&o.agent, "agent", "", "show the habits of this agent")
	flags.StringVar(&o.versus, "versus", "", "the agent to show them beside (default pretrained, or else the strongest baseline)")
	o.table = settings.BindTable(flags)
	return command
}

func (o *reportOptions) check(dirs []string) error {
	o.ByTime = strings.EqualFold(o.by, "cpu")
	switch {
	case !o.ByTime && !strings.EqualFold(o.by, "decisions"):
		return usagef("--by takes decisions or cpu, not %.40q", o.by)
	case o.agent == "" && len(dirs) == 0:
		return usagef("name the folder of a run, a tournament or a sweep, or an --agent")
	case o.agent != "" && len(dirs) > 0:
		return usagef("give folders or an --agent, not both: --agent and --versus take a run's folder too")
	case o.agent == "" && o.versus != "":
		return usagef("--versus needs an --agent")
	}
	for _, dir := range dirs {
		if agents.ParseName(dir).Kind != "" && !store.Exists(dir) {
			return usagef("%s is no folder. For the habits of that agent, run: %s", dir, commandLine("report", "--agent", dir))
		}
	}
	return checkReported(o.table, dirs)
}

func (o *reportOptions) defaultOut(dirs []string) string {
	switch {
	case o.agent != "":
		return "habits.html"
	case len(dirs) > 1:
		return "comparison.html"
	}
	return filepath.Join(dirs[0], report.File)
}

func (a *app) report(ctx context.Context, o *reportOptions, dirs []string) (err error) {
	if err := o.check(dirs); err != nil {
		return err
	}
	if o.out == "" {
		o.out = o.defaultOut(dirs)
		if err := a.checkOutput(o.out, reportFile); err != nil {
			return err
		}
	}
	progress := a.newProgress()
	o.Seed, o.Workers, o.Progress = a.seed, a.workers, progress.report
	var written report.Report
	if o.agent != "" {
		written, err = a.writeHabits(ctx, o)
	} else {
		written, err = report.Write(ctx, o.out, o.Options, dirs...)
	}
	if progress.clear(); errors.Is(err, report.ErrBadRequest) {
		return usageError{err}
	} else if err != nil {
		return err
	}
	err = a.print(map[string]string{"report": o.out, "finding": written.Finding}, func(p *page) {
		p.line("%s", strings.TrimSpace(written.Finding+"\nWrote "+o.out))
	})
	if written.Fault != nil {
		return fmt.Errorf("the page lacks a model's play: %w", written.Fault)
	}
	return err
}

func (a *app) writeHabits(ctx context.Context, o *reportOptions) (report.Report, error) {
	if !strings.HasPrefix(strings.ToLower(filepath.Ext(o.out)), ".htm") {
		return report.Report{}, usagef("an agent's habits make a page, so --out must end in .html")
	}
	game, err := gameFor(o.table, o.agent, o.versus)
	if err != nil {
		return report.Report{}, err
	}
	if o.versus == "" {
		references := agents.Baselines(game)
		if _, err := agents.Model("pretrained", game); err == nil {
			references = append(references, "pretrained")
		}
		references = slices.DeleteFunc(references, func(name string) bool { return strings.EqualFold(name, o.agent) })
		o.versus = references[len(references)-1]
	}
	players, err := a.newLineup(game, o.agent, o.versus)
	if err != nil {
		return report.Report{}, err
	}
	defer players.close()
	habits, err := report.Habits(ctx, game, report.Agent{Name: o.agent, Agent: players[0]}, report.Agent{Name: o.versus, Agent: players[1]}, o.Options)
	if err != nil {
		return habits, err
	}
	return habits, store.WriteFile(o.out, habits.HTML)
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

// leaveReport writes the report of a run, tournament or sweep in its folder, even after Ctrl-C, and
// returns its path. A failure is only a notice, with no path, so that the result is still printed.
func (a *app) leaveReport(ctx context.Context, dir string) string {
	out := filepath.Join(dir, report.File)
	written, err := report.Write(context.WithoutCancel(ctx), out, report.Options{Seed: 1, Workers: a.workers}, dir) // as rlcard report DIR would
	if err == nil && sweep.Exists(dir) {
		err = store.WriteFile(filepath.Join(dir, report.CurveFile), written.CSV)
	}
	if err != nil {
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
