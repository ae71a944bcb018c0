package commands

import (
	"context"
	"os"

	"github.com/spf13/pflag"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/settings"
	"github.com/rlcard/rlcard/train"
	"github.com/rlcard/rlcard/train/eval"
)

// responseOptions are the flags of a command that trains a best response to a frozen agent.
type responseOptions struct {
	flags    *pflag.FlagSet
	training *settings.Training
	out      string
}

// bindResponse adds every flag of train, and shows the few that matter most.
func bindResponse(flags *pflag.FlagSet, steps int) *responseOptions {
	o, defaults := &responseOptions{flags: flags}, train.Defaults()
	defaults.Steps = steps
	flags.StringVar(&o.out, "out", "", "keep the best response's run in this folder")
	o.training = settings.BindTraining(flags, defaults, "steps", "time", "hidden", "init")
	return o
}

// config returns the settings of a run in which every other seat is the target's.
func (o *responseOptions) config(a *app, target string) (train.Config, error) {
	config, err := o.training.Fresh(modelTable(append([]string{target}, o.training.Agents()...)...))
	if err != nil {
		return config, usageError{err}
	}
	if len(config.Opponents) > 0 {
		return config, usagef("a best response trains against %s alone: drop --opponents", target)
	}
	config.Seed, config.Workers = a.seed, a.workers
	config.Opponents, config.OpponentShare, config.EvalGames = []string{target}, 1, 0
	return config, nil
}

// respond trains a best response in dir, or in a temporary folder if that is
// empty. It measures the response on deals that the training never used.
func (a *app) respond(
	ctx context.Context, game env.Game, config train.Config, dir string, games int,
) (summary train.Summary, result eval.Result, err error) {
	target, err := a.newLineup(game, config.Opponents[0])
	if err != nil {
		return summary, result, err
	}
	defer target.close()
	if dir == "" {
		if dir, err = os.MkdirTemp("", "rlcard-response-"); err != nil {
			return summary, result, err
		}
		defer func() { _ = os.RemoveAll(dir) }()
	}
	progress := a.newProgress()
	summary, err = train.Run(ctx, dir, config, train.Options{
		Agents: map[string]agents.Agent{config.Opponents[0]: target[0]}, OnUpdate: progress.training(),
	})
	progress.clear()
	if err != nil {
		return summary, result, err
	}
	response, err := agents.New(summary.Model, game, agents.Options{})
	if err != nil {
		return summary, result, err
	}
	result, err = eval.Run(ctx, game, response, target[0], eval.Options{Games: games, Seed: a.seed, Workers: a.workers})
	return summary, result, err
}
