// Package skill tests whether a game takes any skill. It trains a response to greedy, and
// measures its edge on fresh deals, beside what random play loses and what each seat is worth.
package skill

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train"
	"github.com/rlcard/rlcard/train/eval"
	"github.com/rlcard/rlcard/train/eval/simulate"
)

// Result is the finding at one table. Every score is against copies of greedy.
type Result struct {
	env.Table
	Variation        string          `json:"variation,omitempty"` // from RunAll
	Games            int             `json:"games"`
	DecisionsPerGame float64         `json:"decisions_per_game"`
	Decisions        eval.Interval   `json:"decisions"`  // the same, with its interval
	TrainedOn        int             `json:"trained_on"` // the learner's decisions
	Edge             eval.Interval   `json:"edge"`       // the learner's score: a lower bound on that of a best response
	Random           eval.Interval   `json:"random"`
	Seats            []eval.Interval `json:"seats"`
	Verdict          string          `json:"verdict"`
}

// Run tests the config's table, and keeps the learner's run in dir unless that is empty.
// Each figure is from Config.EvalGames games, or if that is 0 from 100,000 rounds.
func Run(ctx context.Context, dir string, config train.Config, options train.Options) (r Result, err error) {
	game, err := env.Make(config.Game, config.Options)
	if err != nil {
		return r, err
	}
	spec := game.Spec()
	config.EvalGames = cmp.Or(config.EvalGames, max(100_000/spec.Rounds, 10*spec.Players))
	summary, err := train.BestResponse(ctx, dir, "greedy", config, options)
	if err != nil {
		return r, err
	}
	random, err := eval.Run(ctx, game, agents.Random(), agents.Greedy(), eval.Options{Games: config.EvalGames, Seed: config.Seed, Workers: config.Workers})
	if err != nil {
		return r, err
	}
	counter := simulate.NewCounter(spec)
	err = eval.Play(ctx, game, eval.Schedule{
		Agents: []agents.Agent{agents.Greedy()}, Games: config.EvalGames, Seed: config.Seed, Workers: config.Workers,
		Seat: func(_ []int, game int) int { return game },
	}, func(outcome *eval.Outcome) error {
		counter.Add(outcome)
		return nil
	})
	plain, response := counter.Statistics(make([]string, spec.Players)), summary.Eval["greedy"]
	r = Result{
		Table: spec.Table, Games: response.Games, DecisionsPerGame: plain.Decisions.Mean, Decisions: plain.Decisions,
		TrainedOn: summary.Decisions, Edge: response.Score, Random: random.Score,
	}
	for _, seat := range plain.Seats {
		r.Seats = append(r.Seats, seat.Score)
	}
	r.Verdict = r.verdict()
	return r, err
}

// RunAll tests the config's table, and then the table with each further choice in
// a list option that the game allows. Each has a folder of its own in dir.
func RunAll(ctx context.Context, dir string, config train.Config, options train.Options) ([]Result, error) {
	results := variations(config.Table)
	for i, r := range results {
		own := dir
		if dir != "" {
			own = filepath.Join(dir, r.Variation)
		}
		config.Table = r.Table
		result, err := Run(ctx, own, config, options)
		if err != nil {
			return nil, err
		}
		results[i] = result
		results[i].Variation = r.Variation
	}
	return results, nil
}

func variations(base env.Table) []Result {
	all := []Result{{Table: base, Variation: "base"}}
	rules, _ := env.Lookup(base.Game) // Run refuses a game that is not registered
	for _, option := range rules.Options {
		for _, choice := range option.Choices {
			options, list := maps.Clone(base.Options), base.Options.List(option.Name)
			options[option.Name] = append(slices.Clone(list), choice)
			if game, err := rules.Make(options); err == nil && !slices.Contains(list, choice) {
				all = append(all, Result{Table: game.Spec().Table, Variation: choice})
			}
		}
	}
	return all
}

func (r Result) verdict() string {
	switch {
	case r.Edge.Low > 0:
		return fmt.Sprintf("Skill counts here: a learned strategy beats greedy by at least %.2g a round.", r.Edge.Low)
	case r.DecisionsPerGame == 0:
		return fmt.Sprintf("Nobody had a choice in %d games, so skill had nothing to work on.", r.Games)
	case r.Random.High < 0:
		return "Choices matter, since random play loses, but no edge over greedy was found. That does not prove that there is none."
	case r.Random.Low > 0:
		return "Choices matter, since even random play beats greedy, but the learner found no edge: train it for longer."
	}
	return "No edge was found, and random play could not be told from greedy. That does not prove that there is no strategy."
}
