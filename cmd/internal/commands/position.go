package commands

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"github.com/rlcard/rlcard/cmd/internal/games"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/ladder"
	"github.com/rlcard/rlcard/env/ruler"
	"github.com/rlcard/rlcard/internal/settings"
)

// typedPosition is the flags in which a person describes their turn.
type typedPosition struct {
	flags                        *pflag.FlagSet
	hand, top, played, gave, got games.Cards
	cardsLeft, passed, taken     []int
	title, phase                 string
}

// positionFlags lists the flags of each game whose positions can be typed.
var positionFlags = map[string][]string{
	"ruler":  {"cards", "top", "cards-left", "played", "passed", "title", "gave", "got"},
	"ladder": {"cards", "top", "cards-left", "phase", "taken"},
}

func bindPosition(flags *pflag.FlagSet) *typedPosition {
	t := &typedPosition{flags: pflag.NewFlagSet("", pflag.ContinueOnError)}
	t.flags.SortFlags = false
	t.flags.Var(&t.hand, "cards", "your hand")
	t.flags.Var(&t.top, "top", `the play to beat, as 7x2 or "7 7", or the top card of each ladder (default none)`)
	t.flags.Var(settings.Numbers(&t.cardsLeft), "cards-left", "how many cards each other player holds, from your left")
	t.flags.Var(&t.played, "played", "ruler: the cards played in this round, or those that you remember")
	t.flags.Var(settings.Numbers(&t.passed), "passed", "ruler: who is out of this trick; 1 is the player on your left")
	t.flags.StringVar(&t.title, "title", "", "ruler: your title from the last round, such as vice-ruler")
	t.flags.Var(&t.gave, "gave", "ruler: the cards that you handed over in this round's trade")
	t.flags.Var(&t.got, "got", "ruler: the cards that you received in it")
	t.flags.StringVar(&t.phase, "phase", "", "ladder: turn, drawn (you drew a card that fits), run or race (default turn)")
	t.flags.Var(settings.Numbers(&t.taken), "taken", "ladder: the finished ladders, in all or by player from you")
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

// view completes the position, and says in sentences what it assumed.
func (t *typedPosition) view(game env.Game, seed uint64) (view env.View, assumed []string, err error) {
	spec := game.Spec()
	switch allowed := positionFlags[spec.Table.Game]; {
	case allowed == nil:
		return nil, nil, usagef("a position of %s cannot be typed: give a request of the bot protocol with --request FILE", spec.Table.Game)
	case t.stray(allowed...) != "":
		return nil, nil, usagef("--%s is no part of a position of %s: drop it, or choose another --game",
			t.stray(allowed...), spec.Table.Game)
	case !t.flags.Changed("cards"):
		return nil, nil, usagef(`give your hand, as in: rlcard advise --game %s --cards "3 3 8 K" --top 7`, spec.Table.Game)
	}
	if len(t.cardsLeft) == spec.Players && t.cardsLeft[0] == t.hand.Counts.Len() { // they began with their own
		t.cardsLeft = t.cardsLeft[1:]
	}
	complete := t.rulerView
	if spec.Table.Game == "ladder" {
		complete = t.ladderView
	}
	rng, decks := env.NewRand(env.Stream(seed, "position")), max(spec.Table.Options.Int("decks"), 1)
	if err = cmp.Or(games.CheckSuits(decks, &t.hand, &t.played), games.CheckSuits(decks, &t.hand, &t.top)); err == nil {
		view, assumed, err = complete(game, &rng)
	}
	if err != nil {
		return nil, nil, usagef("impossible position: %w", err)
	}
	return view, append([]string{fmt.Sprintf("The table is %v.", spec.Table)}, assumed...), nil
}

func (t *typedPosition) rulerView(game env.Game, rng *env.Rand) (env.View, []string, error) {
	top, err := t.top.Play()
	if err != nil {
		return nil, nil, err
	}
	return ruler.Position{
		Hand: t.hand.Counts, Top: top, Played: t.played.Counts, Gave: t.gave.Counts, Got: t.got.Counts,
		CardsLeft: t.cardsLeft, Passed: t.passed, Title: t.title,
	}.View(game, rng)
}

func (t *typedPosition) ladderView(game env.Game, rng *env.Rand) (env.View, []string, error) {
	return ladder.Position{
		Hand: t.hand.Counts, Tops: t.top.Counts, CardsLeft: t.cardsLeft, Taken: t.taken, Phase: ladder.Phase(t.phase),
	}.View(game, rng)
}
