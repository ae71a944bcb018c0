package commands

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/record"
	"github.com/rlcard/rlcard/internal/fields"
	"github.com/rlcard/rlcard/internal/settings"
	"github.com/rlcard/rlcard/internal/words"
	"github.com/rlcard/rlcard/train/eval"
)

// stoppingAllowance is how many times the default games a stopping rule may take, without --games.
const stoppingAllowance = 1000

type evalOptions struct {
	flags                    *pflag.FlagSet
	table                    *settings.Table
	games                    *gameCount
	agent, against, versus   string
	opponents                []string
	precision, require       float64
	firstSet                 int
	sprt                     string
	record, deals, positions string
}

func (a *app) evalCommand() *cobra.Command {
	o := evalOptions{firstSet: 1}
	command := &cobra.Command{
		Use:   "eval --agent A --against B",
		Short: "Measure one agent against copies of another",
		Long: `Seat one agent among copies of another. Each set of deals is played once with the
agent as each player. The score runs from -1 to +1, and is 0 among equals.

--precision and --sprt play until they have their answer. --games is then the most
to play (default 10M, or fewer long ones). With --versus they judge the difference,
and so does --require.`,
		Example: `  rlcard eval --agent greedy --against random
  rlcard eval --agent runs/mine --against greedy --precision 0.005 --json
  rlcard eval --agent runs/second --versus runs/first --against greedy --sprt 0,0.02
  rlcard eval --agent runs/mine --opponent greedy --opponent heuristic --opponent pretrained
  rlcard eval --agent "exec:python3 bot.py" --positions tests.jsonl --require 0.9`,
		Args: noArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := o.check(); err != nil {
				return err
			} else if o.flags.Changed("positions") {
				return a.evalPositions(command.Context(), &o)
			}
			return a.eval(command.Context(), &o)
		},
	}
	o.flags = command.Flags()
	o.flags.StringVar(&o.agent, "agent", "", "the agent to measure: a name, a model file or a run's folder")
	o.flags.StringVar(&o.against, "against", "greedy", "the agent in all the other seats")
	o.flags.StringArrayVar(&o.opponents, "opponent", nil, "in place of --against: an `agent` for each other seat, clockwise from the agent's left")
	o.flags.StringVar(&o.versus, "versus", "", "an agent to compare with, in the same seats and on the same deals")
	o.games = bindGames(command, "games to play, rounded up to whole sets")
	o.flags.Var(fields.Value{Pointer: &o.precision}, "precision", "stop once the interval reaches no further than this `margin` from the mean")
	o.flags.StringVar(&o.sprt, "sprt", "", "stop once a sequential test tells the scores `H0,H1` apart, such as 0,0.02")
	o.flags.Var(fields.Value{Pointer: &o.require}, "require",
		"exit with 3 unless the low end of the interval, or the share of --positions passed, reaches this `figure`")
	o.flags.StringVar(&o.deals, "deals", "", "play the deals of the records in this `file`, at their table")
	o.flags.StringVar(&o.positions, "positions", "", "ask the agent about the test positions in this `file`, in place of playing")
	o.flags.Var(settings.Count(&o.firstSet), "first-set", "start at this set of deals, as when playing again a game that failed")
	o.flags.StringVar(&o.record, "record", "", "write the games to this file")
	o.table = settings.BindTable(o.flags)
	return command
}

// check refuses what is wrong at any table.
func (o *evalOptions) check() error {
	switch {
	case o.agent == "":
		return usagef("name the agent to measure, as in: %s", commandLine("eval", "--agent", "greedy", "--against", "random"))
	case o.record == "-":
		return usagef("eval prints its result, so --record needs a file; simulate can write records to standard output")
	case o.opponents != nil && o.flags.Changed("against"):
		return usagef("--against and --opponent both fill the other seats: drop one")
	case o.flags.Changed("precision") && !(o.precision > 0):
		return usagef("--precision must be above 0, such as 0.005, not %v", o.precision)
	case math.IsNaN(o.require) || math.IsInf(o.require, 0):
		return usagef("--require takes a number, such as 0.02")
	}
	return refuseEmpty(o.flags, "versus", "deals", "positions")
}

// refuseEmpty refuses flags that were given no value, as an unset variable in a script would.
func refuseEmpty(flags *pflag.FlagSet, names ...string) error {
	for _, name := range names {
		if flags.Changed(name) && flags.Lookup(name).Value.String() == "" {
			return usagef("--%s is empty: give it a value, or drop it", name)
		}
	}
	return nil
}

