package commands

import (
	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train"
)

// withSnapshots puts each run's snapshots before it, apart from one that is its final model.
func withSnapshots(names []string, game env.Game) (all []string, err error) {
	found := false
	for _, name := range names {
		if run := agents.ParseName(name); run.Kind == "" { // a search is entered once
			final := agents.Digest(name, game)
			for _, snapshot := range train.Snapshots(run.Model) {
				found = true
				if agents.Digest(snapshot, game) != final {
					all = append(all, snapshot+name[len(run.Model):])
				}
			}
		}
		all = append(all, name)
	}
	if !found {
		return nil, usagef("--snapshots needs the folder of a run that has kept some")
	}
	return all, nil
}

func modelDigests(names []string, game env.Game) map[string]string {
	digests := map[string]string{}
	for _, name := range names {
		if _, isModel := agents.TableOf(name); isModel {
			digests[name] = agents.Digest(name, game)
		}
	}
	return digests
}
