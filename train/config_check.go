package train

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/fields"
	"github.com/rlcard/rlcard/models/nn"
	"github.com/rlcard/rlcard/train/algo"
	"github.com/rlcard/rlcard/train/rollout"
)

// ErrBadConfig is wrapped by the error for a setting that no run can have.
var ErrBadConfig = errors.New("bad setting")

// Check refuses settings that no run can have. It does not open Init or the Opponents.
func (c *Config) Check() error {
	_, _, err := c.parts()
	return err
}

// parts checks the settings, and sets up the tasks and the learner that they name.
func (c *Config) parts() (tasks []task, learner algo.Algorithm, err error) {
	if err = fields.Check(c); err == nil {
		tasks, err = c.tasks()
	}
	if err == nil {
		err = c.checkLimits(c.shape(tasks[0].encoder))
	}
	if err == nil {
		learner, err = algo.New(c.Algo, c.learnerSettings())
	}
	if err == nil {
		err = c.checkLearner(learner)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%w: %w", ErrBadConfig, err)
	}
	return tasks, learner, nil
}

func (c *Config) learnerSettings() algo.Settings {
	s := algo.Settings{
		Minibatch: c.Minibatch, Epochs: c.Epochs, Lambda: c.Lambda, Clip: c.Clip,
		Entropy: c.Entropy, FinalEntropy: c.FinalEntropy, ValueWeight: c.ValueWeight, Explore: c.Explore,
	}
	if c.Teacher != "" {
		s.TeacherWeight = cmp.Or(c.TeacherWeight, defaultTeacherWeight)
	}
	return s
}

// checkLearner refuses settings with which a learner would have nothing to learn from.
func (c *Config) checkLearner(learner algo.Algorithm) error {
	traits, described := algo.TraitsOf(learner)
	switch {
	case traits.Imitates && (c.Teacher == "") == (c.Records == ""):
		return fmt.Errorf("%s learns from either --teacher or --records: give one of them", c.Algo)
	case c.Records != "" && !traits.Imitates, c.Teacher != "" && described && !slices.Contains(traits.Reads, "teacher"):
		setting := map[bool]string{true: "records", false: "teacher"}[c.Records != ""]
		return fmt.Errorf("%s cannot learn from --%s: use --algo %s", c.Algo, setting, strings.Join(Readers()[setting], " or "))
	case c.Records != "" && (len(c.Opponents) > 0 || c.Reward != ""):
		return errors.New("a run that learns from --records plays no games: drop --opponents and --reward")
	case c.Records == "" && len(c.Agents) > 0:
		return errors.New("--agents chooses among the players in --records, which is not given")
	}
	return nil
}

// CheckSense refuses settings that can be run, but are senseless. Only a job
// that is about to begin is held to it, so that a stored one can always go on.
func (c *Config) CheckSense() error {
	learner, _ := algo.New(c.Algo, c.learnerSettings()) // Check refuses one that cannot be made
	traits, _ := algo.TraitsOf(learner)
	switch {
	case c.Format == 1: // it is a trial of a stored sweep
	case len(c.Opponents) > 0 && c.OpponentShare == 0:
		return fmt.Errorf("%w: with an opponent-share of 0, the opponents would never play", ErrBadConfig)
	case traits.Fault != nil:
		return fmt.Errorf("%w: %w", ErrBadConfig, traits.Fault)
	}
	return nil
}

// checkMemory refuses a learner whose memory would outgrow a checkpoint. It takes
// the size of a position from some random games.
func (c *Config) checkMemory(t task, learner algo.Algorithm, limit int) error {
	const perDecision, samples, overhead = 3, 500, 24 // positions kept at most, and gob's bytes for each
	traits, _ := algo.TraitsOf(learner)
	positions := traits.Positions
	if c.Steps > 0 {
		positions = min(positions, perDecision*c.Steps)
	}
	if positions == 0 {
		return nil
	}
	e, rng, played := t.game.New(), env.NewRand(0), collector{batch: nn.NewBatch(c.shape(t.encoder))}
	for moves := 0; len(played.Rows) < samples && moves < samples*movesPerStep; moves++ {
		if e.Player() == env.Nobody {
			e.Reset(rng.Uint64())
		}
		if len(e.Legal()) > 1 {
			played.encode(t.encoder, e.View(e.Player()))
			played.Rows, played.Samples = append(played.Rows, len(played.Rows)), append(played.Samples, rollout.Sample{})
		}
		_, _ = e.Step(e.Legal()[rng.IntN(len(e.Legal()))]) // it is legal
	}
	size := 0
	played.Positions = played.batch
	for _, transition := range played.Transitions() {
		size += len(transition.Position) + overhead
	}
	if need := float64(positions) * float64(size) / float64(max(len(played.Rows), 1)); need > float64(limit) {
		return fmt.Errorf("%w: the buffers of %s would take about %.0f MiB, and a checkpoint holds %d: make them at most %.0f%% as large",
			ErrBadConfig, c.Algo, need/(1<<20), limit>>20, math.Floor(100*float64(limit)/need*float64(positions)/float64(traits.Positions)))
	}
	return nil
}

func (c *Config) checkLimits(shape nn.Shape) error {
	const maxFloats = 1 << 30 // bounds the observations of a rollout to 4 GiB
	switch most := maxFloats / shape.Inputs; {
	case c.Rollout > most:
		return fmt.Errorf("rollout must be from 1 to %d at this table, not %d", most, c.Rollout)
	case c.Steps == 0 && c.Time == 0 && c.Records == "":
		return errors.New("a run needs steps or time above 0")
	case c.EvalGames == 0 && (c.StopAt != nil || c.Patience > 0):
		return errors.New("stop-at and patience follow the learning curve, so they need eval-games above 0")
	case !slices.Contains([]string{"", "avx512", "avx2", "neon", "portable"}, strings.ToLower(c.Kernel)): // another CPU's may be among them
		return fmt.Errorf("kernel must be avx512, avx2, neon or portable, not %.40q", c.Kernel)
	}
	return c.checkSize(shape)
}

// checkSize refuses a shape that no network can have, and a run that could not read its own checkpoint.
func (c *Config) checkSize(shape nn.Shape) error {
	const gobFloat = 6 // bytes, at most
	layers, err := shape.Layers()
	if err != nil {
		return err
	}
	checkpoint := 0
	for _, l := range layers {
		rows, out := l.Size()/l.Out, l.Out
		checkpoint += (4 + 2*gobFloat) * rows * out // the weights, and Adam's moments
		if c.Refresh > 0 {
			checkpoint += 3 * gobFloat * (rows*rows + out*out) // SOAP's bases
		}
	}
	if checkpoint > plannedCheckpointBytes {
		return fmt.Errorf("the layers %v need a checkpoint of over %d MiB: make them narrower, or set refresh to 0", c.Hidden, plannedCheckpointBytes>>20)
	}
	return nil
}

// fixed returns the settings that a resume may not change, as they would be typed.
func (c *Config) fixed() map[string]string {
	fixed := map[string]string{"table": fmt.Sprint(c.Table)}
	for _, field := range fields.Of(c) {
		if field.Tag.Get("resume") == "" && field.Name != "options" && field.Name != "game" {
			fixed[field.Name] = field.String()
		}
	}
	fixed["net"] = c.net()
	return fixed
}
