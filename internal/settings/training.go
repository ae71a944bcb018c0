package settings

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/fields"
	"github.com/rlcard/rlcard/internal/registry"
	"github.com/rlcard/rlcard/train"
)

// Training holds the settings that were given for a run: its table, and the fields of
// train.Config that have help. Every command has the seed and the workers already.
type Training struct {
	Table  *Table
	config train.Config // the defaults, under the settings that were given
	given  []string
}

// NewTraining returns a Training with no setting given yet.
func NewTraining(defaults train.Config) *Training {
	return &Training{Table: new(Table), config: defaults}
}

func settingsOf(config *train.Config) []fields.Field {
	return slices.DeleteFunc(fields.Of(config), func(field fields.Field) bool { return field.Help == "" })
}

// Keys lists the names that Set takes, with the kind of each one's value, as fields.Value.Type
// words it. The singular of a list adds one name, which may hold commas.
func Keys() map[string]string {
	keys := map[string]string{"game": "string"}
	for _, rules := range env.Games() {
		for _, option := range rules.Options {
			keys[option.Name], keys[option.Flag()] = optionType(option), optionType(option)
		}
	}
	for _, field := range settingsOf(new(train.Config)) {
		if keys[field.Name] = field.Type(); field.Type() == "names" {
			keys[singular(field.Name)] = "name"
		}
	}
	return keys
}

func optionType(option env.Option) string {
	if option.Choices != nil {
		return "names"
	}
	return "count"
}

func singular(name string) string { return strings.TrimSuffix(name, "s") }

// Set takes the text of one of Keys.
func (t *Training) Set(key, text string) error {
	for _, field := range settingsOf(&t.config) {
		list, isList := field.Pointer.(*[]string)
		if key != field.Name && (!isList || key != singular(field.Name)) {
			continue
		}
		t.given = append(t.given, field.Name)
		if isList {
			return addNames(list, key, field.Name, text, t.Table.asFlags)
		}
		return field.Set(text)
	}
	if key == "game" {
		t.Table.game = text
		return nil
	}
	if option, _, ok := findOption(key); ok {
		return t.Table.setOption(option, text)
	}
	return fmt.Errorf("there is no setting %.40q", key)
}

// Given reports whether a field of train.Config was, by the name of its flag.
func (t *Training) Given(name string) bool { return slices.Contains(t.given, name) }

// Agents lists the models and agents that were named.
func (t *Training) Agents() []string {
	return slices.Concat([]string{t.config.Init}, t.config.Opponents, []string{t.config.EvalAgainst})
}

// Apply returns base with the settings that were given laid over it.
func (t *Training) Apply(base train.Config) (train.Config, error) {
	given := settingsOf(&t.config)
	for i, field := range settingsOf(&base) {
		if t.Given(field.Name) {
			copyField(field, given[i])
		}
	}
	game, err := t.Table.Game(base.Table)
	if err != nil {
		return base, err
	}
	base.Table = game.Spec().Table
	return base, base.Check()
}

// Fresh is Apply on the defaults, for a new run that has no config to start from.
// What the settings leave open of the table comes from base.
func (t *Training) Fresh(base env.Table) (train.Config, error) {
	game, err := t.Table.Game(base)
	if err != nil {
		return train.Config{}, err
	}
	config := t.config
	config.Table, config.EvalGames = game.Spec().Table, DefaultGames(game.Spec())
	if t.Given("time") {
		config.Steps = 0
	}
	return t.Apply(config)
}

// FineTune gives a config that starts from a model the defaults that suit one, in place of those that it still has.
func (t *Training) FineTune(config *train.Config) {
	plain, gentle := settingsOf(new(train.Defaults())), settingsOf(new(train.FineTuning(config.Init)))
	for i, field := range settingsOf(config) {
		if config.Init != "" && !t.Given(field.Name) && field.String() == plain[i].String() {
			copyField(field, gentle[i])
		}
	}
}

func copyField(dst, src fields.Field) {
	reflect.ValueOf(dst.Pointer).Elem().Set(reflect.ValueOf(src.Pointer).Elem())
}

// Idle says of each flag that was given, and changes nothing in a run, what it lacks.
func (t *Training) Idle(config train.Config) (notes []string) {
	algo, _ := registry.Split(config.Algo)
	for _, field := range settingsOf(&config) {
		if serves := field.Tag.Get("algo"); t.Given(field.Name) && serves != "" && !slices.Contains(fields.Split(serves), algo) {
			notes = append(notes, fmt.Sprintf("--%s has no effect without --algo %s", field.Name, strings.ReplaceAll(serves, ",", " or ")))
		}
	}
	if t.Given("opponent-share") && len(config.Opponents) == 0 {
		notes = append(notes, "--opponent-share has no effect without --opponents")
	}
	for _, name := range []string{"eval-against", "eval-every"} {
		if t.Given(name) && config.EvalGames == 0 {
			notes = append(notes, fmt.Sprintf("--%s has no effect with --eval-games 0", name))
		}
	}
	return notes
}
