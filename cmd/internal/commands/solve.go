package commands

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rlcard/rlcard/agents/solver"
	"github.com/rlcard/rlcard/cmd/internal/games"
	typedruler "github.com/rlcard/rlcard/cmd/internal/games/ruler"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/ruler"
	"github.com/rlcard/rlcard/internal/settings"
	"github.com/rlcard/rlcard/train/eval"
	"github.com/rlcard/rlcard/train/solve"
)

type solveOptions struct {
	flags *pflag.FlagSet
	table *settings.Table

	hand, other, top games.Cards
	gifts            int
	reversed         bool

	deals int

	grade, against string
	games          *gameCount
}

func (a *app) solveCommand() *cobra.Command {
	var o solveOptions
	command := &cobra.Command{
		Use:   "solve",
		Short: "Solve two-player Ruler, or grade an agent against perfect play",
		Long: `With two players every card is known, so each round of Ruler has an exact answer.
Solve one position, or the first round of a table over all its deals, or count how
often an agent throws away a won position.`,
		Example: `  rlcard solve --cards "2 A A" --other "3 4" --top K
  rlcard solve --players 2 --rounds 1 --ranks 4
  rlcard solve --grade greedy`,
		Args: noArgs,
		RunE: func(command *cobra.Command, _ []string) error { return a.solve(command.Context(), &o) },
	}
	o.flags = command.Flags()
	o.flags.Var(&o.hand, "cards", "solve the position in which the mover holds these cards")
	o.flags.Var(&o.other, "other", "the opponent's cards (default the rest of the deck)")
	o.flags.Var(&o.top, "top", `the opponent's play to beat, as 7x2 or "7 7" (default none: a lead)`)
	o.flags.Var(settings.Count(&o.gifts), "gifts", "cards that the mover must give back before leading")
	o.flags.BoolVar(&o.reversed, "reversed", false, "a revolution has reversed the order of the ranks")
	o.flags.Var(settings.Count(&o.deals), "deals", "solve this many random deals (default all, or where they are too many 20k, and 200 under most house rules)")
	o.flags.StringVar(&o.grade, "grade", "", "count the won positions that this agent throws away")
	o.flags.StringVar(&o.against, "against", "solver", "the graded agent's opponent")
	o.games = bindGames(command, "games to grade")
	o.flags.Lookup("games").Usage = "games to grade (default 1k, or fewer long ones)"
	o.table = settings.BindTable(o.flags)
	return command
}

func (a *app) solve(ctx context.Context, o *solveOptions) error {
	for _, needs := range [][2]string{{"other", "cards"}, {"top", "cards"}, {"gifts", "cards"}, {"reversed", "cards"}, {"against", "grade"}, {"games", "grade"}} {
		if o.flags.Changed(needs[0]) && !o.flags.Changed(needs[1]) {
			return usagef("--%s needs --%s", needs[0], needs[1])
		}
	}
	for _, rivals := range [][2]string{{"cards", "grade"}, {"cards", "deals"}, {"grade", "deals"}} {
		if o.flags.Changed(rivals[0]) && o.flags.Changed(rivals[1]) {
			return usagef("--%s and --%s ask different questions: drop one", rivals[0], rivals[1])
		}
	}
	base := modelTable(o.grade, o.against)
	if base.Options.Int("players") != 2 {
		base = env.Table{Game: ruler.Rules().Name, Options: env.Options{"players": 2}}
	}
	game, err := o.table.Game(base)
	if err != nil {
		return usageError{err}
	}
	opening, err := solver.OpeningOf(game)
	switch {
	case err != nil:
		return usagef("%w: use --game ruler --players 2", err)
	case o.flags.Changed("cards"):
		return a.solvePosition(ctx, o, game)
	case o.flags.Changed("grade"):
		return a.grade(ctx, o, game)
	case o.flags.Changed("deals") && o.deals < 1:
		return usagef("--deals must be at least 1")
	}
	return a.solveTable(ctx, o, game, opening)
}

