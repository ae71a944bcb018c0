package commands

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/train"
)

// withSnapshots puts each run's snapshots before it, apart from one that is its final model.
func withSnapshots(names []string) (all []string, err error) {
	found := false
	for _, name := range names {
		// A search is entered once, and a run's "?sample" goes on each of its snapshots.
		if dir, ok := agents.ModelPath(name); ok && (name == dir || strings.HasPrefix(name, dir+"?")) {
			final := modelDigest(dir)
			for _, snapshot := range train.Snapshots(dir) {
				found = true
				if modelDigest(snapshot) != final {
					all = append(all, snapshot+name[len(dir):])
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

func modelDigests(names []string) map[string]string {
	digests := map[string]string{}
	for _, name := range names {
		if _, isModel := agents.TableOf(name); isModel {
			path, _ := agents.ModelPath(name)
			digests[name] = modelDigest(path)
		}
	}
	return digests
}

// modelDigest identifies a model file, or a run's model. It is empty if there is none.
func modelDigest(path string) string {
	data, err := os.ReadFile(filepath.Join(path, agents.ModelFile))
	if err != nil {
		if data, err = os.ReadFile(path); err != nil {
			return ""
		}
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(data))
}
