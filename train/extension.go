package train

import (
	"bytes"
	"context"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/settings"
	"github.com/rlcard/rlcard/internal/store"
	"github.com/rlcard/rlcard/models/nn"
	"github.com/rlcard/rlcard/train/eval"
)

// incumbent is the model of a finished run that has been extended. A higher learning rate first
// makes a network worse, so the incumbent stays the run's model until the network has beaten it.
type incumbent struct {
	Model  []byte // a model file, or nil for a run that has not been extended
	Beaten bool
}

func (i incumbent) stands() bool { return i.Model != nil && !i.Beaten }

// extend fits a restored run to its config's budget. If that takes a finished run further, its model becomes
// the incumbent. That needs evaluation, and a run whose aim is to beat players like itself.
func (r *run) extend(network []byte) error {
	c, ended := &r.config, r.Updates > 0 && r.Budget.spent(r.Done) || store.Exists(r.folder.path(summaryFile))
	if err := r.rebudget(c); err != nil {
		return err
	}
	selfPlay := !c.Clones() && (len(c.Opponents) == 0 || c.OpponentShare < 1)
	switch {
	case r.finished():
	case c.EvalGames == 0 || !selfPlay:
		r.Incumbent = incumbent{}
	case ended && !r.Incumbent.stands():
		r.Incumbent = incumbent{Model: network}
	}
	return nil
}

// model returns the run's model: its incumbent, or else the network that it trains.
func (r *run) model() (*nn.Network, error) {
	if !r.Incumbent.stands() {
		return r.network, nil
	}
	return readNetwork(r.Incumbent.Model, r.config.Kernel)
}

func readNetwork(file []byte, kernel string) (*nn.Network, error) {
	network, err := nn.Read(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	return network, network.UseKernel(kernel)
}

// challenger returns the observer that plays the network against the incumbent, on deals kept for this.
// At a point of the curve it must win clearly. At the end, in more games, the higher score decides.
func challenger(r *run) observer {
	return func(ctx context.Context, m *Metrics) error {
		last := r.finished()
		if r.Incumbent.Model == nil || !last && (m.Score == nil || r.Incumbent.Beaten) {
			return nil
		}
		old, err := readNetwork(r.Incumbent.Model, r.config.Kernel)
		if err != nil {
			return err
		}
		options := func(task int) eval.Options {
			games := settings.DefaultGames(r.tasks[task].game.Spec()) / len(r.tasks)
			if !last {
				games /= 10
			}
			return eval.Options{Games: max(games, 1), Seed: env.Nth(env.Nth(env.Stream(r.config.Seed, "incumbent"), m.Update), task), Workers: r.config.Workers}
		}
		score, err := headToHead(context.WithoutCancel(ctx), r.tasks, r.network, old, options) // the update has happened, and needs its verdict
		if r.Incumbent.Beaten = score.Low > 0 || last && score.Mean >= 0; err == nil && last && !r.Incumbent.Beaten {
			r.options.notice("the longer run scored %+.3f [%+.3f, %+.3f] against the model that it began with, so that stays its model: a larger budget may beat it",
				score.Mean, score.Low, score.High)
		}
		return err
	}
}

// headToHead returns a model's score against copies of another, as a mean over the run's tables.
func headToHead(ctx context.Context, tasks []task, model, other *nn.Network, options func(task int) eval.Options) (eval.Interval, error) {
	var scores []eval.Interval
	for i, task := range tasks {
		against, err := agents.Neural(other, task.game, false)
		if err != nil {
			return eval.Interval{}, err
		}
		result, err := evaluate(ctx, task.game, model, against, options(i))
		if err != nil {
			return eval.Interval{}, err
		}
		scores = append(scores, result.Score)
	}
	return meanOf(scores), nil
}
