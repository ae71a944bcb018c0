package env

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// Table names a game and its options.
type Table struct {
	Game    string  `json:"game"`
	Options Options `json:"options"`
}

// Options maps each option's name to an int or a []string.
type Options map[string]any

// Int returns a numeric option, or 0 if it is not set.
func (o Options) Int(name string) int {
	n, _ := o[name].(int)
	return n
}

// List returns a list option, or nil if it is not set.
func (o Options) List(name string) []string {
	list, _ := o[name].([]string)
	return list
}

// UnmarshalJSON reads whole numbers as ints, and lists as []string.
func (o *Options) UnmarshalJSON(data []byte) error {
	var raw map[string]json.RawMessage
	if err := json.Unmarshal(data, &raw); err != nil {
		return fmt.Errorf("options must be an object, such as {\"players\":4}")
	}
	*o = Options{}
	for _, name := range slices.Sorted(maps.Keys(raw)) {
		var list []string
		var n float64
		switch value := raw[name]; {
		case string(value) == "null":
		case json.Unmarshal(value, &list) == nil:
			(*o)[strings.ToLower(name)] = list
		case json.Unmarshal(value, &n) == nil && n == math.Trunc(n) && math.Abs(n) <= math.MaxInt32:
			(*o)[strings.ToLower(name)] = int(n)
		default:
			return fmt.Errorf("option %q must be a whole number or a list of names, not %.40s", name, value)
		}
	}
	return nil
}

// String describes the table: "ruler (players 4, decks 1, ranks 13, rounds 3)".
func (t Table) String() string {
	rules, _ := Lookup(t.Game) // an unknown game is shown by its name alone
	var parts []string
	for _, option := range rules.Options {
		if n, ok := t.Options[option.Name].(int); ok {
			parts = append(parts, fmt.Sprint(option.Name, " ", n))
		} else if list := t.Options.List(option.Name); len(list) > 0 {
			parts = append(parts, option.Name+" "+strings.Join(list, "+"))
		}
	}
	if len(parts) == 0 {
		return t.Game
	}
	return fmt.Sprintf("%s (%s)", t.Game, strings.Join(parts, ", "))
}
