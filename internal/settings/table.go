// Package settings turns what people give, as flags or as the keys of a file, into tables and tagged structs.
package settings

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/fields"
)

// Table holds the settings that choose a game and its options. They come from the
// registered games, so a new game needs no change here. The zero value has none given.
type Table struct {
	game    string
	given   env.Options
	asFlags bool // or else an error must not speak of flags
}

// GivenTable returns a Table in which this game and these options were given.
func GivenTable(table env.Table) *Table { return &Table{game: table.Game, given: table.Options} }

// Named returns the game and the options that were given, without any defaults.
func (t *Table) Named() env.Table { return env.Table{Game: t.game, Options: t.given} }

// Given reports whether the game or any option was.
func (t *Table) Given() bool { return t.game != "" || len(t.given) > 0 }

// GameNames lists the registered games. The first is the default.
func GameNames() (names []string) {
	for _, rules := range env.Games() {
		names = append(names, rules.Name)
	}
	return names
}

// findOption finds an option of any game, by its name or its flag's, and says whose it is.
func findOption(name string) (option env.Option, game string, ok bool) {
	for _, rules := range env.Games() {
		for _, option := range rules.Options {
			if strings.EqualFold(name, option.Name) || strings.EqualFold(name, option.Flag()) {
				return option, rules.Name, true
			}
		}
	}
	return option, "", false
}

// Set sets an option of any game, by its name or its flag's.
func (t *Table) Set(name, text string) error {
	option, _, ok := findOption(strings.TrimSpace(name))
	if !ok {
		return fmt.Errorf("there is no option %.40q: want NAME=VALUE, with an option that 'rlcard games' lists, as in players=3", name)
	}
	return t.setOption(option, text)
}

// setOption sets a numeric option, or adds to a list.
func (t *Table) setOption(option env.Option, text string) (err error) {
	if t.given == nil {
		t.given = env.Options{}
	}
	if option.Choices != nil {
		t.given[option.Name] = append(t.given.List(option.Name), fields.Split(text)...)
		return nil
	}
	var n int
	err = Count(&n).Set(text)
	t.given[option.Name] = n
	return err
}

// Game sets up the table that was given. What that leaves open comes from base,
// if it is a table of the same game, and otherwise from the game's defaults.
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

// Admit refuses a table that contradicts what was given. The table has every option written out.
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

// refuseOthers refuses an option that belongs to another game.
func (t *Table) refuseOthers(rules env.Rules) error {
	for _, name := range slices.Sorted(maps.Keys(t.given)) {
		option, owner, known := findOption(name)
		switch {
		case !known || slices.ContainsFunc(rules.Options, func(o env.Option) bool { return o.Name == name }):
		case t.asFlags:
			return fmt.Errorf("--%s is an option of %s, not of %s: drop it, or add --game %[2]s", option.Flag(), owner, rules.Name)
		default:
			return fmt.Errorf("%s is an option of %s, not of %s: drop it, or set game to %[2]q", name, owner, rules.Name)
		}
	}
	return nil
}

// DefaultGames is how many games a command plays unless told: 10,000, or fewer long ones.
func DefaultGames(spec env.Spec) int {
	return min(10_000, max(30_000/spec.Rounds, 10*spec.Players))
}
