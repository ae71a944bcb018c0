package settings

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/rlcard/rlcard/env"
)

// Table holds the flags that choose a game and its options. They come from the
// registered games, so a new game needs no change here.
type Table struct {
	game  string
	given env.Options
	flags *pflag.FlagSet // nil if it has none
}

// BindTable adds --game, and a flag for each option of any game.
func BindTable(flags *pflag.FlagSet) *Table {
	t := &Table{given: env.Options{}, flags: flags}
	var names []string
	for _, rules := range env.Games() {
		names = append(names, rules.Name)
	}
	flags.StringVar(&t.game, "game", "", fmt.Sprintf("%s (default %s, or a named model's)", strings.Join(names, " or "), names[0]))
	for _, rules := range env.Games() {
		for _, option := range rules.Options {
			if flag := flags.Lookup(option.Flag()); flag != nil {
				flag.Usage = option.Help // it is not one game's after all
			} else {
				flags.Var(t.option(option), option.Flag(), rules.Name+": "+option.Help)
			}
		}
	}
	return t
}

func (t *Table) option(option env.Option) pflag.Value {
	none := func() string { return "" }
	if option.Choices != nil {
		return value{"names", none, func(text string) error {
			t.given[option.Name] = append(t.given.List(option.Name), Split(text)...)
			return nil
		}}
	}
	return value{"count", none, func(text string) error {
		var n int
		err := Count(&n).Set(text)
		t.given[option.Name] = n
		return err
	}}
}

// Given reports whether any of the table's flags was.
func (t *Table) Given() bool { return t.game != "" || len(t.given) > 0 }

// Game sets up the table that the flags describe. What they leave open comes from
// base, if that is a table of the same game, and otherwise from the game's defaults.
func (t *Table) Game(base env.Table) (env.Game, error) {
	rules, err := env.Lookup(cmp.Or(t.game, base.Game, env.Games()[0].Name))
	if err != nil {
		return nil, err
	}
	if err := t.refuseOthers(rules); err != nil {
		return nil, err
	}
	options := env.Options{}
	if same, _ := env.Lookup(base.Game); same.Name == rules.Name {
		maps.Copy(options, base.Options)
	}
	if players, given := t.given["players"]; given && players != options["players"] {
		for _, option := range rules.Options {
			if option.Default == 0 && option.Choices == nil { // its default follows the players
				delete(options, option.Name)
			}
		}
	}
	maps.Copy(options, t.given)
	return rules.Make(options)
}

// Admit refuses a table that contradicts a flag. The table has every option written out.
func (t *Table) Admit(table env.Table) error {
	if !t.Given() {
		return nil
	}
	flagged, err := t.Game(table)
	if err != nil {
		return fmt.Errorf("the table is %v, which the flags do not fit: %w", table, err)
	}
	if want := flagged.Spec().Table; want.String() != table.String() {
		return fmt.Errorf("the table is %v, and the flags are for %v", table, want)
	}
	return nil
}

func (t *Table) refuseOthers(rules env.Rules) error {
	for _, other := range env.Games() {
		for _, option := range other.Options {
			_, given := t.given[option.Name]
			if given && !slices.ContainsFunc(rules.Options, func(o env.Option) bool { return o.Name == option.Name }) {
				return t.misplaced(option, other.Name, rules.Name)
			}
		}
	}
	return nil
}

func (t *Table) misplaced(option env.Option, owner, game string) error {
	if onCommandLine(t.flags) {
		return fmt.Errorf("--%s is an option of %s, not of %s: drop it, or add --game %[2]s", option.Flag(), owner, game)
	}
	return fmt.Errorf("%s is an option of %s, not of %s: drop it, or set game to %[2]q", option.Name, owner, game)
}
