package train

import (
	"context"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/train/eval"
)

// scoreGames returns how many games the curve's next point gets, or 0 if none is
// due. A run has up to 20 points, sized to cost a few percent of the work between them.
func (r *run) scoreGames(progress float64) int {
	const points, leastWork, workPerRound = 20, 50_000, 250
	work := max(r.Done.Decisions-r.LastScored.Decisions, (r.Done.Moves-r.LastScored.Moves)/movesPerStep)
	due := work >= leastWork && progress-r.Budget.fraction(effort{}, r.LastScored) >= 1.0/points
	if !due && r.Updates > 0 && progress < 1 {
		return 0
	}
	spec := r.game.Spec()
	rounds := min(max(work/workPerRound, 600), 6000)
	return min(max(rounds/spec.Rounds, 2*spec.Players), r.config.EvalGames)
}

func (r *run) evaluate(ctx context.Context, against agents.Agent, options eval.Options) (eval.Result, error) {
	agent, err := agents.Neural(r.network, r.game, false)
	if err != nil {
		return eval.Result{}, err
	}
	options.Workers = r.config.Workers
	return eval.Run(ctx, r.game, agent, against, options)
}
