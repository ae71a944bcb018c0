package commands

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/internal/settings"
	"github.com/rlcard/rlcard/train/tournament"
)

var tournamentFormats = []string{"table", "json", "csv", "markdown"}

type tournamentOptions struct {
	tournament.Options
	flags          *pflag.FlagSet
	table          *settings.Table
	snapshots      bool
	labels         []string
	resume, format string
	temporal       *temporalOptions
	consent        *execConsent
}

func (a *app) tournamentCommand() *cobra.Command {
	var o tournamentOptions
	command := &cobra.Command{
		Use:   "tournament AGENT AGENT...",
		Short: "Rank agents, with ratings and a cross table",
		Long: `Play every agent against copies of every other, and at mixed tables, on shared deals
with the seats rotated. Print ratings on the Elo scale, a cross table, the neighbours
that cannot be told apart, and any cycles. Ctrl-C saves the games so far for --resume.

LABEL=AGENT gives an agent a short name. Agents that are named with --resume join the
tournament, and only their games are played. A larger --games extends it.`,
		Example: `  rlcard tournament random greedy runs/mine
  rlcard tournament greedy runs/mine --snapshots --format markdown
  rlcard tournament random greedy runs/mine --games 1M --out runs/cup
  rlcard tournament --resume runs/cup "bot=exec:python3 bot.py"
  rlcard tournament --resume runs/cup --drop random --games 2M
  rlcard tournament --gauntlet runs/mine greedy heuristic pretrained`,
		ValidArgsFunction: cobra.FixedCompletions(agents.Names(), cobra.ShellCompDirectiveDefault),
		RunE:              func(command *cobra.Command, names []string) error { return a.tournament(command.Context(), &o, names) },
	}
	o.flags = command.Flags()
	o.flags.Var(settings.Count(&o.Games), "games",
		"games of each agent against each other (default 10k, or fewer with many agents or long games)")
	o.flags.BoolVar(&o.snapshots, "snapshots", false, "enter all the snapshots of each run's folder too")
	o.flags.BoolVar(&o.Gauntlet, "gauntlet", false, "play only the first agent against each of the rest")
	o.flags.StringArrayVar(&o.labels, "name", nil, "a `label` for the first agent; repeat it for those that follow")
	o.flags.StringArrayVar(&o.Replay, "replay", nil, "forget this `agent`'s games and play them again, once it has changed; may be repeated")
	o.flags.StringArrayVar(&o.Drop, "drop", nil, "take this `agent` and its games out of the tournament; may be repeated")
	o.flags.StringVar(&o.format, "format", "table", strings.Join(tournamentFormats, ", "))
	o.flags.StringVar(&o.Dir, "out", "", "the tournament's folder; the same command continues it (default a new one under runs/)")
	o.flags.StringVar(&o.resume, "resume", "", "continue the tournament in this folder, change it, or print it again")
	o.consent = bindExecConsent(o.flags)
	o.temporal = bindSubmission(o.flags)
	o.table = settings.BindTable(o.flags)
	_ = command.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(tournamentFormats, cobra.ShellCompDirectiveNoFileComp))
	return command
}

func (o *tournamentOptions) check(json bool) error {
	if o.format = strings.ToLower(o.format); o.format == "md" {
		o.format = "markdown"
	}
	switch {
	case !slices.Contains(tournamentFormats, o.format):
		return usagef("--format must be one of %s, not %.40q", strings.Join(tournamentFormats, ", "), o.format)
	case json && o.flags.Changed("format") && o.format != "json":
		return usagef("--json and --format %s ask for different things: drop one", o.format)
	case o.flags.Changed("games") && o.Games < 1:
		return usagef("--games must be at least 1")
	case o.resume != "" && (o.table.Given() || slices.ContainsFunc([]string{"snapshots", "gauntlet", "out", "seed"}, o.flags.Changed)):
		return usagef("--resume continues a tournament with its own settings: give the folder alone, or with agents, --games, --replay or --drop")
	}
	return o.temporal.check()
}

