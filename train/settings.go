package train

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/settings"
	"github.com/rlcard/rlcard/train/algo"
)

// Settings holds what somebody gave for a run, as flags or as the keys of a sweep.
// Set takes each by its flag's name, and the other methods make a Config of them.
type Settings struct {
	*settings.Fields
	defaults Config
	given    Config
}

// NewSettings returns Settings with none given yet.
func NewSettings(defaults Config) *Settings {
	s := &Settings{defaults: defaults, given: defaults}
	s.Fields = settings.NewFields(&s.given)
	return s
}

// SettingKinds lists the names that Settings.Set takes, with the kind of each one's value.
func SettingKinds() map[string]string { return NewSettings(Config{}).Kinds() }

// Agents lists the models and agents that were named.
func (s *Settings) Agents() []string {
	return slices.Concat([]string{s.given.Init}, s.given.Opponents, []string{s.given.Teacher, s.given.EvalAgainst})
}

// Config returns a new run. What the settings leave open of its table comes from
// its records, or else from table, which may be empty.
func (s *Settings) Config(table env.Table) (Config, error) {
	c := s.defaults
	if s.Given("time") {
		c.Steps = 0
	}
	if s.given.Records != "" {
		table = recordsTable(s.given.Records)
	}
	return s.derive(c, table)
}

// From returns a new run that is like another, but for the settings.
func (s *Settings) From(other Config) (Config, error) { return s.derive(other, other.Table) }

// derive lays the settings over a config. Whatever that has at its default follows them.
func (s *Settings) derive(base Config, table env.Table) (Config, error) {
	c, err := s.over(base, table)
	if err != nil {
		return c, err
	}
	c.follow(base.defaults(), c.defaults(), s.Given)
	return c, c.Check()
}

// Resumed returns a stored run's config, with the settings laid over it. A run that
// stopped early, and is given a budget, goes on without the rules that stopped it.
func (s *Settings) Resumed(stored Config, stoppedEarly bool) (Config, error) {
	if stoppedEarly && (s.Given("steps") || s.Given("time")) {
		stored.StopAt, stored.Patience = nil, 0
	}
	c, err := s.over(stored, stored.Table)
	if err != nil {
		return c, err
	}
	return c, c.Check()
}

// Response returns a new run for [BestResponse]. If the target is a model, the run starts
// from it, unless the settings choose another network or another start.
func (s *Settings) Response(target string, table env.Table) (Config, error) {
	c, err := s.Config(table)
	if err == nil && len(c.Opponents) > 0 {
		err = fmt.Errorf("%w: a best response trains against %s alone: drop --opponents", ErrBadConfig, target)
	}
	if name := agents.ParseName(target); name.IsModel() && c.Init == "" && !s.Given("hidden") && !s.Given("net") {
		gentle := c // the full rate would first undo what the model knows
		gentle.LearningRate, gentle.Entropy = c.LearningRate/4, c.FinalEntropy
		c.follow(c, gentle, s.Given)
		c.Init = name.Model
	}
	return c, err
}

func (s *Settings) over(c Config, table env.Table) (Config, error) {
	c.follow(c, s.given, func(name string) bool { return !s.Given(name) })
	game, err := s.Table.Game(table)
	if err == nil {
		c.Table = game.Spec().Table
	}
	return c, err
}

// Idle says of each setting that was given, and changes nothing in a run, what it lacks.
func (s *Settings) Idle(c Config) (notes []string) {
	learner, _ := algo.New(c.Algo, c.learnerSettings()) // the config has been checked
	if traits, described := algo.TraitsOf(learner); described {
		for setting, readers := range Readers() {
			if s.Given(setting) && !slices.Contains(traits.Reads, setting) {
				notes = append(notes, fmt.Sprintf("--%s has no effect without --algo %s", setting, strings.Join(readers, " or ")))
			}
		}
		slices.Sort(notes)
	}
	if s.Given("opponent-share") && len(c.Opponents) == 0 {
		notes = append(notes, "--opponent-share has no effect without --opponents")
	}
	if s.Given("teacher-weight") && c.Teacher == "" {
		notes = append(notes, "--teacher-weight has no effect without --teacher")
	}
	for _, name := range []string{"eval-against", "eval-every"} {
		if s.Given(name) && c.EvalGames == 0 {
			notes = append(notes, fmt.Sprintf("--%s has no effect with --eval-games 0", name))
		}
	}
	return notes
}

// Readers lists, for each setting that serves only some learners, those that say that they read it.
func Readers() map[string][]string {
	c, readers := Defaults(), map[string][]string{}
	for _, name := range algo.Names() {
		learner, _ := algo.New(name, c.learnerSettings()) // one that needs arguments says nothing
		traits, _ := algo.TraitsOf(learner)
		for _, setting := range traits.Reads {
			readers[setting] = append(readers[setting], name)
		}
	}
	delete(readers, "minibatch")
	return readers
}
