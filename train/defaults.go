package train

import (
	"time"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/fields"
	"github.com/rlcard/rlcard/internal/registry"
	"github.com/rlcard/rlcard/internal/settings"
	"github.com/rlcard/rlcard/train/algo"
)

// configFormat is the version of a config, and so of its defaults. A release that changes
// a default raises it, and leaves the defaults of each earlier format as they were.
const configFormat = 2

// Defaults returns the settings of the default run: Ruler, for under a minute on two cores.
func Defaults() Config { return DefaultsOf(configFormat) }

// DefaultsOf returns the defaults of a config's format.
func DefaultsOf(format int) Config {
	steps := 9_000_000
	if format == 1 { // whose encodings are quicker
		steps = 12_000_000
	}
	return Config{
		Format: format, Table: env.Table{Game: "ruler"}, Algo: "ppo", Seed: 1,
		Steps: steps, Hidden: []int{96, 96}, Opponents: []string{}, OpponentShare: 0.5,
		Tables: 128, Rollout: 16384, Minibatch: 2048, Epochs: 1,
		LearningRate: 4e-3, MaxGradNorm: 0.5, Beta1: 0.9, Beta2: 0.99, Epsilon: 1e-5, Refresh: 64, Gamma: 1,
		Lambda: 0.92, Clip: 0.2, Entropy: 0.05, FinalEntropy: 0.01, ValueWeight: 2, Explore: 0.05,
		EvalGames: 10_000, CheckpointEvery: Duration(10 * time.Second),
	}
}

const (
	defaultTeacherWeight = 0.3
	cloningSteps         = 1_000_000
	recordPasses         = 20
)

// defaults returns those that suit this config's table, learner and reward, and the model that it starts from.
func (c *Config) defaults() Config {
	d := DefaultsOf(c.Format)
	if game, err := env.Make(c.Game, c.Options); err == nil {
		d.EvalGames = settings.DefaultGames(game.Spec())
	}
	if c.Clones() {
		d.Steps, d.Rollout, d.Minibatch = cloningSteps, 8192, 512
	}
	if c.Records != "" {
		d.Steps = 0
	}
	if reward, _ := registry.Split(c.Reward); reward == "match" {
		d.RoundGamma, d.RewardFrom = 1, 0.67 // it is too noisy for a network that cannot play yet
	}
	if c.Init != "" && c.startsConverged() { // the usual ones would first make it worse
		d.LearningRate, d.Entropy, d.FinalEntropy, d.RewardFrom = 5e-4, 0.005, 0.005, 0
	}
	return d
}

// Clones reports whether the run only imitates its teacher or its records.
func (c *Config) Clones() bool {
	imitates, _ := c.imitates(c.Algo)
	return imitates
}

// imitates reports whether a learner does, and whether it is known.
func (c *Config) imitates(name string) (imitates, known bool) {
	learner, err := algo.New(name, c.learnerSettings())
	traits, _ := algo.TraitsOf(learner)
	return traits.Imitates, err == nil
}

// startsConverged reports whether Init was trained for reward by a learner. A clone, or
// a network made elsewhere, has far to go, and gentle steps would stall it.
func (c *Config) startsConverged() bool {
	path, isFile := agents.ParseName(c.Init).Path()
	if !isFile || c.Format == 1 {
		return true
	}
	model, err := agents.LoadModel(path)
	if err != nil { // the run will say so
		return true
	}
	imitates, known := c.imitates(model.Label.Algo)
	return known && !imitates
}

// recordSteps is the default budget for records with some decisions. More passes over them would only overfit.
func recordSteps(decisions int) int { return min(max(recordPasses*decisions, 20_000), cloningSteps) }

// encoder returns the config's encoder at a table. By default that is the first of a
// list that the game has, or else the game's own.
func (c *Config) encoder(game env.Game) (env.Encoder, error) {
	var preferred []string
	if c.Format >= 2 {
		preferred = append(preferred, "v3")
	}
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
