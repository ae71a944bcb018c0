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

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/registry"
	"github.com/rlcard/rlcard/models/nn"
	"github.com/rlcard/rlcard/models/pretrained"
	"github.com/rlcard/rlcard/train/algo"
)

// run is a training run in memory. This file sets one up, and loop.go trains it.
type run struct {
	progress
	config  Config
	options Options
	tasks   []task
	folder  *folder // nil if it keeps none

	network *nn.Network
	initial *nn.Network // a copy of Init, unless the run was resumed
	learner algo.Algorithm
	trainer *trainer

	agents     roster
	opponents  *opponents
	teachers   []agents.Agent // by task
	records    *records       // nil unless it learns from them
	policies   []algo.Policy  // of the rollout in hand
	collectors []*collector   // by worker

	observers   observers
	clock       *clock
	curve       *curve
	checkpoints checkpointer
}

// newRun checks the config, writes out what it leaves open, and sets up the parts that it names.
func newRun(config Config, options Options) (_ *run, err error) {
	r := &run{config: config, options: options, agents: roster{Options: options}}
	c := &r.config
	if r.tasks, r.learner, err = c.parts(); err != nil {
		return nil, err
	}
	game, err := env.Make(c.Game, c.Options)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrBadConfig, err)
	}
	name, arguments := registry.Split(c.Algo)
	c.Format, c.Table, c.Algo = cmp.Or(c.Format, configFormat), game.Spec().Table, strings.TrimSuffix(name+":"+arguments, ":")
	c.Workers, c.Kernel = cmp.Or(c.Workers, runtime.GOMAXPROCS(0)), strings.ToLower(c.Kernel)
	if kernels := nn.Kernels(); !slices.Contains(kernels, c.Kernel) {
		if c.Kernel != "" {
			r.options.notice("this CPU has no %q kernel, so the run uses %s and will not repeat bit for bit", c.Kernel, kernels[0])
		}
		c.Kernel = kernels[0]
	}
	r.trainer, r.checkpoints = newTrainer(c), checkpointer{run: r}
	return r, nil
}

func (r *run) close() {
	r.trainer.pool.Close()
	r.agents.close()
	r.records.close()
	r.folder.close()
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
	traits, _ := algo.TraitsOf(r.learner)
	encoding := r.tasks[0].encoder.Encoding()
	r.network.Label = nn.Label{Game: c.Game, Options: options, Encoder: encoding.Name, Encoding: encoding.Version, Algo: learner, Scores: cmp.Or(traits.Scores, nn.Logits)}
	r.progress = progress{Tables: make([]tableState, c.Tables), Optimizer: c.optimizer(), Pretrained: pretrained.Version()}
	r.trainer.add(algo.Model, r.network, &r.Optimizer)
	if err == nil {
		err = r.findParts()
	}
	r.Budget, r.Schedule = c.budget(), c.schedule()
	return cmp.Or(err, c.checkMemory(r.tasks[0], r.learner, plannedCheckpointBytes))
}

// findParts opens the agents and the records that the config names, as the run began with them.
func (r *run) findParts() (err error) {
	c := &r.config
	if r.opponents, err = newOpponents(c, r.tasks, &r.agents); err != nil {
		return err
	}
	for i := 0; i < len(r.tasks) && c.Teacher != ""; i++ {
		teacher, err := r.agents.find(c.Teacher, r.tasks[i].game)
		if err != nil {
			return err
		}
		r.teachers = append(r.teachers, teacher)
	}
	if r.curve, err = newCurve(r); err != nil || c.Records == "" {
		return err
	}
	r.records = &records{config: c, tasks: r.tasks}
	decisions, err := r.records.survey(cloningSteps/recordPasses, r.options)
	if c.Steps == 0 && c.Time == 0 {
		c.Steps = recordSteps(decisions)
	}
	return cmp.Or(err, r.records.seek(r.RecordsRead))
}

// initModel returns the model to start from. A config that names both pretrained and an
// encoder, as a stored run's may, takes the newest version that has the encoder.
func (r *run) initModel() (*nn.Network, error) {
	c, t := &r.config, r.tasks[0]
	fits := func(model *nn.Network) bool { return model.Label.Encoder == t.encoder.Encoding().Name }
	newest, err := agents.Model(c.Init, t.game)
	if err != nil || c.Encoder == "" || fits(newest) || agents.ParseName(c.Init).Model != "pretrained" {
		return newest, err
	}
	for version := pretrained.Version() - 1; version > 0; version-- {
		name := fmt.Sprint("pretrained:v", version)
		if model, err := agents.Model(name, t.game); err == nil && fits(model) {
			r.options.notice("the run starts from %s, the newest with the encoder %s", name, c.Encoder)
			return model, nil
		}
	}
	return newest, nil
}

