package commands

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/settings"
	"github.com/rlcard/rlcard/train/tournament"
)

var tournamentFormats = []string{"table", "json", "csv", "markdown"}

type tournamentOptions struct {
	flags               *pflag.FlagSet
	table               *settings.Table
	games               int
	snapshots           bool
	out, resume, format string
	temporal            *temporalOptions
}

func (a *app) tournamentCommand() *cobra.Command {
	var o tournamentOptions
	command := &cobra.Command{
		Use:   "tournament AGENT AGENT...",
		Short: "Rank agents, with ratings and a cross table",
		Long: `Play every agent against copies of every other, and at mixed tables, on shared deals
with the seats rotated. Print ratings on the Elo scale, a cross table, the neighbours
that cannot be told apart, and any cycles. Ctrl-C saves the games so far for --resume.`,
		Example: `  rlcard tournament random greedy runs/mine
  rlcard tournament greedy runs/mine --snapshots --format markdown
  rlcard tournament random greedy runs/mine --games 1M --out runs/cup
  rlcard tournament --resume runs/cup`,
		ValidArgsFunction: cobra.FixedCompletions(agents.Names(), cobra.ShellCompDirectiveDefault),
		RunE:              func(command *cobra.Command, names []string) error { return a.tournament(command.Context(), &o, names) },
	}
	o.flags = command.Flags()
	o.flags.Var(settings.Count(&o.games), "games",
		"games of each agent against each other (default 10k, or fewer with many agents or long games)")
	o.flags.BoolVar(&o.snapshots, "snapshots", false, "enter all the snapshots of each run's folder too")
	o.flags.StringVar(&o.format, "format", "table", strings.Join(tournamentFormats, ", "))
	o.flags.StringVar(&o.out, "out", "", "the tournament's folder; the same command continues it (default a new one under runs/)")
	o.flags.StringVar(&o.resume, "resume", "", "continue the tournament in this folder, or print it again")
	o.temporal = bindSubmission(o.flags)
	o.table = settings.BindTable(o.flags)
	_ = command.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(tournamentFormats, cobra.ShellCompDirectiveNoFileComp))
	return command
}

func (a *app) tournament(ctx context.Context, o *tournamentOptions, names []string) error {
	if o.format = strings.ToLower(o.format); o.format == "md" {
		o.format = "markdown"
	}
	if !slices.Contains(tournamentFormats, o.format) {
		return usagef("--format must be one of %s, not %.40q", strings.Join(tournamentFormats, ", "), o.format)
	}
	if a.json && o.flags.Changed("format") && o.format != "json" {
		return usagef("--json and --format %s ask for different things: drop one", o.format)
	}
	a.json = a.json || o.format == "json"

	if err := o.temporal.check(); err != nil {
		return err
	}

	open := a.startTournament
	if o.resume != "" {
		open = a.resumeTournament
	}
	folder, players, err := open(o, names)
	if err != nil {
		return err
	}
	defer players.close()
	result, err := a.finishTournament(ctx, folder, players, o.temporal)
	if errors.Is(err, context.Canceled) {
		resume := append([]string{"tournament", "--resume", folder.Dir}, o.temporal.words()...)
		return stopped("Stopped, and saved. Continue with:\n  " + commandLine(resume...))
	} else if err != nil {
		return err
	}
	a.leaveReport(ctx, folder.Dir)
	return a.printTournament(result, folder.Dir, o.format)
}

// startTournament makes the folder last, so that a mistake in the command leaves none.
func (a *app) startTournament(o *tournamentOptions, names []string) (*tournament.Folder, lineup, error) {
	game, err := gameFor(o.table, names...)
	if err != nil {
		return nil, nil, err
	}
	if o.snapshots {
		if names, err = withSnapshots(names, game); err != nil {
			return nil, nil, err
		}
	}
	if len(names) < 2 {
		return nil, nil, usagef("name two or more agents, or a run with --snapshots, as in: rlcard tournament random greedy")
	}
	if !o.flags.Changed("games") {
		o.games = defaultPairGames(game.Spec(), len(names))
	} else if o.games < 1 {
		return nil, nil, usagef("--games must be at least 1")
	}
	plan, err := tournament.NewPlan(game, names, o.games, a.seed)
	if err != nil {
		return nil, nil, usageError{err}
	}
	plan.Models = modelDigests(names, game)
	players, err := a.newLineup(game, names...)
	if err != nil {
		return nil, nil, err
	}
	var folder *tournament.Folder
	if o.out == "" {
		o.out, err = newFolder("runs", "tournament")
	}
	if err == nil {
		folder, err = tournament.Create(o.out, plan)
	}
	if err != nil {
		players.close()
		return nil, nil, err
	}
	return folder, players, nil
}

// resumeTournament starts no agents when all the games are played.
func (a *app) resumeTournament(o *tournamentOptions, names []string) (*tournament.Folder, lineup, error) {
	if len(names) > 0 || o.table.Given() || slices.ContainsFunc([]string{"games", "snapshots", "out", "seed"}, o.flags.Changed) {
		return nil, nil, usagef("--resume continues a tournament with its own agents and settings: give the folder alone")
	}
	folder, err := tournament.Open(o.resume)
	if err != nil || folder.Pending() == nil {
		return folder, nil, err
	}
	now := modelDigests(folder.Plan.Agents, folder.Game)
	for _, name := range folder.Plan.Agents {
		if then, isModel := folder.Plan.Models[name]; isModel && then != now[name] {
			return nil, nil, fmt.Errorf("the model %s has moved or changed since the tournament began: put it back, or start a new tournament", name)
		}
	}
	players, err := a.newLineup(folder.Game, folder.Plan.Agents...)
	return folder, players, err
}

// finishTournament plays what is left of a tournament, and merges it.
func (a *app) finishTournament(
	ctx context.Context, folder *tournament.Folder, players lineup, temporal *temporalOptions,
) (*tournament.Result, error) {
	if players != nil && temporal.Address != "" {
		if err := a.submit(ctx, temporal, tournamentJob, folder.Dir); err != nil {
			return nil, err
		}
		if !maps.Equal(folder.Plan.Models, modelDigests(folder.Plan.Agents, folder.Game)) {
			return nil, errors.New("a model changed while the workers were playing it: start a new tournament")
		}
	} else if players != nil {
		progress := a.newProgress()
		defer progress.clear()
		local := tournament.Players{Agents: players, Workers: a.workers, Progress: progress.games}
		if err := folder.Play(ctx, folder.Pending(), local); err != nil {
			return nil, errors.Join(err, ctx.Err()) // Ctrl-C may reach a bot first
		}
	}
	return folder.Merge(ctx)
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

// defaultPairGames gives up to four agents eval's games for each pairing. More
// agents share the same total, down to a floor.
func defaultPairGames(spec env.Spec, agents int) int {
	const fullPairings, floorSets = 4 * 3, 30
	full := settings.DefaultGames(spec)
	return min(full, max(full*fullPairings/(agents*(agents-1)), floorSets*spec.Players))
}
