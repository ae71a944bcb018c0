package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train"
)

// checkContinues refuses a plan whose trials could not be compared with those of a stored one.
func (p *Plan) checkContinues(stored *Plan) error {
	if p.Digest() != stored.Digest() || !slices.EqualFunc(p.Candidates, stored.Candidates, func(own, old Candidate) bool {
		begun := *cmp.Or(old.FineTuning, &old.Config)
		untuned := begun.Format == 1 && begun.Init != "" && old.FineTuning == nil // the digests cover it
		return untuned || digest(own.Config.AsBegun(begun)) == digest(begun)
	}) {
		return errors.New("a sweep with other settings, another --seed or another opponent")
	}
	for _, agent := range slices.Sorted(maps.Keys(stored.Agents)) {
		if now, named := p.Agents[agent]; named && now != stored.Agents[agent] {
			return fmt.Errorf("a sweep that began with another version of %s", agent)
		}
	}
	return nil
}

// asBegun returns the name of the agent that the sweep began with. A plan with no
// digests is from the first release, whose built-in models may since have been replaced.
func (p *Plan) asBegun(name string, table env.Table) string {
	parsed := agents.ParseName(name)
	if p.Agents != nil || parsed.Model != "pretrained" {
		return name
	}
	first := parsed.WithModel("pretrained:v1")
	if game, err := env.Make(table.Game, table.Options); err != nil || agents.Digest(first, game) == agents.Digest(name, game) {
		return name
	}
	return first
}

// runConfig returns the config of a trial's run: its own, once it has begun.
func (s *Sweep) runConfig(trial int) train.Config {
	if stored, err := train.ReadConfig(s.runDir(trial)); err == nil {
		return stored
	}
	config := s.plan.config(trial)
	config.Init, config.Opponents = s.plan.asBegun(config.Init, config.Table), slices.Clone(config.Opponents)
	for i, name := range config.Opponents {
		config.Opponents[i] = s.plan.asBegun(name, config.Table)
	}
	return config
}
