package commands

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/agents/protocol"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/settings"
)

type botOptions struct {
	table *settings.Table
	agent string
}

func (a *app) botCommand() *cobra.Command {
	var o botOptions
	command := &cobra.Command{
		Use:   "bot --agent A",
		Short: "Answer requests of the bot protocol",
		Long: `Read requests of the bot protocol from standard input, one to a line, and answer
each with the agent's move. Every request names its table, and one that
contradicts a table's flag is refused.`,
		Example: `  rlcard bot --agent runs/mine < requests.jsonl
  rlcard eval --agent "exec:rlcard bot --agent greedy" --against random`,
		Args: noArgs,
		RunE: func(command *cobra.Command, _ []string) error { return a.bot(command.Context(), &o) },
	}
	command.Flags().StringVar(&o.agent, "agent", "", "the agent that answers: a name, a model file or a run's folder")
	o.table = settings.BindTable(command.Flags())
	return command
}

func (a *app) bot(ctx context.Context, o *botOptions) error {
	if o.agent == "" {
		return usagef("name the agent that answers, as in: rlcard bot --agent greedy")
	}
	r := responder{app: a, name: o.agent, flags: o.table}
	defer r.leave()
	game, err := gameFor(o.table, o.agent)
	if err != nil {
		return err
	}
	// Without flags the table is a guess, and so only a name that suits no game is an error yet.
	if err := r.sit(game); err != nil && (o.table.Given() || !suitsSomeGame(o.agent)) {
		return err
	}
	if path, ok := agents.ModelPath(o.agent); ok && r.agent == nil { // a model that cannot be read suits no table
		if _, err := agents.LoadModel(path); err != nil {
			return err
		}
	}
	return protocol.Serve(ctx, a.in, a.out, func(game env.Game, view env.View) (env.Action, error) { return r.choose(ctx, game, view) })
}

func suitsSomeGame(name string) bool {
	for _, rules := range env.Games() {
		for _, options := range []env.Options{nil, {"players": 2}} { // solver plays only the second
			if game, err := rules.Make(options); err == nil {
				agent, err := agents.New(name, game, agents.Options{})
				lineup{agent}.close()
				if !errors.Is(err, agents.ErrBadName) {
					return true
				}
			}
		}
	}
	return false
}

// responder is an agent at the table of the latest request.
type responder struct {
	*app
	name  string
	flags *settings.Table
	table string
	agent agents.Agent
}

func (r *responder) leave() { lineup{r.agent}.close() }

func (r *responder) sit(game env.Game) error {
	table := game.Spec().Table.String()
	if table == r.table {
		return nil
	}
	if err := r.flags.Admit(game.Spec().Table); err != nil {
		return err
	}
	agent, err := agents.New(r.name, game, r.catalog)
	if err != nil {
		return err
	}
	r.leave()
	r.table, r.agent = table, agent
	return nil
}

func (r *responder) choose(ctx context.Context, game env.Game, view env.View) (env.Action, error) {
	move := []env.Action{view.Legal()[0]}
	if err := r.sit(game); err != nil || len(view.Legal()) == 1 {
		return move[0], err
	}
	position, err := view.MarshalJSON()
	if err != nil {
		return 0, err
	}
	// Chance follows the position, so that the order of the requests changes no answer.
	rng := env.NewRand(env.Stream(env.Nth(r.seed, view.Player()), string(position)))
	err = r.agent.Act(ctx, move, []agents.Turn{{View: view, Rand: &rng}})
	return move[0], err
}
