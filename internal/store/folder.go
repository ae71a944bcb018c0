package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

// Kind is a kind of job that keeps its work in a folder, and can be resumed from it.
type Kind struct {
	Name   string // such as "tournament"
	Plan   string // the file that says which job the folder holds
	Format int    // the newest of the plan's
	// Files are patterns, such as "shards/*.json", for all else that the job writes.
	Files []string
}

// In reports whether a folder holds a job of this kind, finished or not.
func (k Kind) In(dir string) bool { return Exists(filepath.Join(dir, k.Plan)) }

// ReadPlan needs no lock, since a plan is replaced whole.
func (k Kind) ReadPlan(dir string, dst any) error {
	err := ReadJSON(filepath.Join(dir, k.Plan), k.Format, dst)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no %s in %s: %w", k.Name, dir, err)
	}
	return err
}

// Folder is a job's folder, which no other process can open until it is closed.
type Folder struct {
	Dir string
	// Begun reports that the folder had a plan when it was opened.
	Begun bool

	kind   Kind
	unlock func()
}

// Open locks a folder, which it makes if need be, and removes the drafts that a killed process left.
// It refuses a folder that has no plan, and yet has files that the job would replace.
func (k Kind) Open(dir string) (*Folder, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	unlock, err := Lock(dir)
	if err != nil {
		return nil, err
	}
	f := &Folder{Dir: dir, Begun: k.In(dir), kind: k, unlock: unlock}
	for _, pattern := range k.Files {
		top, _, _ := strings.Cut(pattern, "/")
		if _, err := os.Lstat(f.Path(top)); err == nil && !f.Begun {
			unlock()
			return nil, fmt.Errorf("%s already holds %s, and a %s needs a folder of its own: choose another folder", dir, top, k.Name)
		}
	}
	for _, pattern := range append([]string{k.Plan}, k.Files...) {
		drafts, _ := fs.Glob(os.DirFS(dir), path.Join(path.Dir(pattern), DraftPrefix+path.Base(pattern)+"*")) // fails only on a bad pattern
		for _, draft := range drafts {
			_ = os.Remove(f.Path(draft)) // one that stays does no harm
		}
	}
	return f, nil
}

// Close frees the folder.
func (f *Folder) Close() { f.unlock() }

// Path returns the path of a file in the folder.
func (f *Folder) Path(name string) string { return filepath.Join(f.Dir, name) }

// ReadPlan reads the plan of a folder that has begun.
func (f *Folder) ReadPlan(dst any) error { return f.kind.ReadPlan(f.Dir, dst) }

// WritePlan makes the folder a job's, or amends that job.
func (f *Folder) WritePlan(plan any) error { return WriteJSON(f.Path(f.kind.Plan), plan, "  ") }

// Compare refuses to take one job for another, and names the first thing that differs.
// It is given those parts of the two plans that must stay as they are.
func (f *Folder) Compare(stored, wanted any) error {
	if found := difference("", asJSON(stored), asJSON(wanted)); found != "" {
		return fmt.Errorf("%s holds another %s, whose %s: undo the change to continue it, or choose another folder", f.Dir, f.kind.Name, found)
	}
	return nil
}

func asJSON(value any) (tree any) {
	data, _ := json.Marshal(value) // a plan is stored as JSON
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber() // a seed has more digits than a float
	_ = decoder.Decode(&tree)
	return tree
}

// difference returns words such as "table.players is 4, not 5", or "" if two trees are equal.
func difference(at string, stored, wanted any) string {
	if reflect.DeepEqual(stored, wanted) {
		return ""
	}
	old, isObject := stored.(map[string]any)
	if now, ok := wanted.(map[string]any); ok && isObject {
		for _, key := range slices.Concat(slices.Sorted(maps.Keys(old)), slices.Sorted(maps.Keys(now))) {
			if found := difference(strings.TrimPrefix(at+"."+key, "."), old[key], now[key]); found != "" {
				return found
			}
		}
		return ""
	}
	return fmt.Sprintf("%s is %s, not %s", at, describe(stored), describe(wanted))
}

func describe(value any) string {
	if value == nil {
		return "unset"
	}
	data, _ := json.Marshal(value) // it came from JSON
	return fmt.Sprintf("%.80s", data)
}
