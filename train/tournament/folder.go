package tournament

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/store"
)

// format is the version of a plan's file and a result's, and of which games a plan stands for.
const format = 1

// The files of a folder.
const (
	planFile     = "tournament.json"
	shardDir     = "shards"
	resultFile   = "result.json"
	csvFile      = "result.csv"
	markdownFile = "result.md"
)

// Folder is a tournament on disk. Playing its shards needs no lock: each
// is written whole, and whoever writes it writes the same.
type Folder struct {
	Dir  string
	Plan Plan
	Game env.Game

	design *design
}

func newFolder(dir string, plan Plan) (*Folder, error) {
	if err := plan.Check(); err != nil {
		return nil, err
	}
	game, err := env.Make(plan.Table.Game, plan.Table.Options)
	if err != nil {
		return nil, err
	}
	plan.Format, plan.Table = format, game.Spec().Table
	for len(plan.Labels) > 0 && plan.Labels[len(plan.Labels)-1] == "" {
		plan.Labels = plan.Labels[:len(plan.Labels)-1]
	}
	return &Folder{Dir: dir, Plan: plan, Game: game, design: newDesign(plan, game.Spec().Players)}, nil
}

// Create starts a tournament in a folder, or takes up the one that is there. The plan may
// then add agents and labels, or end a gauntlet. The Folder's own plan has the agents in the
// order in which they joined. An agent whose digest has changed is a [ChangedError], unless
// it is among those to replay, whose games are forgotten.
func Create(dir string, plan Plan, replay ...string) (*Folder, error) {
	f, err := newFolder(dir, plan)
	if err != nil {
		return nil, err
	}
	if Exists(dir) {
		old, err := Open(dir)
		if err != nil {
			return nil, err
		}
		return old.amend(f.Plan, replay)
	}
	for _, name := range []string{shardDir, resultFile, csvFile, markdownFile, "report.html", "config.json"} {
		if store.Exists(f.path(name)) && !Exists(dir) {
			return nil, fmt.Errorf("%s already holds %s, and a tournament needs a folder of its own: choose another folder", dir, name)
		}
	}
	return f, store.WriteJSON(f.path(planFile), f.Plan, "  ")
}

// Exists reports whether a folder holds a tournament, finished or not.
func Exists(dir string) bool { return store.Exists(filepath.Join(dir, planFile)) }

// Open opens a folder that Create made.
func Open(dir string) (*Folder, error) {
	var plan Plan
	path := filepath.Join(dir, planFile)
	if err := store.ReadJSON(path, format, &plan); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no tournament in %s: it has no %s", dir, planFile)
	} else if err != nil {
		return nil, err
	}
	f, err := newFolder(dir, plan)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

func (f *Folder) path(name string) string { return filepath.Join(f.Dir, name) }

func shardFile(number int) string { return filepath.Join(shardDir, fmt.Sprintf("%03d.json", number)) }

// readShard returns a shard with no parts for one that has no file.
func (f *Folder) readShard(number int) (*shard, error) {
	var file struct {
		shard
		part // of format 1
	}
	s, path, digest := &file.shard, f.path(shardFile(number)), f.Plan.origin().digest()
	err := store.ReadJSON(path, shardFormat, &file)
	if errors.Is(err, fs.ErrNotExist) {
		return &shard{Format: shardFormat, Number: number}, nil
	}
	if s.Format == 1 {
		file.Agents = upTo(len(f.Plan.Agents))
		s.Parts, digest = []*part{&file.part}, f.Plan.digest()
	}
	unfit := func(p *part) bool { return !p.fits(len(f.Plan.Agents)) }
	if err == nil && (s.Plan != digest || s.Number != number || slices.ContainsFunc(s.Parts, unfit)) {
		err = fmt.Errorf("%s is not shard %d of this tournament", path, number)
	}
	if err != nil {
		return nil, fmt.Errorf("%w; delete it to have it played again", err)
	}
	return s, nil
}

func (f *Folder) writeShard(s *shard) error {
	s.Format, s.Plan = shardFormat, f.Plan.origin().digest()
	return store.WriteJSON(f.path(shardFile(s.Number)), s, "")
}

