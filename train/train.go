// Package train teaches a network to play by self-play, in a run that survives being killed.
//
// A run alternates two phases on every worker: a rollout, in which the network
// plays many tables, and an update, in which it learns from its decisions there.
package train

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/models"
	"github.com/rlcard/rlcard/train/eval"
	"github.com/rlcard/rlcard/train/rollout"
)

// Options holds what a run needs but does not store. The zero value is ready to use.
type Options struct {
	// Agents gives names, for Config.Opponents, to agents of the caller's own.
	Agents map[string]agents.Agent
	// Catalog makes the other opponents. Its Notice also gets the run's notices.
	Catalog agents.Options
	// OnUpdate is told of each line of the log.
	OnUpdate func(Metrics)
	// OnEval is told of each game of the final evaluation.
	OnEval func(against string, games, total int)
}

func (o Options) notice(format string, args ...any) {
	if o.Catalog.Notice != nil {
		o.Catalog.Notice(fmt.Sprintf(format, args...))
	}
}

// Summary describes a finished run.
type Summary struct {
	Run                string  `json:"run"`
	Model              string  `json:"model"`
	Decisions          int     `json:"decisions"`
	Moves              int     `json:"moves"`
	Seconds            float64 `json:"seconds"` // of training, without the final evaluation
	DecisionsPerSecond float64 `json:"decisions_per_second"`
	// Eval has the result against each baseline, on deals that the run never used.
	Eval map[string]eval.Result `json:"eval"`
}

// Run trains a new run in dir, which must not hold one. If ctx is cancelled, it
// saves the run for Resume and returns ctx's error.
func Run(ctx context.Context, dir string, config Config, options Options) (Summary, error) {
	r, err := newRun(config, options)
	if err != nil {
		return Summary{}, err
	}
	defer r.opponents.close()
	if err := r.begin(); err != nil {
		return Summary{}, err
	}
	if r.folder, err = createFolder(dir); err != nil {
		return Summary{}, err
	}
	return r.finish(ctx)
}

// Resume continues the run in dir from its last checkpoint. The config is the
// run's own, from ReadConfig. Its budget, Workers, Kernel, EvalGames and
// CheckpointEvery may be changed, and nothing else.
func Resume(ctx context.Context, dir string, config Config, options Options) (Summary, error) {
	stored, err := ReadConfig(dir)
	if err != nil {
		return Summary{}, err
	}
	r, err := newRun(config, options)
	if err != nil {
		return Summary{}, err
	}
	defer r.opponents.close()
	if name := stored.fixedDifference(r.config); name != "" {
		return Summary{}, fmt.Errorf("%w: a resumed run cannot change its %s: start a new one from its model, with --init", ErrBadConfig, name)
	}
	if r.folder, err = lockFolder(dir); err != nil {
		return Summary{}, err
	}
	if err := r.restore(); err != nil {
		r.folder.unlock()
		return Summary{}, err
	}
	if r.config.Workers != stored.Workers && !r.Budget.spent(r.Done) {
		options.notice("the run changes from %d workers to %d, so it will not repeat bit for bit", stored.Workers, r.config.Workers)
	}
	return r.finish(ctx)
}

// fixedDifference names a setting that differs between two configs, and that a resume may not change.
func (c Config) fixedDifference(other Config) string {
	c.Steps, c.Time, c.ScheduleSteps = other.Steps, other.Time, other.ScheduleSteps
	c.Workers, c.Kernel, c.EvalGames, c.CheckpointEvery = other.Workers, other.Kernel, other.EvalGames, other.CheckpointEvery
	a, b := reflect.ValueOf(c), reflect.ValueOf(other)
	for i := range a.NumField() {
		if fmt.Sprint(a.Field(i)) != fmt.Sprint(b.Field(i)) {
			return strings.ReplaceAll(cmp.Or(a.Type().Field(i).Tag.Get("json"), "table"), "_", "-")
		}
	}
	return ""
}

// newRun checks the config, writes out what it leaves open, and finds the opponents.
func newRun(config Config, options Options) (*run, error) {
	game, err := config.game()
	if err != nil {
		return nil, err
	}
	config.Format, config.Table, config.Algo = runFormat, game.Spec().Table, strings.ToLower(config.Algo)
	config.Workers, config.Kernel = cmp.Or(config.Workers, runtime.GOMAXPROCS(0)), strings.ToLower(config.Kernel)
	if kernels := models.Kernels(); !slices.Contains(kernels, config.Kernel) {
		if config.Kernel != "" {
			options.notice("this CPU has no %q kernel, so the run uses %s and will not repeat bit for bit", config.Kernel, kernels[0])
		}
		config.Kernel = kernels[0]
	}
	opponents, err := newOpponents(config, game, options)
	if err != nil {
		return nil, err
	}
	return &run{config: config, options: options, game: game, opponents: opponents}, nil
}

// begin sets up the network and the progress of a run that has done nothing yet.
func (r *run) begin() (err error) {
	c, spec := &r.config, r.game.Spec()
	if c.Init == "" {
		r.network, err = models.New(c.shape(spec), env.Stream(c.Seed, "weights"))
	} else if r.network, err = agents.Model(c.Init, r.game); err == nil {
		c.Hidden = r.network.Shape().Hidden
		if trained, ok := agents.TableOf(c.Init); ok && trained.String() != spec.Table.String() {
			r.options.notice("%s was trained for %v, and goes on at %v", c.Init, trained, spec.Table)
		}
		err = c.Check() // with the model's layers
	}
	if err != nil {
		return err
	}
	options, err := json.Marshal(spec.Table.Options)
	r.network.Label = models.Label{Game: spec.Table.Game, Options: options, Encoding: spec.Encoding, Algo: c.Algo}
	r.progress = progress{
		Budget: c.budget(), Schedule: c.schedule(), Tables: make([]rollout.TableState, c.Tables),
		Optimizer: models.Optimizer{Beta1: c.Beta1, Beta2: c.Beta2, Epsilon: c.Epsilon, MaxNorm: c.MaxGradNorm, Refresh: c.Refresh},
	}
	return err
}

// finish trains to the end of the budget, evaluates, and frees the folder.
func (r *run) finish(ctx context.Context) (Summary, error) {
	defer r.folder.unlock()
	if err := r.train(ctx); err != nil {
		return Summary{}, err
	}
	r.noticeFewDecisions()
	summary := Summary{
		Run: r.folder.dir, Model: filepath.Join(r.folder.dir, agents.ModelFile),
		Decisions: r.Done.Decisions, Moves: r.Done.Moves, Seconds: r.Done.Seconds,
		DecisionsPerSecond: perSecond(r.Done.Decisions, r.Done.Seconds), Eval: map[string]eval.Result{},
	}
	if r.config.EvalGames == 0 {
		return summary, nil
	}
	for _, name := range agents.Baselines(r.game) {
		baseline, err := agents.New(name, r.game, agents.Options{})
		if err != nil {
			return Summary{}, err
		}
		options := eval.Options{Games: r.config.EvalGames, Seed: r.config.Seed}
		if r.options.OnEval != nil {
			options.Progress = func(games, total int) { r.options.OnEval(name, games, total) }
		}
		if summary.Eval[name], err = r.evaluate(ctx, baseline, options); err != nil {
			return Summary{}, err
		}
	}
	return summary, nil
}
