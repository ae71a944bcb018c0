// Package train teaches a network to play by self-play, in a run that survives being killed.
//
// A run is a series of updates (loop.go). Its observers (observers.go) keep the time, the snapshots,
// the learning curve, the log and the checkpoints. To follow one decision through an update, read:
//
//   - collect.go, which deals, encodes the mover's view, runs the network and records the choice and its reward;
//   - rollout/rollout.go, which holds that sample and estimates its advantage;
//   - algo/ppo/ppo.go, which says how to choose and what the loss is;
//   - trainer.go, which cuts the rollout into minibatches;
//   - gradient.go, which takes the loss's gradient and steps the optimiser.
package train

import (
	"cmp"
	"context"
	"fmt"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/train/algo"
	"github.com/rlcard/rlcard/train/algo/bc"
	"github.com/rlcard/rlcard/train/algo/dmc"
	"github.com/rlcard/rlcard/train/algo/dqn"
	"github.com/rlcard/rlcard/train/algo/nfsp"
	"github.com/rlcard/rlcard/train/algo/ppo"
	"github.com/rlcard/rlcard/train/eval"
)

func init() {
	algo.Register("ppo", ppo.New)
	algo.Register("dmc", dmc.New)
	algo.Register("dqn", dqn.New)
	algo.Register("nfsp", nfsp.New)
	algo.Register("bc", bc.New)
}

// Options holds what a run needs but does not store. The zero value is ready to use.
type Options struct {
	// Agents gives names, for Config.Opponents, Teacher and EvalAgainst, to agents of the caller's own.
	Agents map[string]agents.Agent
	// Catalog makes the other opponents. Its Notice also gets the run's notices.
	Catalog agents.Options
	// OnUpdate is told of each line of the log.
	OnUpdate func(Metrics)
	// Progress is told how far each evaluation at the end has come.
	Progress func(stage string, fraction float64)

	sameOpponents bool // a resume refuses an opponent that has changed
}

// Run trains a new run in dir, which must not hold one. If ctx is cancelled, it
// saves the run for Resume and returns ctx's error. If dir is empty, it writes nothing.
func Run(ctx context.Context, dir string, config Config, options Options) (Summary, error) {
	r, err := newRun(config, options)
	if err != nil {
		return Summary{}, err
	}
	defer r.close()
	if err := cmp.Or(r.config.CheckSense(), r.begin()); err != nil {
		return Summary{}, err
	}
	if r.folder, err = createFolder(dir); err != nil {
		return Summary{}, err
	}
	return r.finish(ctx)
}

// Resume continues the run in dir from its last checkpoint. The config is the run's
// own, from ReadConfig. Only the settings that have a resume tag may be changed.
func Resume(ctx context.Context, dir string, config Config, options Options) (Summary, error) {
	if _, err := ReadConfig(dir); err != nil {
		return Summary{}, err
	}
	r, err := newRun(config, options)
	if err != nil {
		return Summary{}, err
	}
	defer r.close()
	if r.folder, err = openFolder(dir); err != nil {
		return Summary{}, err
	}
	stored, err := ReadConfig(dir) // now that no other process can change it
	if err != nil {
		return Summary{}, err
	}
	if r.config.budget() == (budget{}) { // the run took its budget from its records
		r.config.Steps, r.config.Time = stored.Steps, stored.Time
	}
	if err := r.folder.Compare(stored.fixed(), r.config.fixed()); err != nil {
		return Summary{}, fmt.Errorf("%w: %w, and start from its model with --init", ErrBadConfig, err)
	}
	if err := r.restore(); err != nil {
		return Summary{}, err
	}
	if r.config.Workers != stored.Workers && !r.finished() {
		options.notice("the run changes from %d workers to %d, so it will not repeat bit for bit", stored.Workers, r.config.Workers)
	}
	return r.finish(ctx)
}

// Continue is Run if dir holds no run yet, and otherwise Resume. So a job that is
// killed and started again with the same config goes on where it was.
func Continue(ctx context.Context, dir string, config Config, options Options) (Summary, error) {
	if dir == "" || !runKind.In(dir) {
		return Run(ctx, dir, config, options)
	}
	stored, err := ReadConfig(dir)
	if err != nil {
		return Summary{}, err
	}
	config = config.AsBegun(stored)
	config.Workers, config.Kernel = cmp.Or(config.Workers, stored.Workers), cmp.Or(config.Kernel, stored.Kernel)
	if config.Init != "" { // the run took these from that model
		config.Net, config.Hidden, config.Encoder = cmp.Or(config.Net, stored.Net), stored.Hidden, cmp.Or(config.Encoder, stored.Encoder)
	}
	return Resume(ctx, dir, config, options)
}

// BestResponse is Continue with every seat but one given to a target, which is named as in
// Config.Opponents. Eval[target] is then the result of Config.EvalGames fresh games against it.
// The target scores 0 among its copies, so that score is a lower bound on how exploitable it is.
func BestResponse(ctx context.Context, dir, target string, config Config, options Options) (Summary, error) {
	tasks, _, err := config.parts()
	if err != nil {
		return Summary{}, err
	} else if config.Mix != "" {
		return Summary{}, fmt.Errorf("%w: a best response is to one table, not a mix", ErrBadConfig)
	}
	game, roster := tasks[0].game, roster{Options: options}
	roster.Catalog.Notice = nil // the run gives them
	defer roster.close()
	agent, err := roster.find(target, game)
	if err != nil {
		return Summary{}, err
	}
	measure := eval.Options{Games: config.EvalGames, Seed: config.Seed, Workers: config.Workers, Progress: options.progress(target)}
	config.Opponents, config.OpponentShare, config.EvalGames = []string{target}, 1, 0
	options.sameOpponents = true
	summary, err := Continue(ctx, dir, config, options)
	if earlier := summary.versions[target]; err == nil && earlier != "" {
		agent, err = roster.find(earlier, game)
	}
	if err == nil && measure.Games > 0 {
		summary.Eval[target], err = evaluate(ctx, game, summary.Network, agent, measure)
	}
	return summary, err
}
