package commands

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/agents/protocol"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/settings"
)

func (a *app) botCommand() *cobra.Command {
	b := &botSeat{app: a}
	command := &cobra.Command{
		Use:   "bot --agent A",
		Short: "Answer requests of the bot protocol",
		Long: `Read requests of the bot protocol from standard input, one to a line, and answer
each with the agent's move. Every request names its table, and one that
contradicts a table's flag is refused.`,
		Example: `  rlcard bot --agent runs/mine < requests.jsonl
  rlcard eval --agent "exec:rlcard bot --agent greedy" --against random`,
		Args: noArgs,
		RunE: func(command *cobra.Command, _ []string) error { return b.serve(command.Context()) },
	}
	command.Flags().StringVar(&b.name, "agent", "", "the agent that answers: a name, a model file or a run's folder")
	b.flags = settings.BindTable(command.Flags())
	return command
}

// botSeat is the named agent, at the table of the latest request.
type botSeat struct {
	*app
	name  string
	flags *settings.Table
	table string
	agent agents.Agent
}

func (b *botSeat) serve(ctx context.Context) error {
	if b.name == "" {
		return usagef("name the agent that answers, as in: %s", commandLine("bot", "--agent", "greedy"))
	}
	defer func() { lineup{b.agent}.close() }()
	game, err := gameFor(b.flags, b.name)
	if err != nil {
		return err
	}
	// Without flags the table is a guess, and so only a name that suits no game is an error yet.
	if err := b.sit(game); err != nil && (b.flags.Given() || !suitsSomeGame(b.name)) {
		return err
	}
	return protocol.Serve(ctx, b.in, b.out, func(game env.Game, view env.View) (env.Action, error) { return b.choose(ctx, game, view) })
}

func suitsSomeGame(name string) bool {
	for _, rules := range env.Games() {
		for _, options := range []env.Options{nil, {"players": 2}} { // solver plays only the second
			if game, err := rules.Make(options); err == nil {
				if agent, err := agents.New(name, game, agents.Options{}); err == nil {
					return agents.Close(agent) == nil
				}
			}
		}
	}
	return false
}

func (b *botSeat) sit(game env.Game) error {
	table := game.Spec().Table.String()
	if table == b.table {
		return nil
	}
	if err := b.flags.Admit(game.Spec().Table); err != nil {
		return err
	}
	agent, err := agents.New(b.name, game, b.catalog)
	if err != nil {
		return err
	}
	lineup{b.agent}.close()
	b.table, b.agent = table, agent
	return nil
}

func (b *botSeat) choose(ctx context.Context, game env.Game, view env.View) (env.Action, error) {
	if err := b.sit(game); err != nil {
		return 0, err
	}
	return agents.Answer(ctx, b.agent, view, b.seed)
}
