package diff

import (
	"context"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/eval"
)

// candidate is a position where the agents disagree.
type candidate struct {
	class
	game int
	view env.View
	a, b env.Action
	cost eval.Interval // from the latest stage
}

// collect plays A among copies of B, and asks B for its move at each of A's decisions.
// It counts the disagreements in counts and result, and returns a uniform sample of them.
func collect(ctx context.Context, game env.Game, o Options, counts census, result *Result) (sample []*candidate, err error) {
	players, table := game.Spec().Players, game.New()
	sampling, asking := env.NewRand(env.Stream(o.Seed, "sample")), env.NewRand(env.Stream(o.Seed, "second opinion"))
	schedule := eval.Schedule{
		Agents: []agents.Agent{o.A, o.B}, Games: o.Games, Workers: o.Workers, Prompt: true,
		Seed: env.Stream(o.Seed, "diff"), // what is fixed here can be tested on eval's deals
		Seat: func(dst []int, game int) int {
			for player := range dst {
				dst[player] = 1
			}
			dst[game%players] = 0
			return game
		},
	}
	var rate eval.Tally
	err = eval.Play(ctx, game, schedule, func(outcome *eval.Outcome) error {
		player, other := outcome.Game%players, []env.Action{0}
		decisions, disagreements := result.Decisions, result.Disagreements
		table.Reset(outcome.Seed)
		for _, move := range outcome.Moves {
			if table.Player() == player && len(table.Legal()) > 1 {
				if err := o.B.Act(ctx, other, []agents.Turn{{View: table.View(player), Rand: &asking}}); err != nil {
					return err
				}
				kind := classOf(table.View(player), move)
				counts.decisions[kind]++
				result.Decisions++
				if other[0] != move {
					counts.disagreements[kind]++
					result.Disagreements++
					place := sampling.IntN(result.Disagreements) // reservoir sampling
					if len(sample) < o.Candidates {
						place, sample = len(sample), append(sample, nil)
					}
					if place < len(sample) {
						sample[place] = &candidate{class: kind, game: outcome.Game, view: table.Clone().View(player), a: move, b: other[0]}
					}
				}
			}
			if _, err := table.Step(move); err != nil {
				return err
			}
		}
		rate.Add(float64(result.Disagreements-disagreements), float64(result.Decisions-decisions))
		o.Progress(0.1*float64(outcome.Game)/float64(o.Games), "games")
		return nil
	})
	result.Rate = rate.Interval(0, 1)
	return sample, err
}
