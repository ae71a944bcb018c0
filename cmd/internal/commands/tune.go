package commands

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/internal/settings"
	"github.com/rlcard/rlcard/internal/words"
	"github.com/rlcard/rlcard/train/eval"
	"github.com/rlcard/rlcard/train/tune"
)

type tuneOptions struct {
	tune.Options
	table             *settings.Table
	parameters, start []string
}

func (a *app) tuneCommand() *cobra.Command {
	var o tuneOptions
	command := &cobra.Command{
		Use:   "tune AGENT",
		Short: "Search for the best parameters of a heuristic or a bot",
		Long: `Search for the parameters with which an agent scores best, and measure the winner on
fresh deals beside the starting point. In AGENT, {NAME} stands for a parameter, and
--param gives its range. --start gives the value that you use today, so that the gain is
measured from there. heuristic and expert know their own, and --param narrows the choice.`,
		Example: `  rlcard tune heuristic --players 3
  rlcard tune heuristic --param patience --param lead=0:4 --against pretrained
  rlcard tune "exec:python3 bot.py --patience {p}" --param p=0:5 --start p=1 --out runs/patience`,
		Args:      oneArg("the agent to tune"),
		ValidArgs: agents.Names(),
		RunE: func(command *cobra.Command, args []string) error {
			if flags := command.Flags(); flags.Changed("games") && o.Games == 0 || flags.Changed("time") && o.Time <= 0 {
				return usagef("--games and --time must be above 0")
			}
			return a.tune(command.Context(), &o, args[0])
		},
	}
	flags := command.Flags()
	flags.StringArrayVar(&o.parameters, "param", nil, "a parameter to search, as `NAME=LOW:HIGH`, with :int after it for whole numbers, or :log for a search by ratios; may be repeated")
	flags.StringArrayVar(&o.start, "start", nil, "a parameter's present value, as `NAME=VALUE`; may be repeated (default the agent's own, or else mid-range)")
	flags.StringVar(&o.Against, "against", "", "the agent in all the other seats (default heuristic, or else greedy)")
	flags.Var(settings.Count(&o.Games), "games", "games of the whole search (default 40k for each parameter, or 10k of a bot's)")
	flags.DurationVar(&o.Time, "time", 0, "end the search after this long, such as 90s")
	flags.Var(settings.Count(&o.EvalGames), "eval-games", "fresh games that measure the winner (default an eighth of the search's)")
	flags.StringVar(&o.Dir, "out", "", "the search's folder; the same command continues it (default a new one under runs/)")
	o.table = settings.BindTable(flags)
	return command
}

// parseParameter reads NAME, or NAME=LOW:HIGH with any of :int and :log after it.
func parseParameter(text string) (p tune.Parameter, err error) {
	name, rest, hasRange := strings.Cut(text, "=")
	if p.Name = strings.TrimSpace(name); !hasRange {
		return p, nil
	}
	parts := strings.Split(strings.ToLower(strings.ReplaceAll(rest, " ", "")), ":")
	if len(parts) >= 2 {
		p.Whole, p.Log = slices.Contains(parts[2:], "int"), slices.Contains(parts[2:], "log")
		if p.Low, err = strconv.ParseFloat(parts[0], 64); err == nil {
			p.High, err = strconv.ParseFloat(parts[1], 64)
		}
	}
	if err != nil || !(p.Low < p.High) || slices.ContainsFunc(parts[2:], func(kind string) bool { return kind != "int" && kind != "log" }) {
		return p, usagef("--param takes NAME=LOW:HIGH, with the low end first, as in p=0:5, n=1:13:int or r=0.01:100:log, not %.40q", text)
	}
	return p, nil
}

