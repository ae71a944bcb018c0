package agents

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/models"
)

// ModelFile is the name of the model in a run's folder.
const ModelFile = "model.safetensors"

// LoadModel reads a model file, or the model of a run's folder.
func LoadModel(path string) (*models.Network, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, ModelFile)
	}
	network, err := models.Load(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no model at %s: give a model file, or the folder of a run", path)
	}
	return network, err
}

// ModelPath returns the model file or run's folder that a name plays, alone or in a
// search. It reports false for a built-in agent that reads none.
func ModelPath(name string) (string, bool) {
	if e, arguments, ok := builtIn(name); ok {
		if settings, err := parseSearch(arguments); e.name == "search" && err == nil {
			return ModelPath(settings.model)
		}
		return "", false
	}
	path, _ := cutSample(name)
	return path, !strings.EqualFold(path, pretrainedName)
}

// TableOf returns the table that a named model was trained for. It reports
// false for any other name, and for a model that cannot be read.
func TableOf(name string) (env.Table, bool) {
	path, ok := ModelPath(name)
	if !ok {
		return env.Table{}, false
	}
	network, err := LoadModel(path)
	if err != nil {
		return env.Table{}, false
	}
	return tableOf(network), true
}

func cutSample(name string) (path string, sample bool) {
	const suffix = "?sample"
	if at := len(name) - len(suffix); at >= 0 && strings.EqualFold(name[at:], suffix) {
		return name[:at], true
	}
	return name, false
}

// Model returns the network that a name stands for at a table: "pretrained", a
// model file or a run's folder. It refuses one that does not fit.
func Model(name string, game env.Game) (*models.Network, error) {
	if strings.EqualFold(name, pretrainedName) {
		return builtInModel(game)
	}
	network, err := LoadModel(name)
	if err != nil {
		return nil, err
	}
	if err := Fit(network, game); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return network, nil
}

func fromModel(path string, sample bool, game env.Game, options Options) (Policy, error) {
	network, err := Model(path, game)
	if err != nil {
		return nil, err
	}
	if trained, here := tableOf(network), game.Spec().Table; !sameRules(trained, here) {
		options.Notice(fmt.Sprintf("%s was trained for %s, and is playing %s", path, trained, here))
	}
	return Neural(network, game, sample)
}

// sameRules reports whether two tables differ in nothing but cosmetic choices.
func sameRules(a, b env.Table) bool {
	return withoutCosmetics(a).String() == withoutCosmetics(b).String()
}

func withoutCosmetics(table env.Table) env.Table {
	rules, _ := env.Lookup(table.Game) // a game that is not registered has no options
	table.Options = maps.Clone(table.Options)
	for _, option := range rules.Options {
		if list := slices.Clone(table.Options.List(option.Name)); list != nil {
			table.Options[option.Name] = slices.DeleteFunc(list, func(name string) bool { return slices.Contains(option.Cosmetic, name) })
		}
	}
	return table
}
