package commands

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rlcard/rlcard/agents/protocol"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/record"
	"github.com/rlcard/rlcard/internal/settings"
	"github.com/rlcard/rlcard/internal/words"
)

type replayOptions struct {
	table   *settings.Table
	check   bool
	request string
}

func (a *app) replayCommand() *cobra.Command {
	var o replayOptions
	command := &cobra.Command{
		Use:   "replay FILE|-",
		Short: "Show recorded games move by move, or referee them",
		Long: `Show recorded games move by move, and stop at the first that breaks the rules.
Every record names its table, and one that contradicts a table's flag is refused.`,
		Example: `  rlcard replay games.jsonl
  rlcard replay games.jsonl --check --game ladder
  rlcard replay games.jsonl --request 3:17 | rlcard advise --request -
  rlcard simulate --games 1 --record - | rlcard replay - --json`,
		Args: oneArg("a file of records, or - for standard input"),
		RunE: func(command *cobra.Command, args []string) error {
			if game := command.Flag("game"); game.Changed {
				if _, err := env.Lookup(game.Value.String()); err != nil {
					return usageError{err}
				}
			}
			if command.Flags().Changed("request") {
				return a.printRequest(command.Context(), args[0], &o)
			}
			return a.withInput(command.Context(), args[0], func(in io.Reader) error { return a.replay(command.Context(), in, &o) })
		},
	}
	command.Flags().BoolVar(&o.check, "check", false, "only referee the games, and stop at the first fault")
	command.Flags().StringVar(&o.request, "request", "", "print the bot protocol's request for this `GAME:MOVE`, such as 3:17")
	o.table = settings.BindTable(command.Flags())
	return command
}

// replayCount is how much of a file has been found sound.
type replayCount struct {
	Games int `json:"games"`
	Moves int `json:"moves"`
}

func (a *app) replay(ctx context.Context, in io.Reader, o *replayOptions) error {
	var count replayCount
	each := func(replay func(record.Line) error) error { return count.each(ctx, in, o.table, replay) }
	switch {
	case o.check:
		if err := each(func(line record.Line) error { return line.Replay(nil) }); err != nil {
			return err
		}
		return a.print(count, func(p *page) {
			p.line("ok: %s, %s", words.Plural(count.Games, "game"), words.Plural(count.Moves, "move"))
		})
	case a.json:
		// The games are written as they come, so that memory stays flat, and a fault still leaves one whole value.
		before := `{"replays":[`
		err := each(func(line record.Line) error {
			game, err := retell(line)
			if err == nil {
				_, err = fmt.Fprintf(a.out, "%s\n%s", before, game)
				before = ","
			}
			return err
		})
		if count.Games > 0 {
			_, unwritten := fmt.Fprintf(a.out, "\n],\"games\":%d,\"moves\":%d}\n", count.Games, count.Moves)
			err = cmp.Or(err, unwritten)
		}
		return err
	}
	return each(func(line record.Line) error {
		var p page
		fault := line.Replay(func(step record.Step) { narrate(&p, count.Games+1, line.Record, step) })
		return cmp.Or(p.flush(a.out), fault)
	})
}

// each hands over the records of a file, and counts those that replay accepts.
func (c *replayCount) each(ctx context.Context, in io.Reader, flags *settings.Table, replay func(record.Line) error) error {
	for line, err := range record.Read(in) {
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		game, err := env.Make(line.Game, line.Options)
		if err == nil {
			line.Table = game.Spec().Table
			err = flags.Admit(line.Table)
		}
		if err == nil {
			err = replay(line)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", line.Number, err)
		}
		c.Games, c.Moves = c.Games+1, c.Moves+len(line.Moves)
	}
	if c.Games == 0 {
		return errors.New("it holds no games")
	}
	return nil
}

var errFound = errors.New("the move was found")

// printRequest prints the position before one move of one game. Both count from 1, as replay shows them.
func (a *app) printRequest(ctx context.Context, path string, o *replayOptions) error {
	gameText, moveText, _ := strings.Cut(o.request, ":")
	var game, move int
	if cmp.Or(settings.Count(&game).Set(gameText), settings.Count(&move).Set(moveText)) != nil || game < 1 || move < 1 {
		return usagef("--request takes a game and a move, both from 1, such as 3:17, not %.40q", o.request)
	} else if o.check {
		return usagef("--check and --request ask for different things: drop one")
	}
	var count replayCount
	find := func(line record.Line) error {
		if count.Games+1 < game {
			return nil
		} else if move > len(line.Moves) {
			return fmt.Errorf("game %d has %s, and no move %d", game, words.Plural(len(line.Moves), "move"), move)
		}
		var request []byte
		var err error
		fault := line.Replay(func(step record.Step) {
			if player := step.Env.Player(); step.Number == move-1 && player != env.Nobody {
				request, err = protocol.Marshal(step.Game, step.Env.View(player))
			}
		})
		if request == nil { // a fault later in the game does not matter
			return cmp.Or(err, fault)
		}
		_, err = fmt.Fprintf(a.out, "%s\n", request)
		return cmp.Or(err, errFound)
	}
	return a.withInput(ctx, path, func(in io.Reader) error {
		if err := count.each(ctx, in, o.table, find); !errors.Is(err, errFound) {
			return cmp.Or(err, fmt.Errorf("it holds %s, and no game %d", words.Plural(count.Games, "game"), game))
		}
		return nil
	})
}

// retell is narrate for programs: a whole game in JSON.
func retell(line record.Line) ([]byte, error) {
	type move struct {
		Player  int       `json:"player"`
		Action  string    `json:"action"`
		Legal   []string  `json:"legal"`
		Text    string    `json:"text"`
		Rewards []float64 `json:"rewards,omitempty"`
		Places  []int     `json:"places,omitempty"`
	}
	var moves []move
	var legal []string
	err := line.Replay(func(step record.Step) {
		if step.Number > 0 {
			m := move{Player: step.Player, Action: step.Game.ActionName(step.Action), Legal: legal, Text: step.Game.Describe(step.Action)}
			if step.Result.RoundOver {
				m.Rewards, m.Places = slices.Clone(step.Result.Rewards), slices.Clone(step.Env.Places())
			}
			moves = append(moves, m)
		}
		legal = env.Names(step.Game, step.Env.Legal())
	})
	if err != nil {
		return nil, err
	}
	return json.Marshal(struct {
		Line int `json:"line"`
		env.Table
		Agents  []string  `json:"agents,omitempty"`
		Moves   []move    `json:"moves"`
		Returns []float64 `json:"returns"`
	}{line.Number, line.Table, line.Agents, moves, line.Returns})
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
	if !step.Result.RoundOver {
		return
	}
	p.line("")
	titles := step.Game.Spec().Titles
	for player, reward := range step.Result.Rewards {
		outcome := ""
		if place := step.Env.Places()[player]; titles != nil {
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
