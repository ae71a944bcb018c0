package train

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/models"
)

// runFormat is the version of a run's folder: its config, metrics and checkpoint.
const runFormat = 1

// Config is all that decides a run. Start from Defaults. docs/training.md explains each setting.
type Config struct {
	Format int `json:"format"`
	env.Table
	Algo    string `json:"algo"`
	Seed    uint64 `json:"seed"`
	Workers int    `json:"workers"` // 0 for every core
	Kernel  string `json:"kernel"`  // one of models.Kernels; empty for the fastest

	// A run ends at Steps decisions or after Time, whichever comes first. 0 is no limit.
	Steps         int      `json:"steps"`
	Time          Duration `json:"time"`
	ScheduleSteps int      `json:"schedule_steps"` // 0 follows the budget

	Hidden []int  `json:"hidden"`
	Init   string `json:"init"` // a model to start from, whose layers replace Hidden

	// In OpponentShare of the games the learner has one seat, and each of the others
	// is drawn from Opponents: names of agents, "past" or "self".
	Opponents     []string `json:"opponents"`
	OpponentShare float64  `json:"opponent_share"`

	Tables            int     `json:"tables"`
	Rollout           int     `json:"rollout"` // decisions for each update
	Minibatch         int     `json:"minibatch"`
	Epochs            int     `json:"epochs"`
	LearningRate      float64 `json:"learning_rate"`
	FinalLearningRate float64 `json:"final_learning_rate"`
	MaxGradNorm       float64 `json:"max_grad_norm"`
	Beta1             float64 `json:"beta1"`
	Beta2             float64 `json:"beta2"`
	Epsilon           float64 `json:"epsilon"`
	Refresh           int     `json:"refresh"` // steps between the optimiser's new bases; 0 for plain Adam
	Gamma             float64 `json:"gamma"`
	RoundGamma        float64 `json:"round_gamma"`

	// PPO only.
	Lambda       float64 `json:"lambda"`
	Clip         float64 `json:"clip"`
	Entropy      float64 `json:"entropy"`
	FinalEntropy float64 `json:"final_entropy"`
	ValueWeight  float64 `json:"value_weight"`
	// DMC only.
	Explore float64 `json:"explore"`

	EvalGames       int      `json:"eval_games"` // 0 turns all evaluation off
	CheckpointEvery Duration `json:"checkpoint_every"`
	SnapshotEvery   int      `json:"snapshot_every"` // 0 for a tenth of the schedule
}

// Defaults returns the settings of the default run: Ruler, for under a minute on two cores.
func Defaults() Config {
	return Config{
		Format: runFormat, Table: env.Table{Game: "ruler"}, Algo: "ppo", Seed: 1,
		Steps: 12_000_000, Hidden: []int{96, 96}, Opponents: []string{}, OpponentShare: 0.5,
		Tables: 128, Rollout: 16384, Minibatch: 2048, Epochs: 1,
		LearningRate: 4e-3, MaxGradNorm: 0.5, Beta1: 0.9, Beta2: 0.99, Epsilon: 1e-5, Refresh: 64, Gamma: 1,
		Lambda: 0.92, Clip: 0.2, Entropy: 0.05, FinalEntropy: 0.01, ValueWeight: 2, Explore: 0.05,
		EvalGames: 10_000, CheckpointEvery: Duration(10 * time.Second),
	}
}

// Duration is a time.Duration that JSON holds as text, such as "90s".
type Duration time.Duration

// MarshalText writes the duration as time.Duration does.
func (d Duration) MarshalText() ([]byte, error) { return []byte(time.Duration(d).String()), nil }

// UnmarshalText reads what time.ParseDuration does.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(strings.ToLower(strings.TrimSpace(string(text))))
	if err != nil {
		return fmt.Errorf("%.40q is not a length of time, such as 90s, 5m or 1h30m", text)
	}
	*d = Duration(parsed)
	return nil
}

func (d Duration) seconds() float64 { return time.Duration(d).Seconds() }

// ErrBadConfig is wrapped by the error for a setting that no run can have.
var ErrBadConfig = errors.New("bad setting")

// maxFloats bounds the observations of a rollout to 4 GiB.
const maxFloats = 1 << 30

