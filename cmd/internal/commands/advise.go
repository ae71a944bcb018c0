package commands

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/agents/advice"
	"github.com/rlcard/rlcard/agents/playout"
	"github.com/rlcard/rlcard/agents/protocol"
	"github.com/rlcard/rlcard/cmd/internal/games"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/settings"
)

type adviseOptions struct {
	table          *settings.Table
	agent, request string
	deals          int
	live           bool
	typed          *typedPosition
	test           *savedTest
}

// advised is the result of advise.
type advised struct {
	advice.Advice
	Agent   string         `json:"agent"`
	Assumed []string       `json:"assumed"`
	Reading *games.Reading `json:"reading,omitempty"`
}

func (a *app) adviseCommand() *cobra.Command {
	o := adviseOptions{deals: 1000}
	command := &cobra.Command{
		Use:   "advise --cards HAND [--history MOVES | --top PLAY]",
		Short: "Ask an agent what it would do with a hand",
		Long: `Show an agent's move, its probability for each legal action, and each action's value:
the mean score of the round over playouts of sampled deals. It also says what the
others probably hold. Type a position as far as you know it, or give a request of
the bot protocol. Whatever you leave out is drawn afresh for each playout, so the
advice is best with --history. With --live it follows a whole game, a move a line.`,
		Example: `  rlcard advise --cards "3 3 9 K" --top 7x1
  rlcard advise --cards "2 3 3 5 6 8 8 9 10 J Q K A" --history "5x1 pass 7x1"
  rlcard advise --live --players 5
  rlcard advise --cards "3♠ 9♥ 9♦ K♣" --top "7 7" --cards-left 2,5,1 --title peasant
  rlcard advise --game ladder --cards "2 5 8 8 J" --top 4 --phase drawn
  rlcard advise --agent search --request position.json
  rlcard advise --cards "3 3 9 K" --top 7x1 --save tests.jsonl --avoid pass`,
		Args: noArgs,
		RunE: func(command *cobra.Command, _ []string) error { return a.advise(command.Context(), &o) },
	}
	flags := command.Flags()
	o.typed = bindPosition(flags)
	flags.BoolVar(&o.live, "live", false, "ruler: follow a game with real cards, and advise on each of your turns")
	flags.StringVar(&o.request, "request", "", "read the position from the bot protocol's request in this `file`, or - for standard input")
	flags.StringVar(&o.agent, "agent", "", "the agent to ask (default pretrained, or expert where none fits)")
	flags.Var(settings.Count(&o.deals), "deals", "how many sampled deals to play out (a count, not a file)")
	o.test = bindSavedTest(flags)
	o.table = settings.BindTable(flags)
	return command
}

func (a *app) advise(ctx context.Context, o *adviseOptions) error {
	if o.deals < 2 || o.deals > playout.MaxDeals {
		return usagef("--deals must be from 2 to %d, not %d", playout.MaxDeals, o.deals)
	}
	if o.live {
		return a.adviseLive(ctx, o)
	}
	var game env.Game
	var views []env.View
	var assumed []string
	var err error
	if o.request != "" {
		game, views, err = a.requestedPosition(ctx, o)
	} else if game, err = gameFor(o.table, o.agent); err == nil {
		views, assumed, err = o.typed.views(ctx, game, a.seed, o.deals)
	}
	if err != nil {
		return err
	}
	test, err := o.test.position(game, views[0])
	if err != nil {
		return err
	}
	agent, err := a.advisingAgent(game, o)
	if err != nil {
		return err
	}
	defer lineup{agent}.close()
	asked := agent
	if agents.ParseName(o.agent).Kind == "exec" && len(views) > 1 {
		if asked, err = advice.AskOnce(ctx, agent, views); err != nil {
			return err
		}
		assumed = append(assumed, "The bot was shown one draw of the position, with a made-up history.")
	}
	result, err := a.consult(ctx, o, game, asked, views)
	if err != nil {
		return err
	}
	result.Assumed = append(result.Assumed, assumed...)
	if err := a.print(result, func(p *page) { result.show(p, game, views[0]) }); err != nil || o.test.path == "" {
		return err
	}
	return a.saveTest(ctx, o.test.path, test, views, result.Advice)
}

