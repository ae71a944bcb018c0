package settings

import (
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/rlcard/rlcard/env"
	_ "github.com/rlcard/rlcard/env/games"
	"github.com/rlcard/rlcard/internal/fields"
)

func TestFlagsOverrideAModelsTable(t *testing.T) {
	base := env.Table{Game: "ruler", Options: env.Options{"players": 5, "decks": 3, "ranks": 9, "rounds": 2}}
	for args, want := range map[string]string{
		"--game RULER --rounds 1":                            "ruler (players 5, decks 3, ranks 9, rounds 1)",
		"--option players=3 --option ROUNDS=1":               "ruler (players 3, decks 1, ranks 9, rounds 1)",
		"--players 8":                                        "ruler (players 8, decks 2, ranks 9, rounds 2)",
		"--game ladder --variant speed,multi --variant down": "ladder (players 4, hand 7, variants multi+speed+down)",
	} {
		flags := pflag.NewFlagSet("", pflag.ContinueOnError)
		table := BindTable(flags)
		BindOptions(flags)
		if err := flags.Parse(strings.Fields(args)); err != nil {
			t.Fatal(err)
		}
		if game, err := table.Game(base); err != nil || game.Spec().Table.String() != want {
			t.Errorf("%s gave %v, %v", args, game, err)
		}
	}
}

func TestErrorsNameFlagsOnlyOnACommandLine(t *testing.T) {
	const agent = "heuristic:a=1,b=2"
	for _, test := range []struct{ name, value, asFlag, asKey string }{
		{"hand", "3", "--hand is an option of ladder, not of ruler: drop it, or add --game ladder", `hand is an option of ladder, not of ruler: drop it, or set game to "ladder"`},
		{"opponents", agent, "give it as --opponent " + agent, `give it as opponents = ["` + agent + `"]`},
	} {
		var values struct {
			Opponents []string `help:"who plays"`
		}
		asFlags, asKeys := NewFields(&values), NewFields(&values)
		asFlags.Bind(pflag.NewFlagSet("", pflag.ContinueOnError), func(field fields.Field) string { return field.Help })
		for want, given := range map[string]*Fields{test.asFlag: asFlags, test.asKey: asKeys} {
			err := given.Set(test.name, test.value)
			if err == nil {
				_, err = given.Table.Game(env.Table{})
			}
			if err == nil || !strings.HasSuffix(err.Error(), want) || want == test.asKey && strings.Contains(err.Error(), "--") {
				t.Errorf("got %v, want %s", err, want)
			}
		}
	}
	_, err := GivenTable(env.Table{Options: env.Options{"hand": 3}}).Game(env.Table{})
	if err == nil || !strings.HasPrefix(err.Error(), "hand is an option of ladder") {
		t.Errorf("got %v", err)
	}
}
