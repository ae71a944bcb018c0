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
)

// withSnapshots puts each run's snapshots before it, apart from one that is its final model.
// Those of a run that has a label are labelled by it and by their decisions.
func withSnapshots(names, labels []string, game env.Game) (allNames, allLabels []string, err error) {
	found := false
	for i, name := range names {
		if run := agents.ParseName(name); run.Kind == "" { // a search is entered once
			final := agents.Digest(name, game)
			for _, snapshot := range train.Snapshots(run.Model) {
				if found = true; agents.Digest(snapshot, game) == final {
					continue
				}
				label := labels[i]
				if decisions, _, _ := strings.Cut(filepath.Base(snapshot), "."); label != "" {
					label += " at " + cmp.Or(strings.TrimLeft(decisions, "0"), "0")
				}
				allNames, allLabels = append(allNames, snapshot+name[len(run.Model):]), append(allLabels, label)
			}
		}
		allNames, allLabels = append(allNames, name), append(allLabels, labels[i])
	}
	if !found {
		return nil, nil, usagef("--snapshots needs the folder of a run that has kept some")
	}
	return allNames, allLabels, nil
}

// labelled finds LABEL=AGENT. A label has none of the marks of a path or of an agent's parameters.
var labelled = regexp.MustCompile(`^([^=:?/\\]+)=(.+)$`)

// cutLabels takes the labels off the entrants' names, and gives those of --name to the first that have none.
// What names a file or a folder, such as lr=0.1, has no label.
func cutLabels(entrants, given []string) (names, labels []string, err error) {
	for _, name := range entrants {
		label := ""
		if parts := labelled.FindStringSubmatch(name); parts != nil && !store.Exists(agents.ParseName(name).Model) {
			label, name = parts[1], parts[2]
		} else if len(given) > 0 {
			label, given = given[0], given[1:]
		}
		names, labels = append(names, name), append(labels, strings.TrimSpace(label))
	}
	if len(given) > 0 {
		return nil, nil, usagef("--name %.40q is left over: each labels the next agent that has no label", given[0])
	}
	return names, labels, nil
}
