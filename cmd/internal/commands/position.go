package commands

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"github.com/rlcard/rlcard/cmd/internal/games"
	_ "github.com/rlcard/rlcard/cmd/internal/games/ladder" // registers what people type and see
	_ "github.com/rlcard/rlcard/cmd/internal/games/ruler"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/settings"
	"github.com/rlcard/rlcard/internal/words"
)

// typedPosition is the flags in which a person describes their turn.
type typedPosition struct {
	games.Position
	flags *pflag.FlagSet
}

func bindPosition(flags *pflag.FlagSet) *typedPosition {
	t := &typedPosition{flags: pflag.NewFlagSet("", pflag.ContinueOnError)}
	t.flags.SortFlags = false
	t.flags.Var(&t.Hand, "cards", "your hand")
	t.flags.Var(&t.Top, "top", `the play to beat, as 7x2 or "7 7", or the top card of each ladder (default none)`)
	t.flags.Func("history", "ruler: the round's `moves` so far, passes included, as in \"5x1 pass 7x2\"", func(text string) error {
		t.History = &text
		return nil
	})
	t.flags.Var(settings.Numbers(&t.CardsLeft), "cards-left", "how many cards each other player holds, from your left")
	t.flags.Var(&t.Played, "played", "ruler: the cards played in this round, or those that you remember")
	t.flags.Var(settings.Numbers(&t.Passed), "passed", "ruler: who is out of this trick; 1 is the player on your left")
	t.flags.Var(settings.Count(&t.Round), "round", "ruler: the round's number (default 1, or 2 with a title)")
	t.flags.StringVar(&t.Title, "title", "", "ruler: your title from the last round, such as vice-ruler")
	t.flags.Var(&t.Gave, "gave", "ruler: the cards that you handed over in this round's trade")
	t.flags.Var(&t.Got, "got", "ruler: the cards that you received in it")
	t.flags.BoolVar(&t.Reversed, "reversed", false, "ruler: a revolution has reversed the order of the ranks")
	t.flags.StringVar(&t.Phase, "phase", "", "ladder: turn, drawn (you drew a card that fits), run or race (default turn)")
	t.flags.Var(settings.Numbers(&t.Taken), "taken", "ladder: the finished ladders, in all or by player from you")
	flags.AddFlagSet(t.flags)
	return t
}

// stray returns the name of a flag that was given and is not one of those allowed, or "".
func (t *typedPosition) stray(allowed ...string) (name string) {
	t.flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed && !slices.Contains(allowed, flag.Name) {
			name = cmp.Or(name, flag.Name)
		}
	})
	return name
}

// views completes the position in n ways, each drawn at random, and says in sentences what it assumed.
func (t *typedPosition) views(ctx context.Context, game env.Game, seed uint64, n int) (views []env.View, assumed []string, err error) {
	spec := game.Spec()
	switch allowed := games.Lookup(spec.Table.Game).PositionFlags; {
	case allowed == nil:
		return nil, nil, usagef("a position of %s cannot be typed: give a request of the bot protocol with --request FILE", spec.Table.Game)
	case t.stray(allowed...) != "":
		return nil, nil, usagef("--%s is no part of a position of %s: drop it, or choose another --game",
			t.stray(allowed...), spec.Table.Game)
	case !t.flags.Changed("cards"):
		return nil, nil, usagef(`give your hand, as in: %s advise --game %s --cards "3 3 8 K" --top 7`, words.Program, spec.Table.Game)
	}
	if views, assumed, err = t.Sketch(game).Views(ctx, n, seed); err != nil {
		return nil, nil, usagef("impossible position: %w", err)
	}
	return views, slices.Insert(assumed, 0, fmt.Sprintf("The table is %v.", spec.Table)), nil
}
