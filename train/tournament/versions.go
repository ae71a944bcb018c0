package tournament

import (
	"fmt"
	"slices"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/models/pretrained"
)

// Resolve returns, for some names, the names to start their agents by, and their digests for a Plan.
// Where this plan has played an earlier version of a built-in model, that version goes
// on playing, unless it is to be replayed. The zero Plan has played nothing.
func (p Plan) Resolve(game env.Game, names []string, replay ...string) (playing []string, digests map[string]string) {
	forgotten, _ := p.find(replay) // Create reports a name that is unknown
	digests = map[string]string{}
	for _, name := range names {
		plays := name
		if at := slices.Index(p.Agents, name); at >= 0 && !slices.Contains(forgotten, at) {
			plays = p.sameVersion(name, game)
		}
		if digest := agents.Digest(plays, game); digest != "" {
			digests[name] = digest
		}
		playing = append(playing, plays)
	}
	return playing, digests
}

// sameVersion returns the name of one of the plan's agents, with the version of its built-in model if that is no longer the newest.
func (p Plan) sameVersion(name string, game env.Game) string {
	parsed := agents.ParseName(name)
	if parsed.Model != "pretrained" {
		return name
	}
	then := p.knownDigest(name, game)
	for version := 1; version < pretrained.Version() && agents.Digest(name, game) != then; version++ {
		if earlier := parsed.WithModel(fmt.Sprint("pretrained:v", version)); then != "" && agents.Digest(earlier, game) == then {
			return earlier
		}
	}
	return name
}

// knownDigest returns "" for a name whose digest was not kept. Plans kept none for the first built-in models.
func (p Plan) knownDigest(name string, game env.Game) string {
	if parsed := agents.ParseName(name); p.Digests[name] == "" && parsed.Model == "pretrained" {
		return agents.Digest(parsed.WithModel("pretrained:v1"), game)
	}
	return p.Digests[name]
}

// Changed lists the agents, by their index, whose digests the plan knows to have been other than these.
func (p Plan) Changed(game env.Game, digests map[string]string) (changed []int) {
	for agent, name := range p.Agents {
		untracked := p.Digests[name] == "" && digests[name] == ""
		if then := p.knownDigest(name, game); !untracked && then != "" && then != digests[name] {
			changed = append(changed, agent)
		}
	}
	return changed
}
