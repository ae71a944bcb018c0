// Package pretrained holds the models that are built into the binary.
// "make pretrained" trains them again from their commands.
//
// A released model never changes, since stored runs and tournaments may have played it.
// A better one for its table joins the index under the same name, with a higher version.
package pretrained

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/rlcard/rlcard/models/nn"
)

// ReadFile returns the file that [Model.File] names. A program that is built with the tag
// nomodels has only the index, and sets this to read the others from wherever it keeps them.
var ReadFile = func(name string) ([]byte, error) { return files.ReadFile("files/" + name) }

// Model describes a built-in model.
type Model struct {
	Name    string          `json:"name"`
	Version int             `json:"version"` // the first of the built-in set to have it
	Command string          `json:"command"` // that trained it: one or more, joined by &&
	Game    string          `json:"game"`
	Options json.RawMessage `json:"options"`
	// General marks the model for all the tables of its game that have none of their own.
	General bool `json:"general,omitempty"`
	// Until is the version from which the general model plays at this one's table, or 0.
	Until int `json:"until,omitempty"`
	// Decisions counts all its training, and Eval is as the last command printed it.
	Decisions int             `json:"decisions"`
	Eval      json.RawMessage `json:"eval"`
}

// List returns the newest built-in models.
func List() ([]Model, error) { return ListAt(Version()) }

// ListAt returns the built-in models as they were at a version.
func ListAt(version int) ([]Model, error) {
	all, err := All()
	return slices.DeleteFunc(slices.Clone(all), func(m Model) bool {
		return m.Version > version || m.Until > 0 && m.Until <= version || slices.ContainsFunc(all, func(newer Model) bool {
			return newer.Name == m.Name && newer.Version > m.Version && newer.Version <= version
		})
	}), err
}

// Version returns the newest version of the built-in set. The first was 1.
func Version() (newest int) {
	all, _ := All() // List reports a damaged index
	for _, m := range all {
		newest = max(newest, m.Version)
	}
	return newest
}

// All returns every version of every built-in model, each name's from the oldest to the newest.
func All() ([]Model, error) {
	index, err := files.ReadFile("files/index.json")
	if err != nil {
		return nil, err
	}
	var all []Model
	err = json.Unmarshal(index, &all)
	return all, err
}

// File returns the name of the model's file, beside the index.
func (m Model) File() string {
	if m.Version <= 1 {
		return m.Name + ".safetensors"
	}
	return fmt.Sprintf("%s-v%d.safetensors", m.Name, m.Version)
}

// Load returns a copy of the model's network.
func (m Model) Load() (*nn.Network, error) {
	data, err := ReadFile(m.File())
	if err != nil {
		return nil, fmt.Errorf("there is no built-in model %q", m.Name)
	}
	return nn.Read(bytes.NewReader(data))
}
