package train

import (
	"fmt"
	"strings"
	"time"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/models"
	"github.com/rlcard/rlcard/models/nn"
)

// Config is all that decides a run. Start from Defaults. docs/training.md explains the settings.
//
// The flags of train, the fields of config.json and the keys of a sweep all follow from its tags.
// A setting with a resume tag may change in a resumed run. A new one must be omitempty, and
// its zero value must train as before it existed, since that is what stored runs and sweeps have.
type Config struct {
	Format int `json:"format"` // the version of the defaults that the run began with
	env.Table
	Algo    string `json:"algo" help:"the learner, as NAME or NAME:KEY=VALUE,…"`
	Seed    uint64 `json:"seed"`
	Workers int    `json:"workers" min:"0" max:"1024" resume:"free"` // 0 for every core
	Kernel  string `json:"kernel" resume:"free" help:"arithmetic routines, by default the fastest"`

	// A run ends at Steps decisions or after Time, whichever comes first. 0 is no limit.
	// With Records, if both are 0, the file's size decides Steps.
	Steps         int      `json:"steps" min:"0" max:"1e15" resume:"free" help:"decisions to train on; with --time alone there is no limit"`
	Time          Duration `json:"time" min:"0" max:"1e15" resume:"free" help:"stop after this long, such as 90s"`
	ScheduleSteps int      `json:"schedule_steps" min:"0" max:"1e15" resume:"free" help:"decisions over which the learning rate and entropy bonus fall (default the budget)"`

	// Mix lists tables to train at in turn, in place of Table alone. Each says how it differs from Table.
	Mix string `json:"mix,omitempty" help:"train one network at several tables: numbers of players, as in 3,4,6, or options, as in \"4,players=5 decks=2 variants=a+b\""`

	Net    string `json:"net,omitempty" help:"the network, as NAME or NAME:KEY=VALUE,… (default mlp)"`
	Hidden []int  `json:"hidden" help:"width of each hidden layer"`
	Init   string `json:"init" help:"start from this model, run or pretrained, with its network; unless it is a clone, by default with a gentler learning rate and entropy bonus"`

	Encoder    string  `json:"encoder,omitempty" help:"what the network reads of a view (default the newest that suits the game)"`
	Reward     string  `json:"reward,omitempty" help:"what training pays for each step (default the game's points); scores never use it"`
	RewardFrom float64 `json:"reward_from,omitempty" min:"0" max:"0.99" help:"share of the schedule that trains for each round's points, before --reward and --round-gamma apply (default 0, or 0.67 for match in a new network)"`

	Teacher       string   `json:"teacher,omitempty" help:"the agent whose moves to learn"`
	TeacherWeight float64  `json:"teacher_weight,omitempty" min:"0" max:"100" help:"pull towards --teacher at the start of the schedule (default 0.3)"`
	Records       string   `json:"records,omitempty" help:"learn the moves in this file of games, in place of playing"`
	Agents        []string `json:"agents,omitempty" help:"the players in --records whose moves to learn, such as person (default all)"`

	Opponents     []string `json:"opponents" help:"agents to mix into self-play; past is the run's own snapshots, and self the learner"`
	OpponentShare float64  `json:"opponent_share" min:"0" max:"1" help:"share of games in which --opponents take all seats but one"`

	Tables            int     `json:"tables" min:"1" max:"65536" help:"games played at once"`
	Rollout           int     `json:"rollout" min:"1" max:"1073741824" help:"decisions played for each update"`
	Minibatch         int     `json:"minibatch" min:"1" max:"16777216" help:"decisions in each step of descent"`
	Epochs            int     `json:"epochs" min:"1" max:"100" help:"passes over each rollout"`
	LearningRate      float64 `json:"learning_rate" min:"0" max:"3.4e38" help:"at the start of the schedule"`
	FinalLearningRate float64 `json:"final_learning_rate" min:"0" max:"3.4e38" help:"at the end of the schedule"`
	MaxGradNorm       float64 `json:"max_grad_norm" min:"1e-12" max:"1e15" help:"clip each gradient to this length"`
	Beta1             float64 `json:"beta1" min:"0" max:"0.999999" help:"decay of the gradient's mean"`
	Beta2             float64 `json:"beta2" min:"0" max:"0.999999" help:"decay of the gradient's square, in Adam"`
	Epsilon           float64 `json:"epsilon" min:"1e-12" max:"1" help:"added to Adam's denominator"`
	Refresh           int     `json:"refresh" min:"0" max:"1e15" help:"steps of descent between new bases for the SOAP optimiser; 0 makes it plain Adam"`
	Gamma             float64 `json:"gamma" min:"0" max:"1" help:"discount from a player's decision to their next"`
	RoundGamma        float64 `json:"round_gamma" min:"0" max:"1" help:"discount across the end of a round"`

	Lambda       float64 `json:"lambda" min:"0" max:"1" help:"GAE's weight on real rewards over estimates"`
	Clip         float64 `json:"clip" min:"0" max:"10" help:"how far an update may move an action's probability"`
	Entropy      float64 `json:"entropy" min:"0" max:"100" help:"entropy bonus at the start of the schedule"`
	FinalEntropy float64 `json:"final_entropy" min:"0" max:"100" help:"entropy bonus at the end of the schedule"`
	ValueWeight  float64 `json:"value_weight" min:"0" max:"100" help:"weight of the value's squared error"`
	Explore      float64 `json:"explore" min:"0" max:"1" help:"share of moves made at random"`

	EvalGames   int      `json:"eval_games" min:"0" max:"1e15" resume:"free" help:"games against each baseline at the end; 0 turns all evaluation off"`
	EvalAgainst string   `json:"eval_against,omitempty" help:"the opponent of the learning curve (default greedy)"`
	EvalEvery   int      `json:"eval_every,omitempty" min:"0" max:"1e15" resume:"free" help:"decisions between the curve's points (default a twentieth of the run)"`
	StopAt      *float64 `json:"stop_at,omitempty" min:"-1" max:"1" resume:"free" help:"stop once the low end of the curve's interval reaches this score"`
	Patience    int      `json:"patience,omitempty" min:"0" max:"1e15" resume:"free" help:"stop after this many points of the curve with no new best score"`

	CheckpointEvery Duration `json:"checkpoint_every" min:"0" max:"1e15" resume:"free" help:"the most work that a crash can cost"`
	SnapshotEvery   int      `json:"snapshot_every" min:"0" max:"1e15" help:"decisions between kept snapshots (default a tenth of the run)"`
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

func (c *Config) net() string { return nn.Shape{Net: c.Net}.Name() }

func (c *Config) shape(encoder env.Encoder) nn.Shape {
	e := encoder.Encoding()
	return nn.Shape{Net: c.Net, Inputs: e.Observation, Hidden: c.Hidden, Actions: e.Actions, Features: e.Features, Moves: e.Moves, MoveSize: e.MoveSize}
}

func (c *Config) optimizer() models.Optimizer {
	return models.Optimizer{Beta1: c.Beta1, Beta2: c.Beta2, Epsilon: c.Epsilon, MaxNorm: c.MaxGradNorm, Refresh: c.Refresh}
}
