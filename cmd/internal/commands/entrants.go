package commands

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/store"
	"github.com/rlcard/rlcard/train"
	"github.com/rlcard/rlcard/train/tournament"
)

// withSnapshots puts each run's snapshots before it, apart from one that is its final model.
// Those of a run that has a label are labelled by it and by their decisions.
func withSnapshots(entrants []tournament.Entrant, game env.Game) (all []tournament.Entrant, err error) {
	found := false
	for _, e := range entrants {
		if run := agents.ParseName(e.Name); run.Kind == "" { // a search is entered once
			final := agents.Digest(run.Model, game)
			for _, snapshot := range train.Snapshots(run.Model) {
				if found = true; agents.Digest(snapshot, game) == final {
					continue
				}
				label := e.Label
				if decisions, _, _ := strings.Cut(filepath.Base(snapshot), "."); label != "" {
					label += " at " + cmp.Or(strings.TrimLeft(decisions, "0"), "0")
				}
				all = append(all, tournament.Entrant{Name: snapshot + e.Name[len(run.Model):], Label: label})
			}
		}
		all = append(all, e)
	}
	if !found {
		return nil, usagef("--snapshots needs the folder of a run that has kept some")
	}
	return all, nil
}

// labelled finds LABEL=AGENT. A label has none of the marks of a path or of an agent's parameters.
var labelled = regexp.MustCompile(`^([^=:?/\\]+)=(.+)$`)

// readEntrants takes the labels off the entrants' names, and gives those of --name to the first that have none.
// What names a file or a folder, such as lr=0.1, has no label.
func readEntrants(words, given []string) (entrants []tournament.Entrant, err error) {
	for _, name := range words {
		label := ""
		if parts := labelled.FindStringSubmatch(name); parts != nil && !store.Exists(agents.ParseName(name).Model) {
			label, name = parts[1], parts[2]
		} else if len(given) > 0 {
			label, given = given[0], given[1:]
		}
		entrants = append(entrants, tournament.Entrant{Name: name, Label: strings.TrimSpace(label)})
	}
	if len(given) > 0 {
		return nil, usagef("--name %.40q is left over: each labels the next agent that has no label", given[0])
	}
	return entrants, nil
}

func namesOf(entrants []tournament.Entrant) (names []string) {
	for _, e := range entrants {
		names = append(names, e.Name)
	}
	return names
}
