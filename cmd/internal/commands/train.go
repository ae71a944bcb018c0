package commands

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/internal/words"
	"github.com/rlcard/rlcard/train"
)

type trainOptions struct {
	flags                  *pflag.FlagSet
	training               *train.Settings
	out, resume, config    string
	tensorboard, continues bool
	consent                *execConsent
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
  rlcard train --init runs/six --opponents greedy,past --steps 5M
  rlcard train --mix 3,4,6 --eval-against heuristic --patience 5
  rlcard train --algo bc --teacher heuristic --out runs/clone
  rlcard train --algo dqn:replay=100k --out runs/dqn --continue`,
		Args: noArgs,
		RunE: func(command *cobra.Command, _ []string) error { return a.train(command.Context(), &o) },
	}
	o.flags = command.Flags()
	o.flags.StringVar(&o.out, "out", "", "the run's folder (default a new one under runs/)")
	o.flags.StringVar(&o.resume, "resume", "", "continue the run in this folder; a larger --steps or --time extends it")
	o.flags.BoolVar(&o.continues, "continue", false, "if --out already holds this run, go on with it, as a job that is started again needs")
	o.flags.StringVar(&o.config, "config", "", "take the settings from a run's config.json; flags override it")
	o.flags.BoolVar(&o.tensorboard, "tensorboard", false, "also write the metrics to the run's folder as TensorBoard events")
	o.consent = bindExecConsent(o.flags)
	o.training = bindTraining(o.flags, train.Defaults())
	completeTraining(command)
	return command
}

// completeTraining tells the shell the values that only train's flags take.
func completeTraining(command *cobra.Command) {
	opponents := cobra.FixedCompletions(append(agents.Names(), "past", "self"), cobra.ShellCompDirectiveDefault)
	_ = errors.Join( // they fail only for a flag that does not exist
		command.MarkFlagDirname("out"), command.MarkFlagDirname("resume"), command.MarkFlagFilename("config", "json"),
		command.RegisterFlagCompletionFunc("opponents", opponents), command.RegisterFlagCompletionFunc("opponent", opponents),
		command.RegisterFlagCompletionFunc("eval-against", cobra.FixedCompletions(agents.Names(), cobra.ShellCompDirectiveDefault)),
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
	} else if o.continues {
		start = train.Continue
	} else if dir == "" {
		if dir, err = newFolder("runs", config.Game); err != nil {
			return err
		}
		defer func() { _ = os.Remove(dir) }() // succeeds only if the run never started
	}

	progress := a.newProgress()
	dirs := []string{dir}
	if isFile(o.config) {
		dirs = append(dirs, filepath.Dir(o.config))
	} else if o.config != "" {
		dirs = append(dirs, o.config)
	}
	options := trainingOptions(a.guardedCatalog(o.consent, dirs...), progress, config.Against())
	show, trained := options.OnUpdate, false
	options.OnUpdate = func(m train.Metrics) {
		trained = true
		show(m)
	}
	closeBoard := attachBoard(dir, o, &options)
	summary, err := start(ctx, dir, config, options)
	progress.clear()
	err = closeBoard(err)
	if errors.Is(err, context.Canceled) {
		a.leaveReport(ctx, dir)
		return stopped("Stopped, and saved. Continue with:\n  " + commandLine("train", "--resume", dir))
	} else if err != nil && ctx.Err() != nil {
		return stopped(words.Program + ": " + err.Error())
	} else if err != nil {
		return err
	}
	if !trained {
		a.catalog.Notice("the run had already finished: --resume with a larger --steps or --time extends it")
	}
	if notice := agents.ParseName(filepath.Clean(dir)).Ambiguity(); notice != "" {
		a.catalog.Notice(notice)
	}
	report := a.leaveReport(ctx, dir)
	return a.print(summary, func(p *page) { showSummary(p, &config, summary, report) })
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
