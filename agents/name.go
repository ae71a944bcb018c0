package agents

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/internal/fields"
	"github.com/rlcard/rlcard/internal/registry"
)

const sampleSuffix = "?sample"

// Name is an agent's name, taken apart by [ParseName].
type Name struct {
	// Kind is one of [Names], or "" for a model file or a run's folder.
	Kind string
	// Arguments is what follows the colon after Kind.
	Arguments string
	// Model is what the agent plays, alone, in a search or at a level, as [Model] takes it:
	// a path, "pretrained" or "pretrained:v1". It is "" for an agent that plays none.
	Model string
	// Sample reports that the model's name ended in "?sample".
	Sample bool
}

// ParseName takes a name apart. It reads no file, and leaves it to [New] to find fault.
func ParseName(name string) Name {
	model, sample := name, false
	if at := len(name) - len(sampleSuffix); at >= 0 && strings.EqualFold(name[at:], sampleSuffix) {
		model, sample = name[:at], true
	}
	if kind, choice := registry.Split(model); kind == pretrainedName {
		arguments := strings.TrimPrefix(strings.TrimSpace(strings.TrimSpace(name)[len(kind):]), ":")
		return Name{kind, arguments, strings.TrimSuffix(kind+":"+strings.ToLower(strings.TrimSpace(choice)), ":"), sample}
	}
	kind, arguments := registry.Split(name)
	if _, err := makers.Lookup(kind); err != nil {
		return Name{Model: model, Sample: sample}
	}
	parsed := Name{Kind: kind, Arguments: arguments}
	if settings := defaultSearch(defaultPlayouts); kind == searchName && fields.Parse(arguments, &settings) == nil {
		base := ParseName(settings.Model)
		parsed.Model, parsed.Sample = base.Model, base.Sample
	} else if settings, err := parseLevel(arguments); kind == levelName && err == nil {
		base := ParseName(settings.Model)
		parsed.Model, parsed.Sample = base.Model, base.Sample
	}
	return parsed
}

// IsModel reports whether the agent is a model alone, with no search or level.
func (n Name) IsModel() bool { return n.Kind == "" || n.Kind == pretrainedName }

// Path returns the model file or run's folder that the agent plays. It reports false if there is none.
func (n Name) Path() (string, bool) {
	if kind, _ := registry.Split(n.Model); kind == pretrainedName || n.Model == "" {
		return "", false
	}
	return n.Model, true
}

// Ambiguity returns a notice if the working directory has a run's folder with the name of
// this registered agent, as it does after "rlcard train --out pretrained". Otherwise it returns "".
func (n Name) Ambiguity() string {
	bare := n.Kind != "" && (n.Arguments == "" || n.Model == n.Kind)
	if _, err := os.Stat(filepath.Join(n.Kind, ModelFile)); !bare || err != nil {
		return ""
	}
	return fmt.Sprintf("%s means the built-in agent, and ./%[1]s names the run's folder", n.Kind)
}

// WithModel returns the name of the same agent with another model in place of its own.
// It is for an agent whose Model is not "".
func (n Name) WithModel(model string) string {
	if n.Sample {
		model += sampleSuffix
	}
	if n.IsModel() {
		return model
	}
	arguments := []string{"model=" + model}
	for _, argument := range fields.Split(n.Arguments) {
		if key, _, _ := strings.Cut(argument, "="); !strings.EqualFold(strings.TrimSpace(key), "model") {
			arguments = append(arguments, argument)
		}
	}
	if n.Kind == levelName { // its number comes first
		slices.Reverse(arguments)
	}
	return n.Kind + ":" + strings.Join(arguments, ",")
}
