package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rlcard/rlcard/cmd/internal/words"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/record"
	"github.com/rlcard/rlcard/internal/plaintext"
)

func (a *app) replayCommand() *cobra.Command {
	var check bool
	command := &cobra.Command{
		Use:   "replay FILE|-",
		Short: "Show recorded games move by move, or referee them",
		Example: `  rlcard simulate --games 1 --record - | rlcard replay -
  rlcard replay games.jsonl --check`,
		Args: oneArg("a file of records, or - for standard input"),
		RunE: func(command *cobra.Command, args []string) error {
			return a.withInput(command.Context(), args[0], func(in io.Reader) error { return a.replay(command.Context(), in, check) })
		},
	}
	command.Flags().BoolVar(&check, "check", false, "only referee the games, and stop at the first fault")
	return command
}

// withInput reads a text file, or standard input for "-", and names it in any error.
// Ctrl-C ends the wait even if the input is silent.
func (a *app) withInput(ctx context.Context, path string, read func(io.Reader) error) error {
	name, in := "standard input", a.in
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }()
		name, in = path, file
	}
	done := make(chan error, 1)
	go func() { done <- read(plaintext.NewReader(in)) }()
	select {
	case err := <-done:
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (a *app) replay(ctx context.Context, in io.Reader, check bool) error {
	var total struct {
		Games int `json:"games"`
		Moves int `json:"moves"`
	}
	show := !check && !a.json
	for line, err := range record.Read(in) {
		if err != nil {
			return err
		}
		total.Games++
		total.Moves += len(line.Moves)
		var p page
		var visit func(record.Step)
		if show {
			visit = func(step record.Step) { narrate(&p, total.Games, line.Record, step) }
		}
		fault := line.Replay(visit)
		if err := p.flush(a.out); err != nil {
			return err
		}
		if fault != nil {
			return fmt.Errorf("line %d: %w", line.Number, fault)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	if total.Games == 0 {
		return fmt.Errorf("it holds no games")
	}
	if show {
		return nil
	}
	return a.print(total, func(p *page) {
		p.line("ok: %s, %s", words.Plural(total.Games, "game"), words.Plural(total.Moves, "move"))
	})
}

// narrate tells one step of the nth game of a file.
func narrate(p *page, n int, r *record.Record, step record.Step) {
	if step.Number == 0 {
		p.line("Game %d: %v", n, step.Game.Spec().Table)
		if len(r.Agents) > 0 {
			p.line("Players, from 0: %s", strings.Join(r.Agents, ", "))
		}
		p.line("\n%v\n", step.Env)
		return
	}
	p.line("%5d  player %d %s", step.Number, step.Player, step.Game.Describe(step.Action))
	if step.Result.Places == nil {
		return
	}
	p.line("")
	titles := step.Game.Spec().Titles
	for player, reward := range step.Result.Rewards {
		outcome := ""
		if place := step.Result.Places[player]; titles != nil {
			outcome = "\t" + titles[place]
		} else if place == 0 {
			outcome = "\twins"
		}
		p.line("  player %d\t%+.3g%s", player, reward, outcome)
	}
	if step.Env.Player() == env.Nobody {
		p.line("\nReturns: %.4g\n", r.Returns)
	} else {
		p.line("\n%v\n", step.Env)
	}
}