func (o *tuneOptions) parse() error {
	for _, text := range o.parameters {
		p, err := parseParameter(text)
		if err != nil {
			return err
		}
		o.Parameters = append(o.Parameters, p)
	}
	o.Start = map[string]float64{}
	for _, text := range o.start {
		name, number, _ := strings.Cut(strings.ToLower(strings.ReplaceAll(text, " ", "")), "=")
		value, err := strconv.ParseFloat(number, 64)
		if _, twice := o.Start[name]; err != nil || twice {
			return usagef("--start takes NAME=VALUE, once for each parameter, as in p=1.5, not %.40q", text)
		}
		o.Start[name] = value
	}
	return nil
}

func (a *app) tune(ctx context.Context, o *tuneOptions, agent string) error {
	if err := o.parse(); err != nil {
		return err
	}
	game, err := gameFor(o.table, agent, o.Against)
	if err != nil {
		return err
	}
	again := a.args
	if o.Dir == "" {
		if o.Dir, err = newFolder("runs", "tune"); err != nil {
			return err
		}
		defer removeUnused(o.Dir, tune.Exists)
		again = append(again, "--out", o.Dir)
	}

	progress := a.newProgress()
	o.Seed, o.Workers, o.Agents, o.Progress = a.seed, a.workers, a.catalog, progress.report
	o.Agents.Notice = func(line string) {
		progress.clear()
		a.catalog.Notice(line)
	}
	result, err := tune.Run(ctx, game, agent, o.Options)
	progress.clear()
	switch {
	case err != nil && ctx.Err() != nil:
		return stopped("Stopped, and saved. Continue with:\n  " + commandLine(again...))
	case errors.Is(err, tune.ErrBadSearch):
		return usageError{err}
	case err != nil:
		return err
	}
	return a.print(result, func(p *page) {
		p.line("Tuned against %s at %v,", result.Against, game.Spec().Table)
		p.line("in %s and %s games. The search is in %s", words.Plural(result.Generations, "generation"), formatAmount(result.Games), o.Dir)
		showTuned(p, result)
	})
}

func showTuned(p *page, r tune.Result) {
	if len(r.Crashes) > 0 {
		p.line("%s crashed, the first being %s", words.Plural(len(r.Crashes), "candidate"), r.Crashes[0].Agent)
	}
	p.line("\nWhat the score gains when one parameter is moved from its best to an end of its range:\n")
	p.line("parameter\trange\tstart\tbest\tat the low end\tat the high end")
	change := func(i *eval.Interval) string {
		if i == nil {
			return "crashes"
		}
		return formatScore(*i)
	}
	for _, e := range r.Effects {
		p.line("%s\t%v to %v\t%v\t%v\t%s\t%s", e.Name, e.Low, e.High, e.Start, e.Best, change(e.AtLow), change(e.AtHigh))
	}
	p.line("\non %d fresh games\tscore [95%% interval]", r.Result.Games)
	p.line("the winner\t%s", formatScore(r.Result.Score))
	start, gain := "the start", "gain"
	if len(r.MidRange) > 0 {
		start, gain = "mid-range", "difference"
	}
	if r.Result.Versus != nil {
		p.line("%s\t%s", start, formatScore(r.Result.Versus.Score))
		p.line("%s\t%s", gain, formatScore(*r.Result.Difference))
	}
	p.line("\n%s The winner is:\n  %s", verdictOnGain(r), shellquote.Join(r.Agent))
}

func verdictOnGain(r tune.Result) string {
	switch gain := r.Result.Difference; {
	case gain == nil:
		return "The starting point crashes, so there is no gain to measure."
	case gain.High < 0:
		return "The winner is worse than the starting point: keep that, or raise --games."
	case len(r.MidRange) > 0:
		return fmt.Sprintf("The search began at the middle of the range of %s, so this does not say whether the winner beats your own values.\n"+
			"To measure that, give them with --start %s=VALUE.", strings.Join(r.MidRange, ", "), r.MidRange[0])
	case gain.Low > 0:
		return "The gain is significant."
	default:
		return fmt.Sprintf("The gain is not significant: it could be as low as %+.3f.", gain.Low)
	}
}