// position reads the typed position, and holds it against the table's deck.
func (o *solveOptions) position(game env.Game) (p solver.Position, err error) {
	dealt := game.New().View(0).(*ruler.View)
	p = solver.Position{
		Hand: o.hand.Counts, Other: o.other.Counts, Gifts: o.gifts,
		Rules: dealt.HouseRules(), Reversed: o.reversed, Ranks: dealt.Ranks(),
	}
	if p.Top, err = typedruler.Play(&o.top); err != nil {
		return p, err
	}
	decks, deck := game.Spec().Table.Options.Int("decks"), dealt.Hand().Plus(dealt.Unseen())
	named := p.Hand.Plus(p.Other).Plus(o.top.Counts)
	if extra := named.Minus(deck).List(); len(extra) > 0 {
		return p, usagef("there are %d cards of rank %v, and this table has %d", named[extra[0]], extra[0], deck[extra[0]])
	}
	if !o.flags.Changed("other") {
		p.Other = deck.Minus(named)
	}
	return p, cmp.Or(games.CheckSuits(decks, &o.hand, &o.other, &o.top), p.Check())
}

func (a *app) solvePosition(ctx context.Context, o *solveOptions, game env.Game) error {
	position, err := o.position(game)
	if err != nil {
		return usagef("impossible position: %w", err)
	}
	s := solver.New(solver.Options{})
	best, err := s.Best(ctx, position)
	if err != nil {
		return err
	}
	winning, err := s.Winning(ctx, position)
	if err != nil {
		return err
	}
	result := struct {
		Value   float64  `json:"value"`
		Best    string   `json:"best"`
		Winning []string `json:"winning"`
	}{-1, game.ActionName(best), env.Names(game, winning)}
	if len(winning) > 0 {
		result.Value = 1
	}
	return a.print(result, func(p *page) {
		order := position.Rules.Order(false)
		p.line("mover\t%s\nopponent\t%s", order.Show(position.Hand), order.Show(position.Other))
		if position.Top != ruler.Pass {
			p.line("to beat\t%s", game.ActionName(position.Top))
		}
		if len(winning) > 0 {
			p.line("\nThe mover wins with %s.", strings.Join(result.Winning, ", "))
		} else {
			p.line("\nThe mover loses to perfect play, whatever they do. The best try is %s.", result.Best)
		}
	})
}

func (a *app) solveTable(ctx context.Context, o *solveOptions, game env.Game, opening solver.Opening) error {
	progress := a.newProgress()
	result, err := solve.FirstRound(ctx, opening, solve.Options{Deals: o.deals, Seed: a.seed, Progress: progress.report})
	progress.clear()
	if err != nil {
		return err
	}
	return a.print(result, func(p *page) {
		p.line("The first round of %v, with perfect play\n", game.Spec().Table)
		if result.Exact {
			p.line("leader wins\t%v of all %v deals\nvalue\t%+.6f", result.Won, result.Deals, result.Value)
		} else {
			p.line("leader wins\t%v of %v random deals", result.Won, result.Deals)
			p.line("value [95%% interval]\t%s", formatScore(eval.Interval{Mean: result.Value, Low: result.Low, High: result.High}))
		}
	})
}

func (a *app) grade(ctx context.Context, o *solveOptions, game env.Game) error {
	games, err := o.games.at(game)
	if err != nil {
		return err
	}
	if !o.flags.Changed("games") {
		games = max(games/10, 2)
	}
	players, err := a.newLineup(game, o.grade, o.against)
	if err != nil {
		return err
	}
	defer players.close()
	progress := a.newProgress()
	result, err := solve.Grade(ctx, game, players[0], players[1], eval.Options{Games: games, Seed: a.seed, Workers: a.workers, Progress: progress.report})
	progress.clear()
	if err != nil {
		return err
	}
	return a.print(result, func(p *page) {
		p.line("%s against %s at %v, %d games", o.grade, o.against, game.Spec().Table, result.Games)
		p.line("It threw away %d of the %d won positions in which it had a choice.\n", result.Thrown, result.Positions)
		p.line("\tmean [95%% interval]")
		p.line("won positions kept\t%s", formatShare(result.Kept))
		p.line("won rounds without a mistake\t%s", formatShare(result.RoundsKept))
		p.line("score\t%s", formatScore(result.Score))
	})
}
