package sweep

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/job"
	"github.com/rlcard/rlcard/internal/store"
	"github.com/rlcard/rlcard/train"
)

// namedAgent is an agent that a plan names, at a table.
type namedAgent struct {
	name string
	game env.Game
}

// key is the agent's among a plan's pins.
func (a namedAgent) key() string { return fmt.Sprintf("%s, at %v", a.name, a.game.Spec().Table) }

// checkContinues refuses a plan whose trials could not be compared with those of a stored one.
func (p *Plan) checkContinues(held *store.Folder, stored *Plan) error {
	for _, a := range p.named {
		if then := stored.Pins[a.key()]; job.AsBegun(a.name, a.game, then) == a.name && then != "" && !job.Same(a.name, a.game, then, p.Pins[a.key()]) {
			return fmt.Errorf("%s holds a sweep that began with another version of %s: put that back, or choose another folder", held.Dir, a.name)
		}
	}
	// Each is the plan with its candidates by their numbers, as a difference is then named.
	type comparable struct {
		Plan
		Pins       any                     `json:"agents"`
		Candidates int                     `json:"candidates"`
		Trials     map[string]train.Config `json:"trials"`
	}
	old := comparable{Plan: *stored, Candidates: len(stored.Candidates), Trials: map[string]train.Config{}}
	own := comparable{Plan: *p, Candidates: len(p.Candidates), Trials: map[string]train.Config{}}
	for i, c := range stored.Candidates[:min(old.Candidates, own.Candidates)] {
		begun, id := *cmp.Or(c.FineTuning, &c.Config), candidateID(i)
		old.Trials[id], own.Trials[id] = begun, p.Candidates[i].Config.AsBegun(begun)
		if begun.Format == 1 && c.FineTuning == nil && begun.Init != "" { // its trials take no gentler defaults
			own.Trials[id] = p.Candidates[i].atFirstDefaults()
		}
	}
	return held.Compare(old, own)
}

// asBegun returns the name of an agent, with the version of any built-in model that the sweep began with.
func (p *Plan) asBegun(name string, table env.Table) string {
	game, err := env.Make(table.Game, table.Options)
	if err != nil {
		return name // whoever plays at the table reports that
	}
	return job.AsBegun(name, game, p.Pins[namedAgent{name, game}.key()])
}

// runConfig returns the config of a trial's run: its own, once it has begun.
func (s *Sweep) runConfig(trial int) train.Config {
	if stored, err := train.ReadConfig(s.runDir(trial)); err == nil {
		return stored
	}
	config := s.plan.config(trial)
	config.Init, config.Opponents = s.plan.asBegun(config.Init, config.Table), slices.Clone(config.Opponents)
	for _, name := range playersOf(&config) {
		*name = s.plan.asBegun(*name, config.Table)
	}
	return config
}
