package agents

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/registry"
	"github.com/rlcard/rlcard/internal/words"
	"github.com/rlcard/rlcard/models/nn"
	"github.com/rlcard/rlcard/models/pretrained"
)

const pretrainedName = "pretrained"

func newPretrained(arguments string, game env.Game, options Options) (Agent, error) {
	name := ParseName(pretrainedName + ":" + arguments)
	network, general, err := builtInModel(name.Model, game)
	if err != nil {
		return nil, err
	}
	if trained, here := tableOf(network), game.Spec().Table; !general && !sameRound(trained, here) {
		options.Notice(fmt.Sprintf("%s was trained for %s, and is playing %s", name.Model, trained, here))
	}
	return Neural(network, game, name.Sample)
}

// builtInModel returns the model that "pretrained", "pretrained:v1" or "pretrained:ruler-4" stands for at a
// table. Of those that fit, it is the table's own, or else the general one, or else the one that was trained nearest.
func builtInModel(name string, game env.Game) (network *nn.Network, general bool, err error) {
	all, err := builtInModels(name)
	if err != nil {
		return nil, false, err
	}
	table := game.Spec().Table
	preference := func(m pretrained.Model) int { // the least comes first
		trained := env.Table{Game: m.Game}
		_ = json.Unmarshal(m.Options, &trained.Options) // unreadable options differ in everything
		switch {
		case m.General:
			return 0
		case sameRound(trained, table):
			return -1
		}
		return 1 + distance(trained.Options, table.Options)
	}
	all = slices.DeleteFunc(all, func(m pretrained.Model) bool { return m.Game != table.Game })
	slices.SortStableFunc(all, func(a, b pretrained.Model) int { return cmp.Compare(preference(a), preference(b)) })
	for _, model := range all {
		if network, err := model.Load(); err != nil || Fit(network, game) == nil {
			return network, model.General, err
		}
	}
	return nil, false, badName("no built-in model fits %v: train one with\n  %s", table, trainCommand(table))
}

// builtInModels lists the models that a name allows: the newest, those of a version, or one
// alone: the newest of a name such as ruler-4, or one version of it, such as ruler-4-v2.
func builtInModels(name string) ([]pretrained.Model, error) {
	_, choice := registry.Split(name)
	if version, err := strconv.Atoi(strings.TrimPrefix(choice, "v")); err == nil && version >= 1 && version <= pretrained.Version() {
		return pretrained.ListAt(version)
	}
	if choice == "" {
		return pretrained.List()
	}
	all, err := pretrained.All()
	all = slices.DeleteFunc(all, func(m pretrained.Model) bool {
		return choice != m.Name && choice != fmt.Sprint(m.Name, "-v", m.Version)
	})
	if len(all) > 0 || err != nil {
		return all[max(len(all)-1, 0):], err
	}
	return nil, badName(`%.40q is neither a version, of which the newest is v%d, nor a name that "rlcard models" lists`, choice, pretrained.Version())
}

// sameRound reports whether two tables differ in nothing but cosmetic choices and their number of rounds.
func sameRound(a, b env.Table) bool { return rulesOf(a, "rounds") == rulesOf(b, "rounds") }

// distance counts how two tables differ. A name in one list alone counts for more than a number.
func distance(there, here env.Options) (count int) {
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
	command := words.Program + " train --game " + table.Game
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
