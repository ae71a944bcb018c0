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
	"github.com/rlcard/rlcard/internal/words"
)

// The newest formats of a plan and of a result.
const planFormat, resultFormat = 2, 1

// The files of a folder.
const (
	shardDir     = "shards"
	resultFile   = "result.json"
	csvFile      = "result.csv"
	markdownFile = "result.md"
)

var kind = store.Kind{
	Name: "tournament", Plan: "tournament.json", Format: planFormat,
	Files: []string{shardDir + "/*.json", resultFile, csvFile, markdownFile, "report.html", "config.json"},
}

// Folder is a tournament on disk. Playing its shards needs no lock: each
// is written whole, and whoever writes it writes the same.
type Folder struct {
	Dir  string
	Plan Plan

	game   env.Game
	design *design
}

func newFolder(dir string, plan Plan) (*Folder, error) {
	game, err := env.Make(plan.Table.Game, plan.Table.Options)
	if err = cmp.Or(err, plan.check()); err != nil {
		return nil, errors.New(filepath.Join(dir, kind.Plan) + ": " + err.Error()) // no ErrBadPlan, since the fault is the file's
	}
	plan.Table, plan.fresh = game.Spec().Table, false
	for len(plan.Labels) > 0 && plan.Labels[len(plan.Labels)-1] == "" {
		plan.Labels = plan.Labels[:len(plan.Labels)-1]
	}
	return &Folder{Dir: dir, Plan: plan, game: game, design: newDesign(plan, game.Spec().Players)}, nil
}

// Create stores a plan in a folder, unless that has one, for a [Job] to play. It pins no agents.
func Create(dir string, plan Plan) (*Folder, error) {
	held, err := kind.Open(dir)
	if err != nil {
		return nil, err
	}
	defer held.Close()
	if !held.Begun {
		if err := held.WritePlan(plan); err != nil {
			return nil, err
		}
	}
	return Open(dir)
}

// Exists reports whether a folder holds a tournament, finished or not.
func Exists(dir string) bool { return kind.In(dir) }

// Open reads the plan of a tournament.
func Open(dir string) (*Folder, error) {
	var plan Plan
	if err := kind.ReadPlan(dir, &plan); err != nil {
		return nil, err
	}
	return newFolder(dir, plan)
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
	s.Parts = slices.DeleteFunc(s.Parts, func(p *part) bool { return p.hasAny(f.Plan.Dropped...) }) // a worker may have been late
	return s, nil
}

func (f *Folder) writeShard(s *shard) error {
	s.Format, s.Plan = shardFormat, f.Plan.origin().digest()
	return store.WriteJSON(f.path(shardFile(s.Number)), s, "")
}

// Pending lists the shards that lack games. A damaged one is left for [Folder.Merge] to report.
func (f *Folder) Pending() (shards []int) {
	for number := range f.Plan.shards() {
		if s, err := f.readShard(number); err == nil && len(s.lacks(f.design)) > 0 {
			shards = append(shards, number)
		}
	}
	return shards
}

// play plays the games that some shards lack, and saves each shard as it ends.
func (f *Folder) play(ctx context.Context, shards []int, p players) error {
	q := queue{plan: f.Plan, design: f.design}
	for _, number := range slices.Compact(slices.Sorted(slices.Values(shards))) {
		if number < 0 || number >= f.Plan.shards() {
			return fmt.Errorf("there is no shard %d: they run from 0 to %d", number, f.Plan.shards()-1)
		}
		s, err := f.readShard(number)
		if err != nil {
			return err
		}
		q.add(number, s.lacks(f.design))
	}
	return q.play(ctx, f.game, p, func(number int, parts []*part) error {
		s, err := f.readShard(number) // another process may have played it meanwhile
		if err != nil || len(s.lacks(f.design)) == 0 {
			return err
		}
		s.add(parts)
		return f.writeShard(s)
	})
}

// mergeAlone is Merge while no other process may amend the folder.
func (f *Folder) mergeAlone(ctx context.Context) (*Result, error) {
	held, err := kind.Open(f.Dir)
	if err != nil {
		return nil, err
	}
	defer held.Close()
	return f.Merge(ctx)
}

// Merge sums up the shards once all are played, and saves the result as JSON, CSV and Markdown.
func (f *Folder) Merge(ctx context.Context) (*Result, error) {
	sums := newTotals(f.Plan, f.design)
	for number := range f.Plan.shards() {
		s, err := f.readShard(number)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		if len(s.lacks(f.design)) > 0 {
			return nil, fmt.Errorf("%d of the %d shards in %s are still to be played", len(f.Pending()), f.Plan.shards(), f.Dir)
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
	if err := store.ReadJSON(path, resultFormat, r); errors.Is(err, fs.ErrNotExist) && Exists(dir) {
		return nil, fmt.Errorf("the tournament in %s is not finished: continue it with %s tournament --resume", dir, words.Program)
	} else if err != nil {
		return nil, err
	}
	return r, nil
}
