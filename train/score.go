package train

import (
	"context"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/models/nn"
	"github.com/rlcard/rlcard/train/eval"
)

// score adds a point of the learning curve to an update's metrics, if one is due.
// A run has up to 20 points, sized to cost a few percent of the work between them.
func (r *run) score(ctx context.Context, m *Metrics) error {
	const points, leastWork, workPerRound = 20, 50_000, 250
	work := max(r.Done.Decisions-r.LastScored.Decisions, (r.Done.Moves-r.LastScored.Moves)/movesPerStep)
	due := work >= leastWork && m.Progress-r.Budget.fraction(effort{}, r.LastScored) >= 1.0/points
	if r.config.EvalGames == 0 || !due && r.Updates > 0 && m.Progress < 1 {
		return nil
	}
	spec, rounds := r.game.Spec(), min(max(work/workPerRound, 600), 6000)
	games := min(max(rounds/spec.Rounds, 2*spec.Players), r.config.EvalGames)
	// The update has happened, so it must reach the log even after Ctrl-C.
	result, err := evaluate(context.WithoutCancel(ctx), r.game, r.network, agents.Greedy(),
		eval.Options{Games: games, Seed: env.Stream(r.config.Seed, "progress"), Workers: r.config.Workers})
	m.Score, r.LastScored = &result.Score, r.Done
	return err
}

// finalScores measures the finished model against each baseline.
func (r *run) finalScores(ctx context.Context, summary *Summary) error {
	if r.config.EvalGames == 0 {
		return nil
	}
	for _, name := range agents.Baselines(r.game) {
		baseline, err := agents.New(name, r.game, agents.Options{})
		if err != nil {
			return err
		}
		options := eval.Options{Games: r.config.EvalGames, Seed: r.config.Seed, Workers: r.config.Workers, Progress: r.options.progress(name)}
		if summary.Eval[name], err = evaluate(ctx, r.game, r.network, baseline, options); err != nil {
			return err
		}
	}
	return nil
}

func evaluate(ctx context.Context, game env.Game, model *nn.Network, against agents.Agent, options eval.Options) (eval.Result, error) {
	agent, err := agents.Neural(model, game, false)
	if err != nil {
		return eval.Result{}, err
	}
	return eval.Run(ctx, game, agent, against, options)
}

// progress returns the eval.Options.Progress that tells OnEval.
func (o Options) progress(against string) func(games, total int) {
	if o.OnEval == nil {
		return nil
	}
	return func(games, total int) { o.OnEval(against, games, total) }
}
