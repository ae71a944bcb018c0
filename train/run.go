package train

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/registry"
	"github.com/rlcard/rlcard/models/nn"
	"github.com/rlcard/rlcard/train/algo"
	"github.com/rlcard/rlcard/train/eval"
	"github.com/rlcard/rlcard/train/rollout"
)

// run is a training run in memory.
type run struct {
	progress
	task
	config    Config
	options   Options
	opponents *opponents
	folder    *folder // nil if it keeps none

	network    *nn.Network
	learner    algo.Algorithm
	policies   []algo.Policy // of the rollout in hand
	trainer    *trainer
	collectors []*collector // by worker
	clock      time.Time    // when Done.Seconds was last brought up to date
}

// newRun checks the config, writes out what it leaves open, and sets up the parts that it names.
func newRun(config Config, options Options) (_ *run, err error) {
	r := &run{config: config, options: options}
	c := &r.config
	if r.task, r.learner, err = c.parts(); err != nil {
		return nil, err
	}
	c.Format, c.Table, c.Algo = runFormat, r.game.Spec().Table, strings.ToLower(c.Algo)
	c.Workers, c.Kernel = cmp.Or(c.Workers, runtime.GOMAXPROCS(0)), strings.ToLower(c.Kernel)
	if kernels := nn.Kernels(); !slices.Contains(kernels, c.Kernel) {
		if c.Kernel != "" {
			r.notice("this CPU has no %q kernel, so the run uses %s and will not repeat bit for bit", c.Kernel, kernels[0])
		}
		c.Kernel = kernels[0]
	}
	if r.opponents, err = newOpponents(c, r.game, options); err != nil {
		return nil, err
	}
	workers := min(c.Workers, c.Tables)
	r.trainer = &trainer{config: c, pool: startWorkers(workers), shufflers: make([]env.Rand, workers), minibatches: make([]rollout.Buffer, workers)}
	return r, nil
}

func (r *run) close() {
	r.trainer.pool.Close()
	r.opponents.close()
	r.folder.close()
}

func (r *run) notice(format string, args ...any) {
	if r.options.Catalog.Notice != nil {
		r.options.Catalog.Notice(fmt.Sprintf(format, args...))
	}
}

// begin sets up the network and the progress of a run that has done nothing yet.
func (r *run) begin() (err error) {
	c := &r.config
	if c.Init == "" {
		r.network, err = nn.New(c.shape(r.encoder), env.Stream(c.Seed, "weights"))
	} else {
		err = r.loadInit()
	}
	if err != nil {
		return err
	}
	options, err := json.Marshal(c.Options)
	learner, _ := registry.Split(c.Algo)
	encoding := r.encoder.Encoding()
	r.network.Label = nn.Label{Game: c.Game, Options: options, Encoder: encoding.Name, Encoding: encoding.Version, Algo: learner}
	r.progress = progress{Budget: c.budget(), Schedule: c.schedule(), Tables: make([]tableState, c.Tables), Optimizer: c.optimizer()}
	r.trainer.add(algo.Model, r.network, &r.Optimizer)
	return err
}

// loadInit takes the network, with its layers and its encoder, from the model to start from.
func (r *run) loadInit() (err error) {
	c := &r.config
	if r.network, err = agents.Model(c.Init, r.game); err != nil {
		return err
	}
	if trained, ok := agents.TableOf(c.Init); ok && trained.String() != c.Table.String() {
		r.notice("%s was trained for %v, and goes on at %v", c.Init, trained, c.Table)
	}
	encoder := r.network.Label.Encoder
	if c.Encoder != "" && r.encoder.Encoding().Name != encoder {
		return fmt.Errorf("%w: the run starts from %s, which has another encoder: drop --encoder", ErrBadConfig, c.Init)
	}
	c.Hidden, c.Encoder = r.network.Shape().Hidden, cmp.Or(c.Encoder, encoder)
	r.task, _, err = c.parts()
	return err
}

// finish trains to the end of the budget, and evaluates.
func (r *run) finish(ctx context.Context) (Summary, error) {
	if err := r.start(); err != nil {
		return Summary{}, err
	}
	if err := r.train(ctx); err != nil {
		return Summary{}, err
	}
	r.noticeFewDecisions()
	summary := Summary{
		Run: r.folder.path(""), Model: r.folder.path(agents.ModelFile), Network: r.network,
		Decisions: r.Done.Decisions, Moves: r.Done.Moves, Seconds: r.Done.Seconds,
		DecisionsPerSecond: perSecond(r.Done.Decisions, r.Done.Seconds), Eval: map[string]eval.Result{},
	}
	return summary, r.finalScores(ctx, &summary)
}

// start brings the folder, the past selves and the workers' tables to where progress stands.
func (r *run) start() error {
	for _, n := range r.trainer.networks {
		if err := n.UseKernel(r.config.Kernel); err != nil {
			return err
		}
	}
	if err := errors.Join(r.folder.open(r.config, &r.progress), r.loadPastSelves()); err != nil {
		return err
	}
	r.policies = r.learner.Policies(r.trainer)
	for worker := range r.trainer.pool.size {
		first, end := share(len(r.Tables), worker, r.trainer.pool.size)
		c, err := newCollector(r, worker, first, end)
		if err != nil {
			return err
		}
		r.collectors, r.trainer.rollouts = append(r.collectors, c), append(r.trainer.rollouts, &c.Buffer)
	}
	return nil
}

// train makes updates, and saves checkpoints between them, until the budget is spent.
func (r *run) train(ctx context.Context) error {
	r.clock = time.Now()
	if r.MetricsBytes == 0 {
		if err := r.record(ctx, Metrics{}, r.Done); err != nil {
			return err
		}
	}
	for saved := (time.Time{}); !r.Budget.spent(r.Done); {
		if time.Since(saved) >= time.Duration(r.config.CheckpointEvery) {
			if err := r.save(); err != nil {
				return err
			}
			saved = time.Now()
		}
		before := r.Done
		if err := r.collect(ctx); ctx.Err() != nil && err != nil {
			return cmp.Or(r.save(), ctx.Err())
		} else if err != nil {
			return err
		}
		m, err := r.learn()
		if err == nil {
			err = r.record(ctx, m, before)
		}
		if err != nil {
			return err
		}
	}
	return r.save()
}
