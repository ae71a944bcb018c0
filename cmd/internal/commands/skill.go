package commands

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/settings"
	"github.com/rlcard/rlcard/train"
	"github.com/rlcard/rlcard/train/eval"
	"github.com/rlcard/rlcard/train/eval/simulate"
)

type skillOptions struct {
	*responseOptions
	games int
	all   bool
}

// skillResult is the finding at one table. Every score is against copies of greedy.
type skillResult struct {
	env.Table
	Variation        string          `json:"variation,omitempty"` // with --all
	Games            int             `json:"games"`
	DecisionsPerGame float64         `json:"decisions_per_game"`
	Decisions        eval.Interval   `json:"decisions"` // the same, with its interval
	Edge             eval.Interval   `json:"edge"`
	Random           eval.Interval   `json:"random"`
	Seats            []eval.Interval `json:"seats"`
	Verdict          string          `json:"verdict"`
}

func (a *app) skillCommand() *cobra.Command {
	var o skillOptions
	command := &cobra.Command{
		Use:   "skill",
		Short: "Test whether a game takes any skill",
		Long: `Train a best response to greedy, and measure its edge on fresh deals, beside what
random play loses and what each seat is worth. Any flag of train works.`,
		Example: `  rlcard skill --game ladder
  rlcard skill --game ladder --variant multi,adjustable --players 2
  rlcard skill --game ladder --all --json`,
		Args: noArgs,
		RunE: func(command *cobra.Command, _ []string) error { return a.skill(command.Context(), &o) },
	}
	flags := command.Flags()
	flags.BoolVar(&o.all, "all", false, "test the table, and then the table with each variation added")
	flags.Var(settings.Count(&o.games), "games", "games for each figure (default 100k, or fewer long ones)")
	o.responseOptions = bindResponse(flags, 1_000_000)
	return command
}

func (a *app) skill(ctx context.Context, o *skillOptions) error {
	config, err := o.config(a, "greedy")
	if err != nil {
		return err
	}
	if o.flags.Changed("games") && o.games < 1 {
		return usagef("--games must be at least 1")
	}
	if !o.all {
		result, err := a.testSkill(ctx, config, o.out, o.games)
		if err != nil {
			return err
		}
		return a.print(result, func(p *page) { showSkill(p, result) })
	}
	results := variations(config.Table)
	for i, r := range results {
		dir := o.out
		if dir != "" {
			dir = filepath.Join(dir, r.Variation)
		}
		config.Table = r.Table
		if results[i], err = a.testSkill(ctx, config, dir, o.games); err != nil {
			return err
		}
		results[i].Variation = r.Variation
	}
	return a.print(results, func(p *page) { showSkills(p, results) })
}

// variations names the table, and then the table with each further choice in a list option that the game allows.
func variations(base env.Table) []skillResult {
	all := []skillResult{{Table: base, Variation: "base"}}
	rules, _ := env.Lookup(base.Game) // the table has been set up once already
	for _, option := range rules.Options {
		for _, choice := range option.Choices {
			options, list := maps.Clone(base.Options), base.Options.List(option.Name)
			options[option.Name] = append(slices.Clone(list), choice)
			if game, err := rules.Make(options); err == nil && !slices.Contains(list, choice) {
				all = append(all, skillResult{Table: game.Spec().Table, Variation: choice})
			}
		}
	}
	return all
}

func (a *app) testSkill(ctx context.Context, config train.Config, dir string, games int) (r skillResult, err error) {
	game, err := env.Make(config.Game, config.Options)
	if err != nil {
		return r, err
	}
	spec := game.Spec()
	if games == 0 {
		games = max(100_000/spec.Rounds, 10*spec.Players)
	}
	summary, err := a.respond(ctx, "greedy", config, dir, games)
	if err != nil {
		return r, err
	}
	random, err := eval.Run(ctx, game, agents.Random(), agents.Greedy(), eval.Options{Games: games, Seed: a.seed, Workers: a.workers})
	if err != nil {
		return r, err
	}
	counter := simulate.NewCounter(spec)
	err = eval.Play(ctx, game, eval.Schedule{
		Agents: []agents.Agent{agents.Greedy()}, Games: games, Seed: a.seed, Workers: a.workers,
		Seat: func(_ []int, game int) int { return game },
	}, func(outcome *eval.Outcome) error {
		counter.Add(outcome)
		return nil
	})
	plain, response := counter.Statistics(make([]string, spec.Players)), summary.Eval["greedy"]
	r = skillResult{
		Table: spec.Table, Games: response.Games, DecisionsPerGame: plain.Decisions.Mean, Decisions: plain.Decisions,
		Edge: response.Score, Random: random.Score,
	}
	for _, seat := range plain.Seats {
		r.Seats = append(r.Seats, seat.Score)
	}
	r.Verdict = r.verdict()
	return r, err
}

func (r skillResult) verdict() string {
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

func showSkill(p *page, r skillResult) {
	p.line("%v, against copies of greedy: %d fresh games, with 95%% intervals\n", r.Table, r.Games)
	p.line("decisions a game\t%s", formatMean(r.Decisions))
	p.line("edge of the best response\t%s", formatScore(r.Edge))
	p.line("random play\t%s", formatScore(r.Random))
	for player, score := range r.Seats {
		p.line("greedy as player %d\t%s", player, formatScore(score))
	}
	p.line("\n%s", r.Verdict)
}

func showSkills(p *page, results []skillResult) {
	p.line("%v and its variations, against copies of greedy: %d fresh games each, with 95%% intervals\n", results[0].Table, results[0].Games)
	p.line("variation\tdecisions a game\tedge\trandom play\tplayer 0's seat\tedge found")
	for _, r := range results {
		found := "no"
		if r.Edge.Low > 0 {
			found = "yes"
		}
		p.line("%s\t%s\t%s\t%s\t%s\t%s",
			r.Variation, formatMean(r.Decisions), formatScore(r.Edge), formatScore(r.Random), formatScore(r.Seats[0]), found)
	}
	p.line("\nFinding no edge does not prove that there is none. Where there is none, one row in 40 shows one by luck.")
}