// agenda lists what some shards lack.
func (f *Folder) agenda(shards []int) (*agenda, error) {
	a := &agenda{plan: f.Plan, design: f.design}
	for _, number := range shards {
		if number < 0 || number >= f.Plan.Shards() {
			return nil, fmt.Errorf("there is no shard %d: they run from 0 to %d", number, f.Plan.Shards()-1)
		}
		s, err := f.readShard(number)
		if err != nil {
			return nil, err
		}
		a.add(number, s.lacks(f.design))
	}
	return a, nil
}

// Pending lists the shards that lack games. A damaged one is left for [Folder.Merge] to report.
func (f *Folder) Pending() (shards []int) {
	for number := range f.Plan.Shards() {
		if s, err := f.readShard(number); err == nil && len(s.lacks(f.design)) > 0 {
			shards = append(shards, number)
		}
	}
	return shards
}

// Play plays the games that some shards lack, and saves each shard as it ends.
// Progress counts all other games as done.
func (f *Folder) Play(ctx context.Context, shards []int, players Players) error {
	a, err := f.agenda(slices.Compact(slices.Sorted(slices.Values(shards))))
	if err != nil || a.games == 0 {
		return err
	}
	if len(players.Agents) != len(f.Plan.Agents) {
		return fmt.Errorf("the tournament has %d agents, not %d", len(f.Plan.Agents), len(players.Agents))
	}
	return a.play(ctx, f.Game, players, func(number int, parts []*part) error {
		s, err := f.readShard(number) // another process may have played it meanwhile
		if err != nil || len(s.lacks(f.design)) == 0 {
			return err
		}
		s.add(parts)
		return f.writeShard(s)
	})
}

// Finish plays all that the folder lacks, while no other process may amend it, and merges it.
func (f *Folder) Finish(ctx context.Context, players Players) (*Result, error) {
	unlock, err := store.Lock(f.Dir)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if err := f.Play(ctx, upTo(f.Plan.Shards()), players); ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil {
		return nil, f.withdraw(err)
	}
	return f.Merge(ctx)
}

// Merge sums up the shards once all are played, and saves the result as JSON, CSV and Markdown.
func (f *Folder) Merge(ctx context.Context) (*Result, error) {
	sums := newTotals(f.Plan, f.design)
	for number := range f.Plan.Shards() {
		s, err := f.readShard(number)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		if len(s.lacks(f.design)) > 0 {
			return nil, fmt.Errorf("%d of the %d shards in %s are still to be played", len(f.Pending()), f.Plan.Shards(), f.Dir)
		}
		sums.add(s)
	}
	r, err := sums.result(ctx)
	if err != nil {
		return nil, err
	}
	return r, errors.Join(store.WriteFile(f.path(csvFile), r.CSV()), store.WriteFile(f.path(markdownFile), r.Markdown()),
		store.WriteJSON(f.path(resultFile), r, "  "))
}

// Load reads the result of a finished tournament from its folder.
func Load(dir string) (*Result, error) {
	r, path := new(Result), filepath.Join(dir, resultFile)
	if err := store.ReadJSON(path, format, r); errors.Is(err, fs.ErrNotExist) && Exists(dir) {
		return nil, fmt.Errorf("the tournament in %s is not finished: continue it with rlcard tournament --resume", dir)
	} else if err != nil {
		return nil, err
	}
	if !r.Whole() {
		return nil, fmt.Errorf("%s is damaged: its cross table does not match its ratings", path)
	}
	return r, nil
}

// Whole reports whether a result that was read from a file has a score for every pair of its agents that met.
func (r *Result) Whole() bool {
	n := len(r.Ratings)
	if n < 2 || len(r.Cross) != n {
		return false
	}
	for a, row := range r.Cross {
		if len(row) != n {
			return false
		}
		for b, cell := range row {
			if met := a != b && (!r.Gauntlet || r.Ratings[a].Index == 0 || r.Ratings[b].Index == 0); met != (cell != nil) {
				return false
			}
		}
	}
	return !r.Gauntlet || r.challenger() >= 0
}
