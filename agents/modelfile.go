package agents

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/models"
)

// ModelFile is the name of the model in a run's folder.
const ModelFile = "model.safetensors"

// LoadModel reads a model file, or the model of a run's folder.
func LoadModel(path string) (*models.Network, error) {
	path = modelFileAt(path)
	network, err := models.Load(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no model at %s: give a model file, or the folder of a run", path)
	}
	return network, err
}

func modelFileAt(path string) string {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return filepath.Join(path, ModelFile)
	}
	return path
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

// Model returns the network that a name stands for at a table: "pretrained", a
// model file or a run's folder. It refuses one that does not fit.
func Model(name string, game env.Game) (*models.Network, error) {
	if ParseName(name).Kind == pretrainedName {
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

func newNeural(name Name, game env.Game, options Options) (Agent, error) {
	network, err := Model(name.Model, game)
	if err != nil {
		return nil, err
	}
	if trained, here := tableOf(network), game.Spec().Table; !sameRules(trained, here) {
		options.Notice(fmt.Sprintf("%s was trained for %s, and is playing %s", name.Model, trained, here))
	}
	return Neural(network, game, name.Sample)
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
