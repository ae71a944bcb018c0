package commands

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/agents/protocol"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/plaintext"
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
	return eachRequest(ctx, a.in, func(request []byte) error { return r.answer(ctx, request) })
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

func (r *responder) answer(ctx context.Context, request []byte) error {
	game, view, err := protocol.Parse(request)
	if err != nil {
		return err
	}
	if err := r.sit(game); err != nil {
		return err
	}
	move := []env.Action{view.Legal()[0]}
	if len(view.Legal()) > 1 {
		position, err := view.MarshalJSON()
		if err != nil {
			return err
		}
		// Chance follows the position, so that the order of the requests changes no answer.
		rng := env.NewRand(env.Stream(env.Nth(r.seed, view.Player()), string(position)))
		if err := r.agent.Act(ctx, move, []agents.Turn{{View: view, Rand: &rng}}); err != nil {
			return err
		}
	}
	_, err = fmt.Fprintln(r.out, game.ActionName(move[0]))
	return err
}

// eachRequest hands over the lines that are not blank. Ctrl-C stops it even while it waits for one.
func eachRequest(ctx context.Context, in io.Reader, use func([]byte) error) error {
	lines, more := bufio.NewScanner(plaintext.NewReader(in)), make(chan bool, 1)
	lines.Buffer(nil, protocol.MaxRequest+len("\n"))
	for number := 1; ; number++ {
		go func() { more <- lines.Scan() }()
		select {
		case <-ctx.Done():
			return ctx.Err()
		case ok := <-more:
			if errors.Is(lines.Err(), bufio.ErrTooLong) {
				return fmt.Errorf("line %d: a request may have at most %d bytes", number, protocol.MaxRequest)
			} else if !ok {
				return lines.Err()
			}
		}
		if line := plaintext.Trim(lines.Bytes()); len(line) > 0 {
			if err := use(line); err != nil {
				return fmt.Errorf("line %d: %w", number, err)
			}
		}
	}
}