func (a *app) eval(ctx context.Context, o *evalOptions) error {
	// The names are in the order in which eval.Run numbers the agents, with a stand-in for any that is absent.
	names := append([]string{o.agent, o.against, cmp.Or(o.versus, o.agent)}, o.opponents...)
	if o.opponents != nil {
		names[1] = o.agent
	}
	game, deals, err := a.gameWithDeals(ctx, o.deals, o.record, o.table, names...)
	if err != nil {
		return err
	}
	options, err := a.evalPlan(o, game, deals)
	if err != nil {
		return err
	}
	players, err := a.newLineup(game, names...)
	if err != nil {
		return err
	}
	defer players.close()
	if o.versus != "" {
		options.Versus = players[2]
	}
	if o.opponents != nil {
		options.Opponents = players[3:]
	}
	if err := options.Check(); err != nil {
		return usageError{err}
	}

	records, progress := &recorder{app: a, path: o.record, game: game, names: names}, a.newProgress()
	options.Each, options.Progress = records.add, progress.report
	progress.report("playing", 0)
	result, err := eval.Run(ctx, game, players[0], players[1], options)
	progress.clear()
	err = records.finish(err)

	report := a.newEvalReport(o, game, options.SPRT, result)
	name, figure := result.Judged()
	var failure *eval.Failure
	switch {
	case ctx.Err() != nil && err != nil && result.Games > 0:
		return stopped(fmt.Sprintf("Stopped after %d games, with a %s of %s.", result.Games, name, formatScore(figure)))
	case errors.As(err, &failure):
		if report.Partial = true; result.Games > 0 {
			_ = a.print(report, report.show) // the failure says more
		}
		return fmt.Errorf("%w\nTo play the deals that failed again:\n  %s", err, a.evalAgain(o, game, failure))
	case err != nil:
		return err
	}
	if options.Precision > 0 && figure.Margin() > options.Precision && (report.SPRT == nil || report.SPRT.Accepted == "") {
		more := "raise --games"
		if result.Games < options.Games {
			more = "it takes more deals"
		}
		a.catalog.Notice(fmt.Sprintf("%d games gave a precision of %.2g, not %v: %s", result.Games, figure.Margin(), options.Precision, more))
	}
	report.Require = o.requirement(figure.Low)
	if err := a.print(report, report.show); err != nil {
		return err
	}
	return report.Require.err(fmt.Sprintf("the low end of the %s's interval is %+.4f", name, figure.Low))
}

// evalPlan reads the flags that say which games to play, and when to stop.
func (a *app) evalPlan(o *evalOptions, game env.Game, deals []record.Deals) (options eval.Options, err error) {
	players := game.Spec().Players
	if o.opponents != nil && len(o.opponents) != players-1 {
		return options, usagef("%d players need --opponent %d times, not %d: name one for each other seat, or set --players",
			players, players-1, len(o.opponents))
	}
	options = eval.Options{Precision: o.precision, FirstSet: o.firstSet - 1, Seed: a.seed, Workers: a.workers, Breakdown: true}
	if o.flags.Changed("sprt") {
		if options.SPRT = parseSPRT(o.sprt); options.SPRT == nil {
			return options, usagef("--sprt takes two scores, the lower first, such as 0,0.02, not %.40q", o.sprt)
		}
	}
	if options.Games, err = o.games.at(game); err != nil {
		return options, err
	}
	if !o.flags.Changed("games") && (options.Precision > 0 || options.SPRT != nil) {
		options.Games *= stoppingAllowance
	}
	if records := len(deals); records > 0 {
		if options.Deals = record.Distinct(deals); len(options.Deals) < records {
			a.catalog.Notice(fmt.Sprintf("the %d records of %s hold %s of deals, and each is played once from every seat",
				records, o.deals, words.Plural(len(options.Deals), "different set")))
		}
		options.Games = a.withinDeals(o.games, options.Games, (len(options.Deals)-options.FirstSet)*players)
	}
	return options, nil
}

func parseSPRT(text string) *eval.SPRT {
	parts := fields.Split(text)
	if len(parts) != 2 {
		return nil
	}
	h0, err0 := strconv.ParseFloat(parts[0], 64)
	h1, err1 := strconv.ParseFloat(parts[1], 64)
	if err0 != nil || err1 != nil {
		return nil
	}
	return &eval.SPRT{H0: h0, H1: h1}
}

// evalAgain returns the command that plays the sets of a failure, and no others.
func (a *app) evalAgain(o *evalOptions, game env.Game, f *eval.Failure) string {
	args := []string{"eval", "--agent", o.agent}
	if o.opponents == nil {
		args = append(args, "--against", o.against)
	}
	for _, name := range o.opponents {
		args = append(args, "--opponent", name)
	}
	if o.versus != "" {
		args = append(args, "--versus", o.versus)
	}
	args = append(args, "--first-set", fmt.Sprint(f.First+1), "--games", fmt.Sprint((f.Last-f.First+1)*game.Spec().Players))
	return commandLine(append(args, a.dealsFlags(game, o.deals)...)...)
}

// requirement is a --require, and whether it was met.
type requirement struct {
	Least float64 `json:"least"`
	Met   bool    `json:"met"`
}

// requirement returns nil if there was no --require.
func (o *evalOptions) requirement(figure float64) *requirement {
	if !o.flags.Changed("require") {
		return nil
	}
	return &requirement{o.require, figure >= o.require}
}

// err is nil unless the requirement was not met, as the finding explains.
func (r *requirement) err(finding string) error {
	if r == nil || r.Met {
		return nil
	}
	return unmet{fmt.Errorf("--require %v is not met: %s", r.Least, finding)}
}
