package commands

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/rlcard/rlcard/train"
)

// responseOptions are the flags of a command that trains a best response to a frozen agent.
type responseOptions struct {
	flags    *pflag.FlagSet
	training *train.Settings
	out      string
}

// bindResponse adds every flag of train, and shows the few that matter most.
func bindResponse(flags *pflag.FlagSet, steps int) *responseOptions {
	o, defaults := &responseOptions{flags: flags}, train.Defaults()
	defaults.Steps = steps
	flags.StringVar(&o.out, "out", "", "keep the best response's run in this folder")
	o.training = bindTraining(flags, defaults, "steps", "time", "hidden", "init")
	return o
}

// config returns the settings of a run in which every other seat is the target's.
func (o *responseOptions) config(a *app, target string) (train.Config, error) {
	config, err := o.training.Response(target, modelTable(append([]string{target}, o.training.Agents()...)...))
	if err != nil {
		return config, usageError{err}
	}
	config.Seed, config.Workers = a.seed, a.workers
	return config, nil
}

// respond trains a best response, in dir unless that is empty, and measures it in some games.
func (a *app) respond(ctx context.Context, target string, config train.Config, dir string, games int) (train.Summary, error) {
	progress := a.newProgress()
	defer progress.clear()
	config.EvalGames = games
	return train.BestResponse(ctx, dir, target, config, trainingOptions(a.guardedCatalog(new(execConsent), dir), progress, config.Against()))
}
