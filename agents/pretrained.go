package agents

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/models/nn"
	"github.com/rlcard/rlcard/models/pretrained"
)

const pretrainedName = "pretrained"

func newPretrained(arguments string, game env.Game, options Options) (Agent, error) {
	name := ParseName(pretrainedName + arguments)
	if name.Model != pretrainedName {
		return nil, badName("it takes no parameters")
	}
	return newNeural(name, game, options)
}

// builtInModel returns the built-in model that fits the game and was trained nearest to its table.
func builtInModel(game env.Game) (*nn.Network, error) {
	all, err := pretrained.List()
	if err != nil {
		return nil, err
	}
	table := game.Spec().Table
	all = slices.DeleteFunc(all, func(m pretrained.Model) bool { return m.Game != table.Game })
	slices.SortStableFunc(all, func(a, b pretrained.Model) int {
		return cmp.Compare(distance(a.Options, table.Options), distance(b.Options, table.Options))
	})
	for _, model := range all {
		if network, err := model.Load(); err != nil || Fit(network, game) == nil {
			return network, err
		}
	}
	return nil, badName("no built-in model fits %v: train one with\n  %s", table, trainCommand(table))
}

// distance counts how two tables differ. A name in one list alone counts for more than a number.
func distance(trained json.RawMessage, here env.Options) (count int) {
	var there env.Options
	_ = json.Unmarshal(trained, &there) // unreadable options differ in everything
	for option := range here {
		if here.Int(option) != there.Int(option) {
			count++
		}
		for _, name := range slices.Concat(here.List(option), there.List(option)) {
			if slices.Contains(here.List(option), name) != slices.Contains(there.List(option), name) {
				count += len(here)
			}
		}
	}
	return count
}

func trainCommand(table env.Table) string {
	command := "rlcard train --game " + table.Game
	rules, _ := env.Lookup(table.Game) // a game that is not registered has no flags
	for _, option := range rules.Options {
		if list := table.Options.List(option.Name); len(list) > 0 {
			command += fmt.Sprintf(" --%s %s", option.Flag(), strings.Join(list, ","))
		} else if n := table.Options.Int(option.Name); n != option.Default {
			command += fmt.Sprintf(" --%s %d", option.Flag(), n)
		}
	}
	return command
}
