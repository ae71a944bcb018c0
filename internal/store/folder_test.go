package store

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var trial = Kind{Name: "trial", Plan: "plan.json", Format: 1, Files: []string{"parts/*.json", "result.json"}}

func TestAFolderHasOneJobAtATime(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	first, err := trial.Open(dir)
	must(t, err)
	if _, err := trial.Open(dir); !errors.Is(err, ErrLocked) || first.Begun {
		t.Errorf("a second job got %v", err)
	}
	must(t, first.WritePlan(map[string]int{"format": 1, "seed": 7}))
	first.Close()

	second, err := trial.Open(dir)
	must(t, err)
	defer second.Close()
	var plan struct{ Seed int }
	if must(t, second.ReadPlan(&plan)); !second.Begun || plan.Seed != 7 {
		t.Errorf("got %+v", plan)
	}
}

func TestOpeningRemovesOnlyTheJobsOwnDrafts(t *testing.T) {
	dir := t.TempDir()
	must(t, WriteJSON(filepath.Join(dir, "parts", "1.json"), 1, ""))
	if _, err := trial.Open(dir); err == nil || !strings.Contains(err.Error(), "already holds parts") {
		t.Errorf("a folder with someone else's files gave %v", err)
	}
	must(t, os.WriteFile(filepath.Join(dir, trial.Plan), nil, 0o666))
	for _, name := range []string{"plan.json", "parts/2.json", "result.json", "notes.txt"} {
		draft, err := Create(filepath.Join(dir, name))
		must(t, err)
		must(t, draft.draft.Close())
	}
	f, err := trial.Open(dir)
	must(t, err)
	f.Close()
	top, _ := filepath.Glob(filepath.Join(dir, DraftPrefix+"*"))
	if parts, _ := os.ReadDir(filepath.Join(dir, "parts")); len(parts) != 1 || len(top) != 1 || !strings.Contains(top[0], "notes.txt") {
		t.Errorf("left %v and %v", top, parts)
	}
}

func TestComparingNamesTheDifference(t *testing.T) {
	type object = map[string]any
	f, stored := &Folder{kind: trial}, object{"seed": uint64(1 << 60), "table": object{"players": 4}}
	must(t, f.Compare(stored, stored))
	for want, other := range map[string]object{
		"table.players is 4, not 5":           {"seed": uint64(1 << 60), "table": object{"players": 5}},
		"table.hand is unset, not 7":          {"seed": uint64(1 << 60), "table": object{"players": 4, "hand": 7}},
		"seed is 1152921504606846976, not 11": {"seed": uint64(1<<60 + 1), "table": object{"players": 4}},
	} {
		if err := f.Compare(stored, other); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
