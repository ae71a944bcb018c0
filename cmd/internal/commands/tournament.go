package commands

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/settings"
	"github.com/rlcard/rlcard/internal/store"
	"github.com/rlcard/rlcard/train/tournament"
)

var tournamentFormats = []string{"table", "json", "csv", "markdown"}

type tournamentOptions struct {
	flags               *pflag.FlagSet
	table               *settings.Table
	games               int
	snapshots, gauntlet bool
	labels, replay      []string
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
that cannot be told apart, and any cycles. Ctrl-C saves the games so far for --resume.

LABEL=AGENT gives an agent a short name. Agents that are named with --resume join the
tournament, and only their games are played.`,
		Example: `  rlcard tournament random greedy runs/mine
  rlcard tournament greedy runs/mine --snapshots --format markdown
  rlcard tournament random greedy runs/mine --games 1M --out runs/cup
  rlcard tournament --resume runs/cup "bot=exec:python3 bot.py"
  rlcard tournament --gauntlet runs/mine greedy heuristic pretrained`,
		ValidArgsFunction: cobra.FixedCompletions(agents.Names(), cobra.ShellCompDirectiveDefault),
		RunE:              func(command *cobra.Command, names []string) error { return a.tournament(command.Context(), &o, names) },
	}
	o.flags = command.Flags()
	o.flags.Var(settings.Count(&o.games), "games",
		"games of each agent against each other (default 10k, or fewer with many agents or long games)")
	o.flags.BoolVar(&o.snapshots, "snapshots", false, "enter all the snapshots of each run's folder too")
	o.flags.BoolVar(&o.gauntlet, "gauntlet", false, "play only the first agent against each of the rest")
	o.flags.StringArrayVar(&o.labels, "name", nil, "a `label` for the first agent; repeat it for those that follow")
	o.flags.StringArrayVar(&o.replay, "replay", nil, "forget this `agent`'s games and play them again, once it has changed; may be repeated")
	o.flags.StringVar(&o.format, "format", "table", strings.Join(tournamentFormats, ", "))
	o.flags.StringVar(&o.out, "out", "", "the tournament's folder; the same command continues it (default a new one under runs/)")
	o.flags.StringVar(&o.resume, "resume", "", "continue the tournament in this folder, add agents to it, or print it again")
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
	var changed tournament.ChangedError
	if errors.As(err, &changed) {
		var replay []string
		for _, name := range changed.Agents {
			replay = append(replay, "--replay", name)
		}
		return fmt.Errorf("%w: put them back, or add %s to forget those games and play them again", err, shellquote.Join(replay...))
	} else if err != nil {
		return err
	}
	defer players.close()
	result, err := a.finishTournament(ctx, folder, players, o.temporal)
	if err != nil {
		return o.unfinished(folder, cmp.Or(ctx.Err(), err))
	}
	a.leaveReport(ctx, folder.Dir)
	return a.printTournament(result, folder.Dir, o.format)
}

// unfinished adds the command that continues a tournament to the error that stopped its play.
func (o *tournamentOptions) unfinished(folder *tournament.Folder, err error) error {
	resume := commandLine(append([]string{"tournament", "--resume", folder.Dir}, o.temporal.words()...)...)
	switch {
	case errors.Is(err, context.Canceled):
		return stopped("Stopped, and saved. Continue with:\n  " + resume)
	case errors.As(err, new(stopped)), errors.Is(err, tournament.ErrWithdrawn), errors.Is(err, store.ErrLocked), folder.Pending() == nil:
		return err
	}
	return fmt.Errorf("%w\nThe games so far are saved. Continue with:\n  %s", err, resume)
}

func (a *app) startTournament(o *tournamentOptions, entrants []string) (*tournament.Folder, lineup, error) {
	names, labels, err := cutLabels(entrants, o.labels)
	if err != nil {
		return nil, nil, err
	}
	game, err := gameFor(o.table, names...)
	if err == nil && o.snapshots {
		names, labels, err = withSnapshots(names, labels, game)
	}
	if err != nil {
		return nil, nil, err
	}
	old, _ := tournament.Open(o.out) // Create reports one that is damaged
	switch continues := o.out != "" && old != nil; {
	case len(names) < 2 && continues:
		return nil, nil, usagef("name all the agents of the tournament in %s, or add to it with --resume in place of --out", o.out)
	case len(names) < 2:
		return nil, nil, usagef("name two or more agents, or a run with --snapshots, as in: rlcard tournament random greedy")
	case o.replay != nil && !tournament.Exists(o.out):
		return nil, nil, usagef("--replay is for a tournament that has begun: name its folder with --resume")
	case o.flags.Changed("games") && o.games < 1:
		return nil, nil, usagef("--games must be at least 1")
	case o.games == 0 && continues:
		o.games = old.Plan.Sets * game.Spec().Players
	case o.games == 0:
		o.games = defaultPairGames(game.Spec(), len(names), o.gauntlet)
	}
	plan, _ := tournament.NewPlan(game, names, o.games, a.seed) // enterTournament checks it
	plan.Labels, plan.Gauntlet = labels, o.gauntlet
	return a.enterTournament(o, o.out, game, plan)
}

// resumeTournament adds the entrants that the folder lacks. It starts no agents if there is nothing to play.
func (a *app) resumeTournament(o *tournamentOptions, entrants []string) (*tournament.Folder, lineup, error) {
	if o.table.Given() || slices.ContainsFunc([]string{"games", "snapshots", "gauntlet", "out", "seed"}, o.flags.Changed) {
		return nil, nil, usagef("--resume continues a tournament with its own settings: give the folder alone, or with agents to add")
	}
	names, labels, err := cutLabels(entrants, o.labels)
	if err != nil {
		return nil, nil, err
	}
	folder, err := tournament.Open(o.resume)
	if err != nil {
		return nil, nil, err
	}
	if names == nil && o.replay == nil && folder.Pending() == nil {
		return folder, nil, nil
	}
	plan := folder.Plan
	plan.Agents, plan.Labels = slices.Clone(plan.Agents), make([]string, len(plan.Agents))
	for i, name := range names {
		if at := slices.Index(folder.Plan.Agents, name); at >= 0 {
			plan.Labels[at] = labels[i]
		} else {
			plan.Agents, plan.Labels = append(plan.Agents, name), append(plan.Labels, labels[i])
		}
	}
	return a.enterTournament(o, o.resume, folder.Game, plan)
}

// enterTournament starts a plan's agents, and makes or amends the folder last, so that a mistake in the command leaves no trace.
func (a *app) enterTournament(o *tournamentOptions, dir string, game env.Game, plan tournament.Plan) (*tournament.Folder, lineup, error) {
	if err := plan.Check(); err != nil {
		return nil, nil, usageError{err}
	}
	var before tournament.Plan
	if old, err := tournament.Open(dir); dir != "" && err == nil {
		before = old.Plan
	}
	var playing []string
	playing, plan.Digests = before.Resolve(game, plan.Agents, o.replay...)
	for i, name := range plan.Agents {
		if playing[i] != name {
			a.catalog.Notice(fmt.Sprintf("%s goes on as %s, which began this tournament; --replay would play the newest", name, playing[i]))
		}
	}
	started, err := a.newLineup(game, playing...)
	if err != nil && before.Changed(game, plan.Digests) != nil {
		err = fmt.Errorf("an agent has moved or changed since the tournament began: %w", err)
	} else if err == nil && dir == "" {
		dir, err = newFolder("runs", "tournament")
	}
	var folder *tournament.Folder
	if err == nil {
		folder, err = tournament.Create(dir, plan, o.replay...)
	}
	if err != nil {
		started.close()
		return nil, nil, err
	}
	var players lineup
	for _, name := range folder.Plan.Agents { // in the order in which they joined
		players = append(players, started[slices.Index(plan.Agents, name)])
	}
	return folder, players, nil
}

// finishTournament plays what is left of a tournament, and merges it.
func (a *app) finishTournament(
	ctx context.Context, folder *tournament.Folder, players lineup, temporal *temporalOptions,
) (result *tournament.Result, err error) {
	remote := players != nil && temporal.Address != ""
	if remote {
		if err := a.submit(ctx, temporal, tournamentJob, folder.Dir); err != nil {
			return nil, err
		}
	}
	progress := a.newProgress()
	result, err = folder.Finish(ctx, tournament.Players{Agents: players, Workers: a.workers, Progress: progress.games})
	progress.clear()
	if err != nil {
		return nil, err
	}
	_, digests := folder.Plan.Resolve(folder.Game, folder.Plan.Agents)
	for _, agent := range folder.Plan.Changed(folder.Game, digests) {
		name := folder.Plan.Agents[agent]
		if remote {
			return nil, fmt.Errorf("%s changed while the workers were playing it: add --replay %s", name, shellquote.Join(name))
		}
		a.catalog.Notice(fmt.Sprintf("the files of %s have moved or changed since its games began; --replay would play them again", name))
	}
	return result, nil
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

// defaultPairGames gives up to six pairs of agents eval's games each way. More
// pairs share the same total, down to a floor.
func defaultPairGames(spec env.Spec, agents int, gauntlet bool) int {
	const fullPairs, floorSets = 6, 30
	full, pairs := settings.DefaultGames(spec), agents*(agents-1)/2
	if gauntlet {
		pairs = agents - 1
	}
	return min(full, max(full*fullPairs/pairs, floorSets*spec.Players))
}
