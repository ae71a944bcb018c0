package commands

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/fields"
	"github.com/rlcard/rlcard/internal/settings"
	"github.com/rlcard/rlcard/models/nn"
	"github.com/rlcard/rlcard/train"
	"github.com/rlcard/rlcard/train/algo"
)

// flagChoices lists the values of the flags that name a registered part.
func flagChoices() map[string][]string {
	return map[string][]string{
		"game": settings.GameNames(), "algo": algo.Names(), "kernel": nn.Kernels(), "net": nn.Nets(), "encoder": env.Encoders(), "reward": env.Rewards(),
	}
}

// bindTraining adds the flags of a training run. If any are named as shown, the help leaves out the others.
func bindTraining(flags *pflag.FlagSet, defaults train.Config, shown ...string) *train.Settings {
	given, choices, readers := train.NewSettings(defaults), flagChoices(), train.Readers()
	given.Bind(flags, func(field fields.Field) string {
		switch {
		case shown != nil && !slices.Contains(shown, field.Name):
			return ""
		case readers[field.Name] != nil:
			return strings.Join(readers[field.Name], ", ") + ": " + field.Help
		case choices[field.Name] != nil:
			return field.Help + ": " + strings.Join(choices[field.Name], ", ")
		}
		return field.Help
	})
	return given
}
