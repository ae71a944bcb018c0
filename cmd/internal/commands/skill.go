package commands

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/rlcard/rlcard/internal/settings"
	"github.com/rlcard/rlcard/train/skill"
)

type skillOptions struct {
	*responseOptions
	games int
	all   bool
}

func (a *app) skillCommand() *cobra.Command {
	var o skillOptions
	command := &cobra.Command{
		Use:   "skill",
		Short: "Test whether a game takes any skill",
		Long: `Train a player against greedy, and measure its edge on fresh deals, beside what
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
	progress := a.newProgress()
	config.EvalGames = o.games
	options := o.options(a, progress)
	if o.all {
		results, err := skill.RunAll(ctx, o.out, config, options)
		if progress.clear(); err != nil {
			return o.failure(ctx, err)
		}
		return a.print(results, func(p *page) { showSkills(p, results) })
	}
	result, err := skill.Run(ctx, o.out, config, options)
	if progress.clear(); err != nil {
		return o.failure(ctx, err)
	}
	return a.print(result, func(p *page) { showSkill(p, result) })
}

func showSkill(p *page, r skill.Result) {
	p.line("%v, against copies of greedy: %d fresh games, with 95%% intervals\n", r.Table, r.Games)
	p.line("decisions a game\t%s", formatMean(r.Decisions))
	p.line("edge after training on %s decisions\t%s", formatAmount(r.TrainedOn), formatScore(r.Edge))
	p.line("random play\t%s", formatScore(r.Random))
	for player, score := range r.Seats {
		p.line("greedy as player %d\t%s", player, formatScore(score))
	}
	p.line("\n%s", r.Verdict)
}

func showSkills(p *page, results []skill.Result) {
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
