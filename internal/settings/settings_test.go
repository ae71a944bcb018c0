package settings

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train"
)

func TestCounts(t *testing.T) {
	for _, text := range []string{"2000000", "2e6", "2M", "2m", "2000k", "2_000_000", "0.2e7", " 0.002G "} {
		if n, err := ParseCount(text); n != 2_000_000 || err != nil {
			t.Errorf("%q gave %d, %v", text, n, err)
		}
	}
	for _, text := range []string{"", "-1", "1.5", "1e99", "2,000", "M", "0x10", "nan"} {
		if n, err := ParseCount(text); err == nil {
			t.Errorf("%q gave %d", text, n)
		}
	}
}

func FuzzCount(f *testing.F) {
	f.Add("1.5M")
	f.Fuzz(func(t *testing.T, text string) {
		if n, err := ParseCount(text); err == nil {
			if again, err := ParseCount(FormatCount(n)); again != n || err != nil {
				t.Errorf("%d came back as %d, %v", n, again, err)
			}
		}
	})
}

func TestEverySettingHasAFlag(t *testing.T) {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	BindTraining(flags)
	for field := range reflect.TypeFor[train.Config]().Fields() {
		name := strings.ReplaceAll(field.Tag.Get("json"), "_", "-")
		if flags.Lookup(name) == nil && !strings.Contains("format seed workers", name) {
			t.Errorf("%s has no flag", name)
		}
	}
}

func TestFlagsOverrideAModelsTable(t *testing.T) {
	base := env.Table{Game: "ruler", Options: env.Options{"players": 5, "decks": 3, "ranks": 9, "rounds": 2}}
	for args, want := range map[string]string{
		"--game RULER --rounds 1": "ruler (players 5, decks 3, ranks 9, rounds 1)",
		"--players 8":             "ruler (players 8, decks 2, ranks 9, rounds 2)",
		"--game ladder --variant speed,multi --variant down": "ladder (players 4, hand 7, variants multi+speed+down)",
	} {
		flags := pflag.NewFlagSet("", pflag.ContinueOnError)
		table := BindTable(flags)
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
		for want, set := range map[string]func(*pflag.FlagSet) error{
			test.asFlag: func(flags *pflag.FlagSet) error { return flags.Parse([]string{"--" + test.name, test.value}) },
			test.asKey:  func(flags *pflag.FlagSet) error { return errors.Unwrap(flags.Set(test.name, test.value)) },
		} {
			flags := pflag.NewFlagSet("", pflag.ContinueOnError)
			training, err := BindTraining(flags), set(flags)
			if err == nil {
				_, err = training.Fresh(env.Table{})
			}
			if err == nil || !strings.HasSuffix(err.Error(), want) || want == test.asKey && strings.Contains(err.Error(), "--") {
				t.Errorf("got %v, want %s", err, want)
			}
		}
	}
	_, err := GivenTable(env.Table{Options: env.Options{"variants": []string{"speed"}}}).Game(env.Table{})
	if err == nil || !strings.HasPrefix(err.Error(), "variants is an option of ladder") {
		t.Errorf("got %v", err)
	}
}

func TestWidthsReadHoweverTheyAreTyped(t *testing.T) {
	for _, text := range []string{"64,32", "64 32", "[64, 32]"} {
		var got []int
		if err := widths(&got).Set(text); err != nil || !slices.Equal(got, []int{64, 32}) {
			t.Errorf("%q gave %v, %v", text, got, err)
		}
	}
}
