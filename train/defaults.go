package train

import (
	"time"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/fields"
	"github.com/rlcard/rlcard/internal/settings"
)

// configFormat is the version of a config, and so of its defaults. A release that changes
// a default raises it, and leaves the defaults of each earlier format as they were.
const configFormat = 2

// Defaults returns the settings of the default run: Ruler, for under a minute on two cores.
func Defaults() Config { return DefaultsOf(configFormat) }

// DefaultsOf returns the defaults of a config's format.
func DefaultsOf(format int) Config {
	return Config{
		Format: format, Table: env.Table{Game: "ruler"}, Algo: "ppo", Seed: 1,
		Steps: 12_000_000, Hidden: []int{96, 96}, Opponents: []string{}, OpponentShare: 0.5,
		Tables: 128, Rollout: 16384, Minibatch: 2048, Epochs: 1,
		LearningRate: 4e-3, MaxGradNorm: 0.5, Beta1: 0.9, Beta2: 0.99, Epsilon: 1e-5, Refresh: 64, Gamma: 1,
		Lambda: 0.92, Clip: 0.2, Entropy: 0.05, FinalEntropy: 0.01, ValueWeight: 2, Explore: 0.05,
		EvalGames: 10_000, CheckpointEvery: Duration(10 * time.Second),
	}
}

// defaults returns those that suit this config's table, and the model that it starts from.
func (c *Config) defaults() Config {
	d := DefaultsOf(c.Format)
	if game, err := env.Make(c.Game, c.Options); err == nil {
		d.EvalGames = settings.DefaultGames(game.Spec())
	}
	if c.Init != "" { // the usual ones would first make it worse
		d.LearningRate, d.Entropy, d.FinalEntropy = 5e-4, 0.005, 0.005
	}
	return d
}

// encoder returns the config's encoder at a table. By default that is the first of a
// list that the game has, or else the game's own.
func (c *Config) encoder(game env.Game) (env.Encoder, error) {
	var preferred []string
	if c.Mix != "" {
		preferred = append(preferred, "v2") // it reads every table alike
	}
	for _, name := range preferred {
		if encoder, err := env.MakeEncoder(name, game); err == nil && c.Encoder == "" {
			return encoder, nil
		}
	}
	return env.MakeEncoder(c.Encoder, game)
}

// FineTuning returns the defaults for a run that starts from a model.
func FineTuning(model string) Config {
	c := Defaults()
	c.Init = model
	c.follow(Defaults(), c.defaults(), func(string) bool { return false })
	return c
}

// follow moves the config from some defaults to others: each setting that
// is as in from becomes as in to, unless it is fixed.
func (c *Config) follow(from, to Config, fixed func(name string) bool) {
	before, after := fields.Of(&from), fields.Of(&to)
	for i, field := range fields.Of(c) {
		if field.Help != "" && !fixed(field.Name) && field.String() == before[i].String() {
			field.Take(after[i])
		}
	}
}

// AsBegun returns the config of a job that is started again. Where the stored config has a
// default that has changed since, and this has the new one, the stored value stays.
func (c Config) AsBegun(stored Config) Config {
	if c.Format == stored.Format {
		return c
	}
	now := c.defaults()
	c.Format = stored.Format
	then := c.defaults()
	c.follow(now, then, func(name string) bool {
		kept, _ := fields.Find(&stored, name)
		usual, _ := fields.Find(&then, name)
		return kept.String() != usual.String()
	})
	return c
}
