package commands

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/fields"
	"github.com/rlcard/rlcard/internal/settings"
	"github.com/rlcard/rlcard/train/eval"
)

// stoppingAllowance is how many times the default games a stopping rule may take, without --games.
const stoppingAllowance = 1000

type evalOptions struct {
	flags                                           *pflag.FlagSet
	table                                           *settings.Table
	games                                           *gameCount
	agent, against, versus, precision, sprt, record string
}

func (a *app) evalCommand() *cobra.Command {
	var o evalOptions
	command := &cobra.Command{
		Use:   "eval --agent A --against B",
		Short: "Measure one agent against copies of another",
		Long: `Seat one agent among copies of another. Each set of deals is played once with the
agent as each player. The score runs from -1 to +1, and is 0 among equals.

--precision and --sprt play until they have their answer. --games is then the most
to play (default 10M, or fewer long ones). With --versus they judge the difference.`,
		Example: `  rlcard eval --agent greedy --against random
  rlcard eval --agent runs/mine --against greedy --precision 0.005 --json
  rlcard eval --agent runs/second --versus runs/first --against greedy --sprt 0,0.02`,
		Args: noArgs,
		RunE: func(command *cobra.Command, _ []string) error { return a.eval(command.Context(), &o) },
	}
	o.flags = command.Flags()
	o.flags.StringVar(&o.agent, "agent", "", "the agent to measure: a name, a model file or a run's folder")
	o.flags.StringVar(&o.against, "against", "greedy", "the agent in all the other seats")
	o.flags.StringVar(&o.versus, "versus", "", "an agent to compare with, in the same seats and on the same deals")
	o.games = bindGames(command, "games to play, rounded up to whole sets")
	o.flags.StringVar(&o.precision, "precision", "", "stop once the interval reaches no further than this `margin` from the mean")
	o.flags.StringVar(&o.sprt, "sprt", "", "stop once a sequential test tells the scores `H0,H1` apart, such as 0,0.02")
	o.flags.StringVar(&o.record, "record", "", "write the games to this file")
	o.table = settings.BindTable(o.flags)
	return command
}

func (a *app) eval(ctx context.Context, o *evalOptions) error {
	if o.agent == "" {
		return usagef("name the agent to measure, as in: rlcard eval --agent greedy --against random")
	}
	if o.record == "-" {
		return usagef("eval prints its result, so --record needs a file; simulate can write records to standard output")
	}
	names := []string{o.agent, o.against}
	if o.flags.Changed("versus") {
		names = append(names, o.versus)
	}
	game, err := gameFor(o.table, names...)
	if err != nil {
		return err
	}
	options, err := o.stopping(game)
	if err != nil {
		return err
	}
	players, err := a.newLineup(game, names...)
	if err != nil {
		return err
	}
	defer players.close()

	records, progress := &recorder{app: a, path: o.record, game: game, names: names}, a.newProgress()
	options.Seed, options.Workers, options.Breakdown = a.seed, a.workers, true
	options.Each, options.Progress = records.add, progress.games
	if len(players) > 2 {
		options.Versus = players[2]
	}
	if err := options.Check(); err != nil {
		return usageError{err}
	}
	result, err := eval.Run(ctx, game, players[0], players[1], options)
	progress.clear()
	if err := records.finish(err); errors.Is(err, context.Canceled) && result.Games > 0 {
		name, figure := judged(result)
		return stopped(fmt.Sprintf("Stopped after %d games, with a %s of %s.", result.Games, name, formatScore(figure)))
	} else if err != nil {
		return err
	}
	if _, figure := judged(result); options.Precision > 0 && figure.Margin() > options.Precision && result.Games >= options.Games {
		a.catalog.Notice(fmt.Sprintf("%d games gave a precision of %.2g, not %v: raise --games",
			result.Games, figure.Margin(), options.Precision))
	}
	return a.print(result, func(p *page) { o.show(p, game.Spec().Table, options.SPRT, result) })
}

// stopping reads the flags that say when to stop.
func (o *evalOptions) stopping(game env.Game) (options eval.Options, err error) {
	if o.flags.Changed("precision") {
		if options.Precision, err = strconv.ParseFloat(strings.TrimSpace(o.precision), 64); err != nil || !(options.Precision > 0) {
			return options, usagef("--precision must be above 0, such as 0.005, not %.40q", o.precision)
		}
	}
	if o.flags.Changed("sprt") {
		if options.SPRT = parseSPRT(o.sprt); options.SPRT == nil {
			return options, usagef("--sprt takes two scores, the lower first, such as 0,0.02, not %.40q", o.sprt)
		}
	}
	options.Games, err = o.games.at(game)
	if !o.flags.Changed("games") && (options.Precision > 0 || options.SPRT != nil) {
		options.Games *= stoppingAllowance
	}
	return options, err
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

// judged returns the figure that stopping rules look at.
func judged(r eval.Result) (name string, figure eval.Interval) {
	if r.Difference != nil {
		return "difference", *r.Difference
	}
	return "score", r.Score
}

func (o *evalOptions) show(p *page, table env.Table, test *eval.SPRT, r eval.Result) {
	score := func(i eval.Interval) string { // with enough digits to show a narrow interval
		digits := min(max(3, int(1-math.Log10(i.Margin()))), 6)
		return fmt.Sprintf("%+.*f [%+.*f, %+.*f]", digits, i.Mean, digits, i.Low, digits, i.High)
	}
	p.line("%s against %s at %v, %d games\n", o.agent, o.against, table, r.Games)
	if r.Versus == nil {
		p.line("\tmean [95%% interval]")
		p.line("score\t%s", score(r.Score))
		p.line("win rate\t%s", formatShare(r.WinRate))
	} else {
		p.line("\tscore [95%% interval]\twin rate")
		p.line("%s\t%s\t%s", o.agent, score(r.Score), formatShare(r.WinRate))
		p.line("%s\t%s\t%s", o.versus, score(r.Versus.Score), formatShare(r.Versus.WinRate))
		p.line("difference\t%s", score(*r.Difference))
	}
	switch name, _ := judged(r); r.Verdict {
	case eval.Better:
		p.line("\nVerdict: %s. The %s is above %v.", r.Verdict, name, test.H0)
	case eval.NotBetter:
		p.line("\nVerdict: %s. The %s is below %v.", r.Verdict, name, test.H1)
	case eval.Undecided:
		p.line("\nVerdict: %s. It takes more games to tell a %s of %v from one of %v.", r.Verdict, name, test.H0, test.H1)
	}

	p.line("\nseat\tscore")
	for _, seat := range r.Seats {
		p.line("%d\t%s", seat.Seat, formatScore(seat.Score))
	}
	for i, title := range r.Titles {
		if i == 0 {
			p.line("\ntitle\tshare of rounds\tscore in the next round")
		}
		next := "-"
		if title.Score != nil {
			next = formatScore(*title.Score)
		}
		p.line("%s\t%s\t%s", title.Title, formatShare(title.Share), next)
	}
}
