package commands

import (
	"context"
	"errors"

	"github.com/spf13/pflag"

	"github.com/rlcard/rlcard/internal/words"
	"github.com/rlcard/rlcard/train"
)

// responseOptions are the flags of a command that trains a response to a frozen agent.
type responseOptions struct {
	flags    *pflag.FlagSet
	training *train.Settings
	out      string
}

// bindResponse adds every flag of train, and shows the few that matter most.
func bindResponse(flags *pflag.FlagSet, steps int) *responseOptions {
	o, defaults := &responseOptions{flags: flags}, train.Defaults()
	defaults.Steps = steps
	flags.StringVar(&o.out, "out", "", "keep the response's run in this folder; the same command then goes on with it")
	o.training = bindTraining(flags, defaults, "steps", "time", "net", "hidden", "init")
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

// options returns those of a run that shows its progress. It notes the programs that were typed, so that train can resume it.
func (o *responseOptions) options(a *app, p *progress) train.Options {
	return trainingOptions(a.guardedCatalog(new(execConsent), o.out), p, "")
}

// failure says what became of a response that was interrupted.
func (o *responseOptions) failure(ctx context.Context, err error) error {
	switch {
	case ctx.Err() == nil:
		return err
	case !errors.Is(err, context.Canceled):
		return stopped(words.Program + ": " + err.Error())
	case o.out == "":
		return stopped("Stopped. Nothing was kept, since there was no --out.")
	}
	return stopped("Stopped, and saved in " + o.out + ". The same command goes on from there.")
}