// advisingAgent returns the agent to ask, which is the caller's to close, and fills in its name.
func (a *app) advisingAgent(game env.Game, o *adviseOptions) (agents.Agent, error) {
	if o.agent == "" {
		_, o.agent = advice.Default(game)
	}
	return agents.New(o.agent, game, a.catalog)
}

func (a *app) consult(ctx context.Context, o *adviseOptions, game env.Game, agent agents.Agent, views []env.View) (advised, error) {
	adviser := advice.New(game, agent)
	adviser.Deals = o.deals
	opinion, err := adviser.AdviseAmong(ctx, views, a.seed)
	return advised{opinion, o.agent, []string{}, games.Read(game, views, opinion.Beliefs, games.Numbered)}, err
}

func (a *app) requestedPosition(ctx context.Context, o *adviseOptions) (env.Game, []env.View, error) {
	if flag := o.typed.stray(); flag != "" {
		return nil, nil, usagef("--request gives the whole position, so drop --%s", flag)
	}
	var game env.Game
	var view env.View
	if err := a.withInput(ctx, o.request, func(in io.Reader) error {
		request, err := io.ReadAll(io.LimitReader(in, protocol.MaxRequest+1))
		if err == nil {
			game, view, err = protocol.Parse(request)
		}
		return err
	}); err != nil {
		return nil, nil, err
	}
	if table := game.Spec().Table; o.table.Admit(table) != nil {
		return nil, nil, usagef("the request is for %v: drop the flags that choose another table", table)
	}
	return game, []env.View{view}, nil
}

func (r *advised) show(p *page, game env.Game, view env.View) {
	p.line("%v\n", view)
	if len(r.Assumed) > 0 {
		p.line("Assumed:")
		for _, sentence := range r.Assumed {
			p.line("  %s", sentence)
		}
		p.line("")
	}
	r.showFigures(p, game)
}

func (r *advised) showFigures(p *page, game env.Game) {
	if r.Reading != nil {
		p.line("%s\n%s\n", r.Reading.Text, strings.Join(r.Reading.Chart(), "\n"))
	}
	p.line("%s\n", r.verdict(game))
	if r.Exact {
		p.line("action\tprobability\tvalue with perfect play")
	} else {
		p.line("action\tprobability\tvalue [95%% interval]\tbelow the highest")
	}
	for _, action := range slices.SortedStableFunc(slices.Values(r.Actions), func(x, y advice.Action) int {
		return cmp.Or(cmp.Compare(y.Probability, x.Probability), cmp.Compare(y.Value, x.Value))
	}) {
		line := fmt.Sprintf("%s\t%5.1f%%\t%+.2f", action.Name, 100*action.Probability, action.Value)
		if !r.Exact {
			line += fmt.Sprintf(" [%+.2f, %+.2f]\t%.2f ± %.2f", action.Low, action.High, action.Loss, action.LossMargin)
		}
		p.line("%s", line)
	}
}

// verdict says what the agent would play and, where that is clearly not the same, what scores best.
func (r *advised) verdict(game env.Game) string {
	verdict := fmt.Sprintf("%s %s.", r.Agent, game.Describe(r.Move))
	if r.Better == "" {
		return verdict
	}
	chosen := r.Actions[slices.IndexFunc(r.Actions, func(a advice.Action) bool { return a.Move == r.Move })]
	if r.Exact {
		return fmt.Sprintf("%s But %s scores best: %.2f more, with perfect play.", verdict, r.Better, chosen.Loss)
	}
	return fmt.Sprintf("%s But %s scores best in the playouts: %.2f ± %.2f more.", verdict, r.Better, chosen.Loss, chosen.LossMargin)
}
