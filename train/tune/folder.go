package tune

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/store"
)

// format is the version of tune.json.
const format = 1

// plan is all that decides the candidates and their scores.
type plan struct {
	Table      env.Table   `json:"table"`
	Agent      string      `json:"agent"`
	Parameters []Parameter `json:"parameters"`
	Start      []float64   `json:"start"`
	Against    string      `json:"against"`
	Seed       uint64      `json:"seed"`
	Digests    [2]string   `json:"digests"` // of the agent's files, and of the opponent's
}

// folder is what tune.json holds. The method needs no state of its own: it is told the same scores again.
type folder struct {
	Format      int           `json:"format"`
	Plan        plan          `json:"plan"`
	Generations [][]Candidate `json:"generations"`

	path   string // "" for a search that is not kept
	unlock func()
}

func (s *search) openFolder() (f *folder, err error) {
	want := plan{
		s.game.Spec().Table, s.space.template, s.space.parameters, s.space.start, s.Against, s.Seed,
		[2]string{agents.Digest(s.space.name(s.space.start), s.game), agents.Digest(s.Against, s.game)},
	}
	f = &folder{Format: format, Plan: want, unlock: func() {}}
	if s.Dir == "" {
		return f, nil
	}
	if err := os.MkdirAll(s.Dir, 0o777); err != nil {
		return nil, err
	}
	if f.unlock, err = store.Lock(s.Dir); err != nil {
		return nil, err
	}
	stored := folder{path: filepath.Join(s.Dir, "tune.json")}
	if err = store.ReadJSON(stored.path, format, &stored); err == nil {
		err = stored.check(want)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		f.unlock()
		return nil, err
	}
	f.path, f.Generations = stored.path, stored.Generations
	return f, nil
}

// check refuses to continue any search but the one that was planned.
func (f *folder) check(want plan) error {
	stored, size := f.Plan, population(len(want.Parameters))
	stored.Digests = want.Digests
	a, _ := json.Marshal(stored) // both hold finite numbers
	b, _ := json.Marshal(want)
	switch {
	case !slices.Equal(a, b):
		return fmt.Errorf("%s holds another search, of %s against %s with seed %d: give that search's command, or choose another folder",
			f.path, stored.Agent, stored.Against, stored.Seed)
	case f.Plan.Digests != want.Digests:
		return fmt.Errorf("the files of the agent or of its opponent have changed since the search in %s began: choose another folder", f.path)
	}
	for _, generation := range f.Generations {
		if len(generation) != size || slices.ContainsFunc(generation, func(c Candidate) bool { return len(c.Values) != len(want.Parameters) }) {
			return fmt.Errorf("%s is %w: delete it to start again", f.path, store.ErrDamaged)
		}
	}
	return nil
}

func (f *folder) add(generation []Candidate) error {
	if f.Generations = append(f.Generations, generation); f.path == "" {
		return nil
	}
	return store.WriteJSON(f.path, f, "")
}
