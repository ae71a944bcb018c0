// Package sweep searches over training settings, with several seeds for each.
//
// [Parse] turns a file into a [Plan]. [Create] stores that in a folder, and [Sweep.Run]
// carries it out: a stage for each rung of successive halving, then one in which the
// finalists are scored again, and play a tournament, on fresh deals.
// docs/experiments.md describes the file.
//
// In the folder, sweep.json is the plan with every setting written out, and has the format of the whole folder.
// Each trial is an ordinary run, with a score-*.json for each rung, for the final, and for the model as it is now if someone has
// trained it further. stages/ lists the tasks of each stage, and finals/ has the tournaments.
package sweep

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"

	"github.com/rlcard/rlcard/internal/fields"
	"github.com/rlcard/rlcard/train"
)

// format is the version of a sweep's file and of its folder.
const format = 1

// Plan is all that decides a sweep. Each candidate has a trial for each seed.
type Plan struct {
	Format     int         `json:"format"`
	Seed       uint64      `json:"seed"`
	Seeds      []uint64    `json:"seeds"`
	Against    string      `json:"against"`
	Model      string      `json:"model,omitempty"` // a digest of Against, if it is a model, so that a resume cannot mix two
	Games      int         `json:"games"`           // for each score that picks; 0 for the table's default
	FinalGames int         `json:"final_games"`     // for each score on fresh deals; 0 for Games
	Finalists  int         `json:"finalists"`
	Rungs      int         `json:"rungs"`
	Factor     int         `json:"factor"`
	Candidates []Candidate `json:"candidates"`
	// Pins has what each agent that the plan names stood for, by its name and table. It is no part of the plan's digest.
	Pins map[string]string `json:"agents,omitzero"`

	named []namedAgent // of a plan that has just been parsed
}

// Candidate is one set of settings.
type Candidate struct {
	Name     string         `json:"name"` // the settings that the sweep varies
	Settings map[string]any `json:"settings"`
	Config   train.Config   `json:"config"`
	// FineTuning, in a stored plan that has it, is what the trials train by in place of Config.
	FineTuning *train.Config `json:"fine_tuning,omitempty"`
}

// Digest is a short name that differs between plans, but not with how their files spell the same settings.
// It names a sweep's default folder, and so does not change with the defaults.
func (p *Plan) Digest() string {
	bare := *p
	bare.Pins, bare.Candidates = nil, make([]Candidate, len(p.Candidates))
	for i, c := range p.Candidates {
		bare.Candidates[i].Config = c.atFirstDefaults()
	}
	return digest(bare)
}

// atFirstDefaults returns the config with each setting that was left out at its first default, with no regard to fine-tuning.
func (c *Candidate) atFirstDefaults() train.Config {
	first := train.DefaultsOf(1)
	config := c.Config.AsBegun(first)
	for _, name := range []string{"learning-rate", "entropy", "final-entropy"} {
		if _, given := c.Settings[name]; !given && config.Init != "" {
			field, _ := fields.Find(&config, name)
			usual, _ := fields.Find(&first, name)
			field.Take(usual)
		}
	}
	return config
}

func digest(value any) string {
	data, _ := json.Marshal(value) // checked settings hold nothing that JSON cannot
	return fmt.Sprintf("%.8x", sha256.Sum256(data))
}

// Trials returns the number of runs in the sweep.
func (p *Plan) Trials() int { return len(p.Candidates) * len(p.Seeds) }

func (p *Plan) trialsOf(candidate int) []int {
	trials := make([]int, len(p.Seeds))
	for i := range trials {
		trials[i] = candidate*len(p.Seeds) + i
	}
	return trials
}

func (p *Plan) config(trial int) train.Config {
	c := &p.Candidates[trial/len(p.Seeds)]
	config := *cmp.Or(c.FineTuning, &c.Config)
	config.Seed = p.Seeds[trial%len(p.Seeds)]
	return config
}

// share returns how much of its budget a trial has had at the end of a rung.
func (p *Plan) share(rung int) float64 {
	return 1 / math.Pow(float64(p.Factor), float64(p.Rungs-1-rung))
}

// groups lists the candidates of each table. Scores at different tables do not
// compare, so each group is halved apart from the others, and has its own final.
func (p *Plan) groups() (groups [][]int) {
	index := map[string]int{}
	for candidate := range p.Candidates {
		table := fmt.Sprint(p.Candidates[candidate].Config.Table)
		if _, known := index[table]; !known {
			index[table], groups = len(groups), append(groups, nil)
		}
		groups[index[table]] = append(groups[index[table]], candidate)
	}
	return groups
}
