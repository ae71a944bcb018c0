package commands

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/fields"
	"github.com/rlcard/rlcard/internal/settings"
	"github.com/rlcard/rlcard/train"
	"github.com/rlcard/rlcard/train/eval"
	"github.com/rlcard/rlcard/train/tournament"
)

type trainOptions struct {
	flags               *pflag.FlagSet
	training            *settings.Training
	out, resume, config string
	tensorboard         bool
}

func (a *app) trainCommand() *cobra.Command {
	var o trainOptions
	command := &cobra.Command{
		Use:   "train",
		Short: "Train a player by self-play",
		Long: `Train a network by self-play, save it, and measure it against the baselines.
The default run takes under a minute on two cores. Ctrl-C saves it for --resume.`,
		Example: `  rlcard train --game ruler
  rlcard train --players 6 --time 30s --out runs/six
  rlcard train --resume runs/six --time 2m
  rlcard train --init runs/six --opponents greedy,past --steps 5M`,
		Args: noArgs,
		RunE: func(command *cobra.Command, _ []string) error { return a.train(command.Context(), &o) },
	}
	o.flags = command.Flags()
	o.flags.StringVar(&o.out, "out", "", "the run's folder (default a new one under runs/)")
	o.flags.StringVar(&o.resume, "resume", "", "continue the run in this folder; a larger --steps or --time extends it")
	o.flags.StringVar(&o.config, "config", "", "take the settings from a run's config.json; flags override it")
	o.flags.BoolVar(&o.tensorboard, "tensorboard", false, "also write the metrics to the run's folder as TensorBoard events")
	o.training = settings.BindTraining(o.flags, train.Defaults())
	completeTraining(command)
	return command
}

// completeTraining tells the shell the values that only train's flags take.
func completeTraining(command *cobra.Command) {
	opponents := cobra.FixedCompletions(append(agents.Names(), "past", "self"), cobra.ShellCompDirectiveDefault)
	_ = errors.Join( // they fail only for a flag that does not exist
		command.MarkFlagDirname("out"), command.MarkFlagDirname("resume"), command.MarkFlagFilename("config", "json"),
		command.RegisterFlagCompletionFunc("opponents", opponents), command.RegisterFlagCompletionFunc("opponent", opponents),
	)
}

func (a *app) train(ctx context.Context, o *trainOptions) error {
	config, err := a.trainConfig(o)
	if err != nil {
		return err
	}
	for _, note := range o.training.Idle(config) {
		a.catalog.Notice(note)
	}
	dir, start := o.out, train.Run
	if o.resume != "" {
		dir, start = o.resume, train.Resume
	} else if dir == "" {
		if dir, err = newFolder("runs", config.Game); err != nil {
			return err
		}
		defer func() { _ = os.Remove(dir) }() // succeeds only if the run never started
	}

	progress := a.newProgress()
	show, trained := progress.training(), false
	options := train.Options{Catalog: a.catalog, OnEval: progress.evaluating(), OnUpdate: func(m train.Metrics) {
		trained = true
		show(m)
	}}
	options.Catalog.Notice = func(line string) {
		progress.clear()
		a.catalog.Notice(line)
	}
	closeBoard := attachBoard(dir, o, &options)
	summary, err := start(ctx, dir, config, options)
	progress.clear()
	err = closeBoard(err)
	if errors.Is(err, context.Canceled) {
		a.leaveReport(ctx, dir)
		return stopped("Stopped, and saved. Continue with:\n  " + commandLine("train", "--resume", dir))
	} else if err != nil && ctx.Err() != nil {
		return stopped("rlcard: " + err.Error())
	} else if err != nil {
		return err
	}
	if !trained {
		a.catalog.Notice("the run had already finished: a larger --steps or --time extends it")
	}
	report := a.reportRun(ctx, summary)
	return a.print(summary, func(p *page) { showSummary(p, config.Table, summary, report) })
}

