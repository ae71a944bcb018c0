package agents

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/registry"
	"github.com/rlcard/rlcard/internal/store"
	"github.com/rlcard/rlcard/models/nn"
)

// ModelFile is the name of the model in a run's folder.
const ModelFile = "model.safetensors"

// LoadModel reads a model file, or the model of a run's folder.
func LoadModel(path string) (*nn.Network, error) {
	path = modelFileAt(path)
	network, err := nn.Load(path)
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

// StillTraining reports whether a run is going on that will replace the model at a path.
func StillTraining(path string) bool {
	dir, name := filepath.Split(modelFileAt(path))
	return name == ModelFile && store.Locked(dir)
}

// TableOf returns the table that a named model was trained for. It reports
// false for any other name, and for a model that cannot be read.
func TableOf(name string) (env.Table, bool) {
	path, ok := ParseName(name).Path()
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
func Model(name string, game env.Game) (*nn.Network, error) {
	if parsed := ParseName(name); parsed.Kind == pretrainedName {
		network, _, err := builtInModel(parsed.Model, game)
		return network, err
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

// Fit reports why a network cannot play at a table. It can when the game agrees, and
// the encoder that it names has the same version and sizes there.
func Fit(network *nn.Network, game env.Game) error {
	_, err := encoderOf(network, game)
	return err
}

func encoderOf(network *nn.Network, game env.Game) (env.Encoder, error) {
	table, shape, label := game.Spec().Table, network.Shape(), network.Label
	if label.Game == table.Game {
		encoder, err := env.MakeEncoder(label.Encoder, game)
		if name, _ := registry.Split(label.Encoder); err != nil && name != "" && !slices.Contains(env.Encoders(), name) {
			return nil, fmt.Errorf("the model's encoder %.40q is not registered: use the program that trained it", label.Encoder)
		} else if err != nil {
			return nil, fmt.Errorf("the model does not fit %v: %w", table, err)
		}
		e := encoder.Encoding()
		if label.Encoding > e.Version {
			return nil, fmt.Errorf("the model reads encoding %d of %s, and this rlcard has %d: upgrade rlcard", label.Encoding, label.Game, e.Version)
		}
		if label.Encoding == e.Version && shape.Inputs == e.Observation && shape.Actions == e.Actions && shape.Features == e.Features {
			return encoder, nil
		}
	}
	return nil, fmt.Errorf("the model was trained for %v and does not fit %v: use its table, or train one for this", tableOf(network), table)
}

func tableOf(network *nn.Network) env.Table {
	table := env.Table{Game: network.Label.Game}
	_ = json.Unmarshal(network.Label.Options, &table.Options) // unreadable options leave the game's defaults
	if game, err := env.Make(table.Game, table.Options); err == nil {
		return game.Spec().Table // with the options that the file leaves out
	}
	return table
}

func newNeural(name Name, game env.Game, options Options) (Agent, error) {
	network, err := Model(name.Model, game)
	if err != nil {
		return nil, err
	}
	if trained, here := tableOf(network), game.Spec().Table; rulesOf(trained) != rulesOf(here) {
		options.Notice(fmt.Sprintf("%s was trained for %s, and is playing %s", name.Model, trained, here))
	}
	if StillTraining(name.Model) {
		options.Notice(name.Model + " is still training, so this is its model as it was last saved")
	}
	return Neural(network, game, name.Sample)
}

// rulesOf describes a table without its cosmetic choices, and without any options that are named.
func rulesOf(table env.Table, without ...string) string {
	rules, _ := env.Lookup(table.Game) // a game that is not registered has no options
	table.Options = maps.Clone(table.Options)
	for _, option := range rules.Options {
		if list := slices.Clone(table.Options.List(option.Name)); list != nil {
			table.Options[option.Name] = slices.DeleteFunc(list, func(name string) bool { return slices.Contains(option.Cosmetic, name) })
		}
	}
	maps.DeleteFunc(table.Options, func(name string, _ any) bool { return slices.Contains(without, name) })
	return table.String()
}
