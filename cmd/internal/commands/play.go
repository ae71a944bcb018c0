package commands

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/rlcard/rlcard/cmd/internal/match"
	"github.com/rlcard/rlcard/cmd/internal/terminal"
	"github.com/rlcard/rlcard/internal/settings"
)

const movePause = 500 * time.Millisecond

type playOptions struct {
	table   *settings.Table
	against []string
	adviser string
	player  int
	deal    int
	deals   string
	record  string
}

func (a *app) playCommand() *cobra.Command {
	var o playOptions
	command := &cobra.Command{
		Use:   "play",
		Short: "Play in the terminal",
		Long: `Play against bots in the terminal, with hints, undo and a review at the end.
Piped, it reads one move a line. Another --deal or --seed gives other cards.`,
		Example: `  rlcard play
  rlcard play --game ladder --variant jacob --players 3
  rlcard play --against runs/mine --record games.jsonl
  rlcard play --deals games.jsonl --player 2`,
		Args: noArgs,
		RunE: func(command *cobra.Command, _ []string) error { return a.play(command.Context(), &o) },
	}
	flags := command.Flags()
	flags.StringArrayVar(&o.against, "against", nil,
		"the agent of all the opponents; or repeat it, clockwise from your left (default pretrained, or else expert)")
	flags.StringVar(&o.adviser, "adviser", "", "the agent that gives hints and reviews (default pretrained, or else an opponent's model, or expert)")
	flags.Var(settings.Count(&o.player), "player", "your player number; 0 is dealt the first card")
	flags.Var(settings.Count(&o.deal), "deal", "the number of the first deal, as the browser's table shows it")
	flags.StringVar(&o.deals, "deals", "", "play the deals of the records in this `file`, at their table; its first is deal 0")
	flags.StringVar(&o.record, "record", "", "add each finished game to this file")
	o.table = settings.BindTable(flags)
	return command
}

func (a *app) play(ctx context.Context, o *playOptions) error {
	if a.json || o.record == "-" {
		return usagef("play writes text for people: for JSON, add --record FILE")
	}
	setup, err := a.seatPerson(ctx, o)
	if err != nil {
		return err
	}
	defer lineup(setup.Agents).close()

	options := a.terminalOn(a.out)
	if o.record != "" {
		// Opened first, so that nobody plays a game that cannot be saved.
		file, err := openGameFile(o.record)
		if err != nil {
			return fmt.Errorf("--record: %w", err)
		}
		defer func() { _ = file.Close() }() // each game has been written and checked by then
		options.Finished = file.add
	}
	return stoppedByKey(terminal.Play(ctx, setup, options))
}

// terminalOn returns the options for a dialogue that is written to out.
func (a *app) terminalOn(out io.Writer) terminal.Options {
	options := terminal.Options{In: a.in, Out: out, Clean: printable, Finished: func(*match.Match) error { return nil }}
	if isTerminal(out) && terminal.EnableEscapes(out.(*os.File)) {
		options.Keys, options.Colour, options.Pause = isTerminal(a.in), os.Getenv("NO_COLOR") == "", movePause
		options.Width, _, _ = term.GetSize(int(out.(*os.File).Fd())) // a width of 0 draws plain lines
	}
	return options
}

// stoppedByKey makes a Ctrl-C that the terminal read as a key end the command as the signal would.
func stoppedByKey(err error) error {
	if errors.Is(err, terminal.ErrInterrupted) {
		return stopped("The game was stopped.")
	}
	return err
}

// seatPerson sets up the table and its agents, which are the caller's to close.
func (a *app) seatPerson(ctx context.Context, o *playOptions) (match.Setup, error) {
	if o.deals == "-" {
		return match.Setup{}, usagef("play reads your moves from standard input, so --deals needs a file")
	}
	game, deals, err := a.gameWithDeals(ctx, o.deals, "", o.table, append(slices.Clone(o.against), o.adviser)...)
	if err != nil {
		return match.Setup{}, err
	}
	if deals != nil && o.deal >= len(deals) {
		return match.Setup{}, usagef("%s has deals 0 to %d, so there is no --deal %d", o.deals, len(deals)-1, o.deal)
	}
	names, err := match.Seating(game, o.player, o.adviser, o.against)
	if err != nil {
		return match.Setup{}, usageError{err}
	}
	all, err := a.newLineup(game, names...)
	return match.Setup{Game: game, Person: o.player, Agents: all, Names: names, Seed: a.seed, Deal: o.deal, Deals: deals}, err
}