// Check refuses settings that no run can have. It does not open Init or the Opponents.
func (c *Config) Check() error {
	_, err := c.game()
	return err
}

// game checks the settings, and sets up their table.
func (c *Config) game() (env.Game, error) {
	game, err := env.Make(c.Game, c.Options)
	if err == nil {
		err = c.checkAt(game.Spec())
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrBadConfig, err)
	}
	return game, nil
}

func (c *Config) checkAt(spec env.Spec) error {
	const many, tiny, nearlyOne = 1e15, 1e-12, 0.999999
	for _, s := range []struct {
		name               string
		value, least, most float64
	}{
		{"workers", float64(c.Workers), 0, 1024}, {"steps", float64(c.Steps), 0, many},
		{"time", c.Time.seconds(), 0, many}, {"schedule-steps", float64(c.ScheduleSteps), 0, many},
		{"opponent-share", c.OpponentShare, 0, 1}, {"tables", float64(c.Tables), 1, 1 << 16},
		{"rollout", float64(c.Rollout), 1, float64(maxFloats / spec.Observation)},
		{"minibatch", float64(c.Minibatch), 1, 1 << 24}, {"epochs", float64(c.Epochs), 1, 100},
		{"learning-rate", c.LearningRate, 0, math.MaxFloat32}, {"final-learning-rate", c.FinalLearningRate, 0, math.MaxFloat32},
		{"max-grad-norm", c.MaxGradNorm, tiny, many}, {"beta1", c.Beta1, 0, nearlyOne}, {"beta2", c.Beta2, 0, nearlyOne},
		{"epsilon", c.Epsilon, tiny, 1}, {"gamma", c.Gamma, 0, 1}, {"lambda", c.Lambda, 0, 1}, {"clip", c.Clip, 0, 10},
		{"entropy", c.Entropy, 0, 100}, {"final-entropy", c.FinalEntropy, 0, 100}, {"value-weight", c.ValueWeight, 0, 100},
		{"refresh", float64(c.Refresh), 0, many}, {"round-gamma", c.RoundGamma, 0, 1}, {"explore", c.Explore, 0, 1}, {"eval-games", float64(c.EvalGames), 0, many},
		{"checkpoint-every", c.CheckpointEvery.seconds(), 0, many}, {"snapshot-every", float64(c.SnapshotEvery), 0, many},
	} {
		if !(s.value >= s.least && s.value <= s.most) {
			return fmt.Errorf("%s must be from %.9g to %.9g, not %.9g", s.name, s.least, s.most, s.value)
		}
	}
	switch {
	case c.Steps == 0 && c.Time == 0:
		return errors.New("a run needs steps or time above 0")
	case !slices.Contains([]string{"", "avx512", "avx2", "portable"}, strings.ToLower(c.Kernel)): // another CPU's may be among them
		return fmt.Errorf("kernel must be avx512, avx2 or portable, not %.40q", c.Kernel)
	case !slices.Contains(Algorithms(), strings.ToLower(c.Algo)):
		return fmt.Errorf("algo must be %s, not %.40q", strings.Join(Algorithms(), " or "), c.Algo)
	}
	if err := c.shape(spec).Check(); err != nil {
		return err
	}
	return c.checkSize(spec)
}

// checkSize refuses a run that could not read its own checkpoint.
func (c *Config) checkSize(spec env.Spec) error {
	const gobFloat = 6 // bytes, at most
	in, checkpoint := spec.Observation, 0
	for _, out := range append(slices.Clone(c.Hidden), spec.Actions+spec.Features+1) {
		rows := in + 1
		checkpoint += (4 + 2*gobFloat) * rows * out // the weights, and Adam's moments
		if c.Refresh > 0 {
			checkpoint += 3 * gobFloat * (rows*rows + out*out) // SOAP's bases
		}
		in = out
	}
	if checkpoint > maxCheckpointBytes {
		return fmt.Errorf("the layers %v need a checkpoint of over %d MiB: make them narrower, or set refresh to 0", c.Hidden, maxCheckpointBytes>>20)
	}
	return nil
}

func (c *Config) shape(spec env.Spec) models.Shape {
	return models.Shape{Inputs: spec.Observation, Hidden: c.Hidden, Actions: spec.Actions, Features: spec.Features}
}
