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
	"github.com/rlcard/rlcard/train/rollout"
)

// run is a training run in memory.
type run struct {
	progress
	tasks     []task
	config    Config
	options   Options
	opponents opponents
	curve     curve
	owned     []agents.Agent // those to close
	folder    *folder        // nil if it keeps none

	network    *nn.Network
	initial    *nn.Network // a copy of Init, unless the run was resumed
	learner    algo.Algorithm
	policies   []algo.Policy // of the rollout in hand
	trainer    *trainer
	collectors []*collector // by worker
	cpu        cpuMeter
	clock      time.Time // when Done.Seconds was last brought up to date
}

// newRun checks the config, writes out what it leaves open, and sets up the parts that it names.
func newRun(config Config, options Options) (_ *run, err error) {
	r := &run{config: config, options: options}
	c := &r.config
	if r.tasks, r.learner, err = c.parts(); err != nil {
		return nil, err
	}
	game, err := env.Make(c.Game, c.Options)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrBadConfig, err)
	}
	name, arguments := registry.Split(c.Algo)
	c.Format, c.Table, c.Algo = runFormat, game.Spec().Table, strings.TrimSuffix(name+":"+arguments, ":")
	c.Workers, c.Kernel = cmp.Or(c.Workers, runtime.GOMAXPROCS(0)), strings.ToLower(c.Kernel)
	if kernels := nn.Kernels(); !slices.Contains(kernels, c.Kernel) {
		if c.Kernel != "" {
			r.notice("this CPU has no %q kernel, so the run uses %s and will not repeat bit for bit", c.Kernel, kernels[0])
		}
		c.Kernel = kernels[0]
	}
	workers := min(c.Workers, c.Tables)
	r.trainer = &trainer{config: c, pool: startWorkers(workers), shufflers: make([]env.Rand, workers), minibatches: make([]rollout.Buffer, workers)}
	if err := r.findOpponents(); err != nil {
		r.close()
		return nil, err
	}
	return r, nil
}

func (r *run) close() {
	r.trainer.pool.Close()
	_ = agents.Close(r.owned...) // their moves are all made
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
		r.network, err = nn.New(c.shape(r.tasks[0].encoder), env.Stream(c.Seed, "weights"))
	} else {
		err = r.loadInit()
	}
	if err != nil {
		return err
	}
	options, err := json.Marshal(r.tasks[0].game.Spec().Table.Options)
	learner, _ := registry.Split(c.Algo)
	encoding := r.tasks[0].encoder.Encoding()
	r.network.Label = nn.Label{Game: c.Game, Options: options, Encoder: encoding.Name, Encoding: encoding.Version, Algo: learner}
	r.progress = progress{Budget: c.budget(), Schedule: c.schedule(), Tables: make([]tableState, c.Tables), Optimizer: c.optimizer()}
	r.trainer.add(algo.Model, r.network, &r.Optimizer)
	return cmp.Or(err, r.setUpCurve())
}

// loadInit takes the network, with its layers and its encoder, from the model to start from.
func (r *run) loadInit() (err error) {
	c, game := &r.config, r.tasks[0].game
	if r.network, err = agents.Model(c.Init, game); err != nil {
		return err
	}
	if notice := agents.ParseName(c.Init).Ambiguity(); notice != "" {
		r.notice("%s", notice)
	}
	if trained, ok := agents.TableOf(c.Init); ok && trained.String() != game.Spec().Table.String() {
		r.notice("%s was trained for %v, and goes on at %v", c.Init, trained, game.Spec().Table)
	}
	if encoder := r.network.Label.Encoder; encoder != r.tasks[0].encoder.Encoding().Name {
		if c.Encoder != "" {
			return fmt.Errorf("%w: the run starts from %s, which has another encoder: drop --encoder", ErrBadConfig, c.Init)
		}
		c.Encoder = cmp.Or(encoder, "v1")
	}
	c.Hidden, r.initial = r.network.Shape().Hidden, r.network.Clone()
	if r.tasks, _, err = c.parts(); err != nil {
		return fmt.Errorf("%w; the run has the layers and the encoder of %s", err, c.Init)
	}
	return r.initial.UseKernel(c.Kernel)
}

// finish trains to the end, and evaluates.
func (r *run) finish(ctx context.Context) (Summary, error) {
	if err := r.start(); err != nil {
		return Summary{}, err
	}
	if err := r.train(ctx); err != nil {
		return Summary{}, err
	}
	r.noticeFewDecisions()
	return r.summarize(ctx)
}

// finished allows a run one update, however short its time.
func (r *run) finished() bool { return r.Updates > 0 && r.Budget.spent(r.Done) || r.earlyStop() != "" }

// start brings the folder, the past selves and the workers' tables to where progress stands.
func (r *run) start() error {
	for _, n := range r.trainer.networks {
		if err := n.UseKernel(r.config.Kernel); err != nil {
			return err
		}
	}
	if err := errors.Join(r.folder.open(r.config, &r.progress, r.finished()), r.loadPastSelves()); err != nil {
		return err
	}
	r.checkDigests()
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

// train makes updates, and saves checkpoints between them, until the run is finished.
func (r *run) train(ctx context.Context) error {
	r.clock, r.cpu = time.Now(), cpuMeter{r.trainer.pool.size, processCPUTime(), time.Now()}
	busyWorkers.Add(int64(r.cpu.workers))
	defer busyWorkers.Add(-int64(r.cpu.workers))
	if r.MetricsBytes == 0 {
		if err := r.record(ctx, Metrics{}, r.Done); err != nil {
			return err
		}
	}
	for saved := (time.Time{}); !r.finished(); {
		justSaved := time.Since(saved) >= time.Duration(r.config.CheckpointEvery)
		if justSaved {
			if err := r.save(); err != nil {
				return err
			}
			saved = time.Now()
		}
		if err := r.update(ctx, justSaved || r.folder == nil); err != nil {
			return err
		}
	}
	return r.save()
}
