package env

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/internal/registry"
)

// Rules describes a game apart from any table.
type Rules struct {
	Name    string   `json:"name"`  // in lower case: "ruler"
	Title   string   `json:"title"` // "Peasant to Ruler"
	Text    string   `json:"rules"` // the rules, for people
	Options []Option `json:"options"`
	// New sets up a table. The options have their defaults filled in, and the
	// numbers among them are in range.
	New func(Options) (Game, error) `json:"-"`
}

// Option describes one of a game's options: a number, or a list if it has Choices.
type Option struct {
	Name    string   `json:"name"`
	Help    string   `json:"help"`
	Min     int      `json:"min,omitempty"`
	Max     int      `json:"max,omitempty"`
	Default int      `json:"default,omitempty"` // 0 leaves it to Rules.New
	Choices []string `json:"choices,omitempty"` // checked by Rules.New, which may take other spellings
	// Cosmetic lists the Choices that change only what people see, and no rule.
	Cosmetic []string `json:"-"`
}

// Flag returns the option's name on the command line. That of a list is repeated, and so is singular.
func (o Option) Flag() string {
	if o.Choices != nil {
		return strings.TrimSuffix(o.Name, "s")
	}
	return o.Name
}

var games = registry.Registry[Rules]{Kind: "game"}

// Register adds a game to those that [Make] knows. It panics if the name is taken.
func Register(rules Rules) { games.Add(rules.Name, rules) }

// Games lists the registered games, in the order of their registration.
func Games() []Rules { return games.Parts() }

// Lookup finds a registered game by its name, in any letter case.
func Lookup(name string) (Rules, error) {
	if len(games.Names()) == 0 {
		return Rules{}, fmt.Errorf("unknown game %q: none is registered; import package env/games", name)
	}
	return games.Lookup(name)
}

// Make sets up a registered game. Options that are left out take their defaults.
func Make(name string, options Options) (Game, error) {
	rules, err := Lookup(name)
	if err != nil {
		return nil, err
	}
	return rules.Make(options)
}

// Make sets up a table of this game, whether or not it is registered.
func (r Rules) Make(options Options) (Game, error) {
	full := Options{}
	var names []string
	for _, option := range r.Options {
		names = append(names, option.Name)
		if value, given := options[option.Name]; given {
			if err := option.check(value); err != nil {
				return nil, fmt.Errorf("%s: %w", r.Name, err)
			}
			full[option.Name] = value
		} else if option.Default != 0 {
			full[option.Name] = option.Default
		}
	}
	for _, name := range slices.Sorted(maps.Keys(options)) {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("%s has no option %.40q: its options are %s", r.Name, name, strings.Join(names, ", "))
		}
	}
	return r.New(full)
}

func (o Option) check(value any) error {
	if o.Choices != nil {
		if _, ok := value.([]string); !ok {
			return fmt.Errorf("%s must be a list of names from %s", o.Name, strings.Join(o.Choices, ", "))
		}
	} else if n, ok := value.(int); !ok || n < o.Min || n > o.Max {
		return fmt.Errorf("%s must be from %d to %d, not %v", o.Name, o.Min, o.Max, value)
	}
	return nil
}
