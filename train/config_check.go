package train

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/internal/fields"
	"github.com/rlcard/rlcard/models/nn"
	"github.com/rlcard/rlcard/train/algo"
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
	if err != nil {
		return nil, nil, fmt.Errorf("%w: %w", ErrBadConfig, err)
	}
	return tasks, learner, nil
}

func (c *Config) learnerSettings() algo.Settings {
	return algo.Settings{
		Minibatch: c.Minibatch, Epochs: c.Epochs, Lambda: c.Lambda, Clip: c.Clip,
		Entropy: c.Entropy, FinalEntropy: c.FinalEntropy, ValueWeight: c.ValueWeight, Explore: c.Explore,
	}
}

func (c *Config) checkLimits(shape nn.Shape) error {
	const maxFloats = 1 << 30 // bounds the observations of a rollout to 4 GiB
	switch most := maxFloats / shape.Inputs; {
	case c.Rollout > most:
		return fmt.Errorf("rollout must be from 1 to %d at this table, not %d", most, c.Rollout)
	case c.Steps == 0 && c.Time == 0:
		return errors.New("a run needs steps or time above 0")
	case c.EvalGames == 0 && (c.StopAt != nil || c.Patience > 0):
		return errors.New("stop-at and patience follow the learning curve, so they need eval-games above 0")
	case !slices.Contains([]string{"", "avx512", "avx2", "neon", "portable"}, strings.ToLower(c.Kernel)): // another CPU's may be among them
		return fmt.Errorf("kernel must be avx512, avx2, neon or portable, not %.40q", c.Kernel)
	}
	return cmp.Or(shape.Check(), c.checkSize(shape))
}

// checkSize refuses a run that could not read its own checkpoint.
func (c *Config) checkSize(shape nn.Shape) error {
	const gobFloat = 6 // bytes, at most
	in, checkpoint := shape.Inputs, 0
	for _, out := range append(slices.Clone(c.Hidden), shape.Actions+shape.Features+1) {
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

// fixedDifference names a setting that differs between two configs, and that a resume may not change.
func (c *Config) fixedDifference(other Config) string {
	if ours, theirs := c.Table, other.Table; ours.String() != theirs.String() {
		return "table"
	}
	theirs := fields.Of(&other)
	for i, field := range fields.Of(c) {
		if field.Tag.Get("resume") == "" && field.Name != "options" && field.String() != theirs[i].String() {
			return field.Name
		}
	}
	return ""
}
