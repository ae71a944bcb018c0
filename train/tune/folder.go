package tune

import (
	"context"
	"fmt"
	"slices"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/job"
	"github.com/rlcard/rlcard/internal/store"
)

var kind = store.Kind{Name: "search", Plan: "tune.json", Format: 2}

// Exists reports whether a folder holds a search.
func Exists(dir string) bool { return kind.In(dir) }

// plan is all that decides the candidates and their scores.
type plan struct {
	Table      env.Table   `json:"table"`
	Agent      string      `json:"agent"`
	Parameters []Parameter `json:"parameters"`
	Start      []float64   `json:"start"`
	Against    string      `json:"against"`
	Seed       uint64      `json:"seed"`
	Pins       [2]string   `json:"digests"` // of the agent at its start, and of the opponent
}

// folder is what tune.json holds. The method needs no state of its own: it is told the same scores again.
type folder struct {
	Format int  `json:"format"`
	Plan   plan `json:"plan"`
	// Inherited counts the first generations, which another method drew for a file of format 1. The search goes on from their winner.
	Inherited   int           `json:"inherited,omitempty"`
	Generations [][]Candidate `json:"generations"`

	held *store.Folder // nil for a search that is not kept
}

// openFolder takes up the search in s.Dir, if there is one, with the version of its opponent.
func (s *search) openFolder(ctx context.Context) (f *folder, err error) {
	want := plan{Table: s.game.Spec().Table, Agent: s.space.template, Parameters: s.space.parameters, Start: s.space.start, Against: s.Against, Seed: s.Seed}
	if f = (&folder{Plan: want}); s.Dir == "" {
		return f, nil
	}
	if f.held, err = kind.Open(s.Dir); err != nil {
		return nil, err
	}
	if f.held.Begun {
		err = f.takeUp(want)
		s.Against = job.AsBegun(s.Against, s.game, f.Plan.Pins[1])
	}
	if err == nil {
		err = s.pin(ctx, f)
	}
	if err != nil {
		f.close()
	}
	return f, err
}

// takeUp reads the stored search, and refuses any but the one that is wanted.
func (f *folder) takeUp(want plan) error {
	f.Plan = plan{}
	if err := f.held.ReadPlan(f); err != nil {
		return err
	}
	if f.Format == 1 {
		f.Inherited = len(f.Generations)
	}
	if err := f.held.Compare(f.Plan.ranges(), want.ranges()); err != nil {
		return fmt.Errorf("%w\nA search draws each generation within its ranges, and learns its next steps from them. A new one can begin at its winner, with --start", err)
	}
	stored := f.Plan
	stored.Pins = want.Pins
	if err := f.held.Compare(stored, want); err != nil {
		return err
	}
	if f.Inherited < 0 || f.Inherited > len(f.Generations) || slices.ContainsFunc(f.Generations, func(generation []Candidate) bool {
		return len(generation) != population(len(want.Parameters)) ||
			slices.ContainsFunc(generation, func(c Candidate) bool { return len(c.Values) != len(want.Parameters) })
	}) {
		return fmt.Errorf("%s is %w: delete it to start again", f.held.Path(kind.Plan), store.ErrDamaged)
	}
	return nil
}

func (p plan) ranges() any {
	byName := map[string]Parameter{}
	for _, parameter := range p.Parameters {
		byName[parameter.Name] = parameter
	}
	return map[string]any{"parameter": byName}
}

// pin notes who plays a new search, and refuses to mix other players' scores into one that has begun.
func (s *search) pin(ctx context.Context, f *folder) error {
	quiet := s.Agents
	quiet.Notice = nil
	for i, name := range []string{s.space.name(s.space.start), s.Against} {
		pin, err := job.Pin(ctx, name, s.game, quiet)
		if err != nil && (i > 0 || ctx.Err() != nil) {
			return err
		} else if err != nil { // the starting point may crash, as any candidate may
			pin = agents.Digest(name, s.game)
		}
		if !f.held.Begun {
			f.Plan.Pins[i] = pin
		} else if !job.Same(name, s.game, f.Plan.Pins[i], pin) {
			return fmt.Errorf("%s has changed, in its files or its play, since the search in %s began: choose another folder", name, s.Dir)
		}
	}
	return nil
}

func (f *folder) add(generation []Candidate) error {
	if f.Format, f.Generations = kind.Format, append(f.Generations, generation); f.held == nil {
		return nil
	}
	return store.WriteJSON(f.held.Path(kind.Plan), f, "")
}

func (f *folder) close() {
	if f.held != nil {
		f.held.Close()
	}
}
