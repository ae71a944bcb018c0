package settings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/models"
	"github.com/rlcard/rlcard/train"
)

// Training holds the flags of a training run: its table, and a flag for each
// setting apart from the seed and the workers, which every command has.
type Training struct {
	Table     *Table
	flags     *pflag.FlagSet
	defaults  train.Config
	opponents []string
}

// BindTraining adds the flags of a training run.
func BindTraining(flags *pflag.FlagSet) *Training { return BindTrainingOver(flags, train.Defaults()) }

// BindTrainingOver is BindTraining for a command with defaults of its own.
func BindTrainingOver(flags *pflag.FlagSet, defaults train.Config) *Training {
	t := &Training{Table: BindTable(flags), flags: flags, defaults: defaults}
	configFlags(&defaults).VisitAll(func(flag *pflag.Flag) {
		if flag.Value.Type() == "float" && flag.DefValue == "0" {
			flag.DefValue = "0.0" // the help leaves out a default of "0"
		}
		flags.AddFlag(flag)
	})
	Names(flags, &t.opponents, "opponents", "opponent", "agents to mix into self-play; past is the run's own snapshots, and self the learner")
	return t
}

// Agents lists the models and agents that the flags name.
func (t *Training) Agents() []string {
	return append([]string{t.flags.Lookup("init").Value.String()}, t.opponents...)
}

// HideAllBut keeps the other settings out of the command's help. They still work.
func (t *Training) HideAllBut(names ...string) {
	t.flags.Lookup("opponents").Hidden, t.flags.Lookup("opponent").Hidden = true, true
	configFlags(&train.Config{}).VisitAll(func(flag *pflag.Flag) {
		t.flags.Lookup(flag.Name).Hidden = !slices.Contains(names, flag.Name)
	})
}

// configFlags returns flags that write to a config.
func configFlags(c *train.Config) *pflag.FlagSet {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.Var(Count(&c.Steps), "steps", "decisions to train on; with --time alone there is no limit")
	flags.Var(Duration(&c.Time), "time", "stop after this long, such as 90s")
	flags.Var(word(&c.Algo), "algo", "the learner: "+strings.Join(train.Algorithms(), " or "))
	flags.Var(widths(&c.Hidden), "hidden", "width of each hidden layer")
	flags.Var(word(&c.Init), "init", "start from this model, run or pretrained, and take its layers")
	flags.Var(Count(&c.EvalGames), "eval-games", "games against each baseline at the end; 0 turns all evaluation off")
	flags.Var(Duration(&c.CheckpointEvery), "checkpoint-every", "the most work that a crash can cost")
	flags.Var(Count(&c.SnapshotEvery), "snapshot-every", "decisions between kept snapshots (default a tenth of the run)")
	flags.Var(Count(&c.ScheduleSteps), "schedule-steps", "decisions over which the learning rate and entropy bonus fall (default the budget)")
	flags.Var(Count(&c.Tables), "tables", "games played at once")
	flags.Var(Count(&c.Rollout), "rollout", "decisions played for each update")
	flags.Var(Count(&c.Minibatch), "minibatch", "decisions in each step of descent")
	flags.Var(Count(&c.Epochs), "epochs", "passes over each rollout")
	flags.Var(number(&c.LearningRate), "learning-rate", "at the start of the schedule")
	flags.Var(number(&c.FinalLearningRate), "final-learning-rate", "at the end of the schedule")
	flags.Var(number(&c.MaxGradNorm), "max-grad-norm", "clip each gradient to this length")
	flags.Var(number(&c.Beta1), "beta1", "decay of the gradient's mean")
	flags.Var(number(&c.Beta2), "beta2", "decay of the gradient's square, in Adam")
	flags.Var(number(&c.Epsilon), "epsilon", "added to Adam's denominator")
	flags.Var(Count(&c.Refresh), "refresh", "steps of descent between new bases for the SOAP optimiser; 0 makes it plain Adam")
	flags.Var(number(&c.Gamma), "gamma", "discount from a player's decision to their next")
	flags.Var(number(&c.RoundGamma), "round-gamma", "discount across the end of a round")
	flags.Var(number(&c.Lambda), "lambda", "ppo: GAE's weight on real rewards over estimates")
	flags.Var(number(&c.Clip), "clip", "ppo: how far an update may move an action's probability")
	flags.Var(number(&c.Entropy), "entropy", "ppo: entropy bonus at the start of the schedule")
	flags.Var(number(&c.FinalEntropy), "final-entropy", "ppo: entropy bonus at the end of the schedule")
	flags.Var(number(&c.ValueWeight), "value-weight", "ppo: weight of the value's squared error")
	flags.Var(number(&c.Explore), "explore", "dmc: share of moves made at random")
	flags.Var(word(&c.Kernel), "kernel", "arithmetic routines: "+strings.Join(models.Kernels(), ", ")+" (default the first)")
	flags.Var(number(&c.OpponentShare), "opponent-share", "share of games in which --opponents take all seats but one")
	return flags
}

// Apply returns base with the flags that were given laid over it.
func (t *Training) Apply(base train.Config) (config train.Config, err error) {
	config = base
	configFlags(&config).VisitAll(func(flag *pflag.Flag) {
		if given := t.flags.Lookup(flag.Name); given.Changed && err == nil {
			err = flag.Value.Set(given.Value.String())
		}
	})
	if err != nil {
		return config, err
	}
	if t.flags.Changed("opponents") || t.flags.Changed("opponent") {
		config.Opponents = append([]string{}, t.opponents...)
	}
	game, err := t.Table.Game(base.Table)
	if err != nil {
		return config, err
	}
	config.Table = game.Spec().Table
	return config, config.Check()
}

// Idle says of each flag that was given, and changes nothing in a run, what it lacks.
func (t *Training) Idle(config train.Config) (notes []string) {
	t.flags.Visit(func(flag *pflag.Flag) {
		algo, _, _ := strings.Cut(flag.Usage, ":")
		if slices.Contains(train.Algorithms(), algo) && !strings.EqualFold(algo, config.Algo) {
			notes = append(notes, fmt.Sprintf("--%s has no effect without --algo %s", flag.Name, algo))
		}
	})
	if t.flags.Changed("opponent-share") && len(config.Opponents) == 0 {
		notes = append(notes, "--opponent-share has no effect without --opponents")
	}
	return notes
}

// Fresh is Apply on the defaults, for a new run that has no config to start from.
// What its flags leave open of the table comes from base.
func (t *Training) Fresh(base env.Table) (train.Config, error) {
	game, err := t.Table.Game(base)
	if err != nil {
		return train.Config{}, err
	}
	config := t.defaults
	config.Table, config.EvalGames = game.Spec().Table, DefaultGames(game.Spec())
	if t.flags.Changed("time") {
		config.Steps = 0
	}
	return t.Apply(config)
}

// DefaultGames is how many games a command plays unless told: 10,000, or fewer long ones.
func DefaultGames(spec env.Spec) int {
	return min(10_000, max(30_000/spec.Rounds, 10*spec.Players))
}