// trainConfig lays the flags over the run to resume, the --config file or the defaults.
func (a *app) trainConfig(o *trainOptions) (config train.Config, err error) {
	for _, name := range []string{"resume", "config"} {
		if flag := o.flags.Lookup(name); flag.Changed && flag.Value.String() == "" {
			return config, usagef("--%s is empty: give it a run's folder", name)
		}
	}
	if isFile(o.out) {
		return config, usagef("--out takes a folder, and %s is a file", o.out)
	}
	if o.resume != "" && (o.out != "" || o.config != "") {
		return config, usagef("--resume continues a run in its own folder, with its own settings: drop --out and --config")
	}
	if isFile(o.resume) {
		return config, usagef("--resume takes the run's folder, not a file in it: try --resume %s", filepath.Dir(o.resume))
	}
	if o.out != "" && !isFile(filepath.Join(o.out, "config.json")) && (tournament.Exists(o.out) || isFile(filepath.Join(o.out, "report.html"))) {
		return config, fmt.Errorf("%s already holds a tournament or a report: choose another folder", o.out)
	}
	if source := o.resume + o.config; source != "" {
		if config, err = train.ReadConfig(source); err != nil {
			return config, err
		}
		config, err = o.training.Apply(config)
	} else {
		config, err = o.training.Fresh(modelTable(o.training.Agents()...))
	}
	if err != nil {
		return config, usageError{err}
	}
	if config.Init != "" && o.resume == "" && o.flags.Changed("hidden") {
		if err := checkInitLayers(config); err != nil {
			return config, err
		}
	}
	if o.flags.Changed("seed") {
		config.Seed = a.seed
	}
	if o.flags.Changed("workers") {
		config.Workers = a.workers
	}
	return config, nil
}

// checkInitLayers refuses layers that are not those of the model to start from.
func checkInitLayers(config train.Config) error {
	game, err := env.Make(config.Game, config.Options)
	if err != nil {
		return err
	}
	network, err := agents.Model(config.Init, game)
	if err == nil && !slices.Equal(network.Shape().Hidden, config.Hidden) {
		return usagef("the run starts from %s, which has the layers %v: drop --hidden", config.Init, network.Shape().Hidden)
	}
	return err
}

// newFolder makes a folder that is named for the time and is nobody else's.
func newFolder(parent, prefix string) (string, error) {
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return "", err
	}
	base := filepath.Join(parent, prefix+time.Now().Format("-20060102-150405"))
	for dir, n := base, 2; ; dir, n = fmt.Sprint(base, "-", n), n+1 {
		if err := os.Mkdir(dir, 0o777); !errors.Is(err, fs.ErrExist) {
			return dir, err
		}
	}
}

// training returns a train.Options.OnUpdate that shows the rate and the latest score.
func (p *progress) training() func(train.Metrics) {
	score := ""
	return func(m train.Metrics) {
		if m.Score != nil {
			score = fmt.Sprintf(", %+.2f ±%.2f vs greedy", m.Score.Mean, m.Score.Margin())
		}
		p.update(m.Progress, func() string {
			return fmt.Sprintf("%s decisions/s%s", formatAmount(float64(m.Decisions)/m.Seconds), score)
		})
	}
}

// evaluating returns a train.Options.OnEval that starts afresh for each baseline.
func (p *progress) evaluating() func(string, int, int) {
	current := ""
	return func(against string, games, total int) {
		if against != current {
			current, p.first = against, -1
		}
		p.update(float64(games)/float64(total), func() string { return "evaluating against " + against })
	}
}

func showSummary(p *page, table env.Table, s train.Summary, report string) {
	p.line("Trained %v", table)
	p.line("on %s decisions in %.1fs (%s a second)", formatAmount(s.Decisions), s.Seconds, formatAmount(s.DecisionsPerSecond))
	p.line("and saved %s", s.Model)
	if len(s.Eval) > 0 {
		p.line("")
		showBaselines(p, s.Eval)
	}
	showReport(p, report)
	p.line("\nTry next:")
	agent := s.Run
	if filepath.Base(agent) == agent {
		agent = "./" + agent // or a folder named greedy would stand for that agent
	}
	p.line("  %s", commandLine("play", "--against", agent))
	p.line("  %s", commandLine("eval", "--agent", agent, "--against", "heuristic"))
	p.line("  %s", commandLine("train", "--resume", s.Run, "--steps", fields.FormatCount(longer(s))))
}

// longer returns a round number of steps that at least doubles a run.
func longer(s train.Summary) int {
	const million, movesPerStep = 1_000_000, 100
	return (2*max(s.Decisions, s.Moves/movesPerStep) + million - 1) / million * million
}

// showBaselines lists results by the name of the opponent, in the order of the catalog.
func showBaselines(p *page, results map[string]eval.Result) {
	p.line("against\tscore [95%% interval]\twin rate\tgames")
	order := agents.Names()
	for _, name := range slices.SortedFunc(maps.Keys(results), func(a, b string) int { return slices.Index(order, a) - slices.Index(order, b) }) {
		result := results[name]
		p.line("%s\t%s\t%s\t%d", name, formatScore(result.Score), formatShare(result.WinRate), result.Games)
	}
}
