// Package pretrained holds the models that are built into the binary.
// "make pretrained" trains them again from their commands.
package pretrained

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"

	"github.com/rlcard/rlcard/models/nn"
)

//go:embed files
var files embed.FS

// Model describes a built-in model.
type Model struct {
	Name    string          `json:"name"`
	Command string          `json:"command"` // that trained it: one or more, joined by &&
	Game    string          `json:"game"`
	Options json.RawMessage `json:"options"`
	// Decisions counts all its training, and Eval is as the last command printed it.
	Decisions int             `json:"decisions"`
	Eval      json.RawMessage `json:"eval"`
}

// List returns the built-in models.
func List() ([]Model, error) {
	index, err := files.ReadFile("files/index.json")
	if err != nil {
		return nil, err
	}
	var all []Model
	err = json.Unmarshal(index, &all)
	return all, err
}

// Load returns a copy of the model's network.
func (m Model) Load() (*nn.Network, error) {
	data, err := files.ReadFile("files/" + m.Name + ".safetensors")
	if err != nil {
		return nil, fmt.Errorf("there is no built-in model %q", m.Name)
	}
	return nn.Read(bytes.NewReader(data))
}