// loadInit takes the network, with its layers and its encoder, from the model to start from.
func (r *run) loadInit() (err error) {
	c, game := &r.config, r.tasks[0].game
	if r.network, err = r.initModel(); err != nil {
		return err
	}
	if notice := agents.ParseName(c.Init).Ambiguity(); notice != "" {
		r.options.notice("%s", notice)
	}
	if agents.StillTraining(c.Init) {
		r.options.notice("%s is still training, so the run starts from its model as it was last saved", c.Init)
	}
	if trained, ok := agents.TableOf(c.Init); ok && trained.String() != game.Spec().Table.String() {
		r.options.notice("%s was trained for %v, and goes on at %v", c.Init, trained, game.Spec().Table)
	}
	shape := r.network.Shape()
	if c.Net != "" && c.net() != shape.Name() {
		return fmt.Errorf("%w: the run starts from %s, whose network is %s: drop --net", ErrBadConfig, c.Init, shape.Name())
	}
	if label := r.network.Label; label.Encoder != r.tasks[0].encoder.Encoding().Name {
		if c.Encoder != "" {
			return fmt.Errorf("%w: the run starts from %s, which has another encoder: drop --encoder", ErrBadConfig, c.Init)
		}
		c.Encoder = cmp.Or(label.Encoder, fmt.Sprint("v", label.Encoding))
	}
	c.Net, c.Hidden, r.initial = shape.Net, shape.Hidden, r.network.Clone()
	if r.tasks, _, err = c.parts(); err != nil {
		return fmt.Errorf("%w; the run has the network and the encoder of %s", err, c.Init)
	}
	return r.initial.UseKernel(c.Kernel)
}

// finish trains to the end, and evaluates. If ctx is cancelled, it leaves the checkpoint up to date.
func (r *run) finish(ctx context.Context) (Summary, error) {
	if err := r.start(ctx); err != nil {
		return Summary{}, err
	}
	clock, stop := startClock(&r.progress, r.trainer.pool.size)
	defer stop()
	slow := watchFirstUpdate(r.options, r.config.Rollout)
	defer slow.stop()
	r.clock, r.observers = clock, observers{clock.observe, snapshots(r), r.curve.observe, challenger(r), slow.observe, logger(r), r.checkpoints.observe}

	var err error
	if r.MetricsBytes == 0 {
		err = r.observers.tell(ctx, new(Metrics))
	} else {
		err = r.checkpoints.save() // with its new budget
	}
	if err == nil {
		err = r.train(ctx)
	}
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) && !r.checkpoints.current() {
		err = cmp.Or(r.save(), err)
	}
	if err != nil {
		return Summary{}, err
	}
	noticeFewDecisions(r)
	return summarize(ctx, r)
}

// start brings the folder, the past selves and the workers' tables to where progress stands.
func (r *run) start(ctx context.Context) error {
	for _, n := range r.trainer.networks {
		if err := n.UseKernel(r.config.Kernel); err != nil {
			return err
		}
	}
	if err := pinAgents(ctx, r); err != nil {
		return err
	}
	if err := errors.Join(r.folder.open(r.config, &r.progress, r.finished()), r.opponents.recall(r.Snapshots, r.loadSnapshot)); err != nil {
		return err
	}
	r.policies = r.learner.Policies(r.trainer)
	for worker := range r.trainer.pool.size {
		first, end := share(len(r.Tables), worker, r.trainer.pool.size)
		if r.records != nil {
			end = first // it plays at no table
		}
		c, err := newCollector(r, worker, first, end)
		if err != nil {
			return err
		}
		r.collectors, r.trainer.rollouts = append(r.collectors, c), append(r.trainer.rollouts, &c.Buffer)
	}
	return nil
}

func (r *run) loadSnapshot(decisions int) (*nn.Network, error) {
	snapshot, err := nn.Load(r.folder.path(snapshotName(decisions)))
	if err != nil {
		return nil, err
	}
	return snapshot, snapshot.UseKernel(r.config.Kernel)
}