func (a *app) tournament(ctx context.Context, o *tournamentOptions, words []string) error {
	if err := o.check(a.json); err != nil {
		return err
	}
	a.json = a.json || o.format == "json"
	entrants, err := readEntrants(words, o.labels)
	if err != nil {
		return err
	}
	play := func() (*tournament.Result, error) { return tournament.Resume(ctx, entrants, o.Options) }
	if o.resume == "" {
		game, err := gameFor(o.table, namesOf(entrants)...)
		if err == nil && o.snapshots {
			entrants, err = withSnapshots(entrants, game)
		}
		if err != nil {
			return err
		} else if len(entrants) < 2 {
			return usagef("name two or more agents, or a run with --snapshots, as in: %s. To add to a tournament, use --resume",
				commandLine("tournament", "random", "greedy"))
		}
		play = func() (*tournament.Result, error) { return tournament.Run(ctx, game, entrants, o.Options) }
	}
	if o.Dir = cmp.Or(o.resume, o.Dir); o.Dir == "" {
		if o.Dir, err = newFolder("runs", "tournament"); err != nil {
			return err
		}
		defer removeUnused(o.Dir, tournament.Exists)
	}

	progress := a.newProgress()
	o.Seed, o.Workers, o.Catalog, o.Progress = a.seed, a.workers, a.guardedCatalog(o.consent, o.Dir), progress.report
	if o.temporal.Address != "" {
		o.Distribute = func(ctx context.Context) error { return a.submit(ctx, o.temporal, tournamentJob, o.Dir) }
	}
	result, err := play()
	if progress.clear(); err != nil {
		return o.explain(err)
	}
	a.leaveReport(ctx, o.Dir)
	return a.printTournament(result, o.Dir, o.format)
}

// removeUnused removes a folder that was made for a job, if the job never began, and the folder above if that is then empty.
func removeUnused(dir string, begun func(dir string) bool) {
	if !begun(dir) {
		_, _ = os.RemoveAll(dir), os.Remove(filepath.Dir(dir)) // an empty folder does no harm
	}
}

// explain adds the way out to a tournament's error.
func (o *tournamentOptions) explain(err error) error {
	resume := commandLine(append([]string{"tournament", "--resume", o.Dir}, o.temporal.words()...)...)
	var changed tournament.ChangedError
	switch {
	case errors.As(err, new(stopped)):
	case errors.Is(err, context.Canceled) && tournament.Exists(o.Dir):
		return stopped("Stopped, and saved. Continue with:\n  " + resume)
	case errors.Is(err, tournament.ErrBadPlan):
		return usageError{err}
	case errors.Is(err, tournament.ErrUnfinished):
		return fmt.Errorf("%w: continue with\n  %s", err, resume)
	case errors.As(err, &changed):
		var replay []string
		for _, name := range changed.Agents {
			replay = append(replay, "--replay", name)
		}
		return fmt.Errorf("%w: put it back, or add %s to forget those games and play them again", err, shellquote.Join(replay...))
	}
	return err
}

func (a *app) printTournament(result *tournament.Result, dir, format string) error {
	if render := map[string]func() []byte{"csv": result.CSV, "markdown": result.Markdown}[format]; render != nil {
		a.say("Saved in %s", dir)
		_, err := a.out.Write(render())
		return err
	}
	return a.print(struct {
		Folder string `json:"folder"`
		*tournament.Result
	}{dir, result}, func(p *page) {
		showTournament(p, result)
		p.line("Saved in %s", dir)
	})
}

func showTournament(p *page, result *tournament.Result) {
	for _, section := range result.Sections(func(name string) string { return name }) {
		p.line("%s", section.Caption)
		for i, row := range section.Rows {
			if i == 0 {
				p.line("")
			}
			p.line("%s", strings.Join(row, "\t"))
		}
		if section.Rows != nil {
			p.line("")
		}
	}
}
