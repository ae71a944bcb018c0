package commands

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train"
	"github.com/rlcard/rlcard/train/tournament"
)

// trainConfig lays the flags over the run to resume, the --config file or the defaults.
func (a *app) trainConfig(o *trainOptions) (config train.Config, err error) {
	for _, name := range []string{"resume", "config"} {
		if flag := o.flags.Lookup(name); flag.Changed && flag.Value.String() == "" {
			return config, usagef("--%s is empty: give it a run's folder", name)
		}
	}
	if isFile(o.out) {
		return config, usagef("--out takes a folder, and %s is a file", o.out)
	}
	if o.resume != "" && (o.out != "" || o.config != "") {
		return config, usagef("--resume continues a run in its own folder, with its own settings: drop --out and --config")
	}
	if o.continues && o.out == "" {
		return config, usagef("--continue needs the run's folder: give it with --out")
	}
	if isFile(o.resume) {
		return config, usagef("--resume takes the run's folder, not a file in it: try --resume %s", filepath.Dir(o.resume))
	}
	if o.out != "" && !isFile(filepath.Join(o.out, "config.json")) && (tournament.Exists(o.out) || isFile(filepath.Join(o.out, "report.html"))) {
		return config, fmt.Errorf("%s already holds a tournament or a report: choose another folder", o.out)
	}
	if source := o.resume + o.config; source != "" {
		if config, err = train.ReadConfig(source); err != nil {
			return config, err
		}
	}
	switch {
	case o.resume != "":
		last, _ := train.ReadSummary(o.resume) // the run writes a damaged one again
		config, err = o.training.Resumed(config, last != nil && last.Stopped != "")
	case o.config != "":
		config, err = o.training.From(config)
	default:
		config, err = o.training.Config(modelTable(o.training.Agents()...))
	}
	if err != nil {
		return config, usageError{err}
	}
	if config.Init != "" && o.resume == "" && o.flags.Changed("hidden") {
		if err := checkInitLayers(config); err != nil {
			return config, err
		}
	}
	if o.flags.Changed("seed") {
		config.Seed = a.seed
	}
	if o.flags.Changed("workers") {
		config.Workers = a.workers
	}
	return config, nil
}

// checkInitLayers refuses layers that are not those of the model to start from.
func checkInitLayers(config train.Config) error {
	tables, _ := config.MixTables() // the config has been checked
	game, err := env.Make(config.Game, tables[0].Options)
	if err != nil {
		return err
	}
	network, err := agents.Model(config.Init, game)
	if err == nil && !slices.Equal(network.Shape().Hidden, config.Hidden) {
		return usagef("the run starts from %s, which has the layers %v: drop --hidden", config.Init, network.Shape().Hidden)
	}
	return err
}
