package tournament

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/store"
)

// format is the version of a folder's files, and of which games a plan stands for.
const format = 1

// The files of a folder.
const (
	planFile     = "tournament.json"
	shardDir     = "shards"
	resultFile   = "result.json"
	csvFile      = "result.csv"
	markdownFile = "result.md"
)

// Folder is a tournament on disk. It needs no lock: each file is written whole,
// and whoever writes it writes the same.
type Folder struct {
	Dir  string
	Plan Plan
	Game env.Game

	digest string // of the plan
	design *design
}

func newFolder(dir string, plan Plan) (*Folder, error) {
	if err := plan.check(); err != nil {
		return nil, err
	}
	game, err := env.Make(plan.Table.Game, plan.Table.Options)
	if err != nil {
		return nil, err
	}
	plan.Format, plan.Table = format, game.Spec().Table
	data, err := json.Marshal(plan)
	if err != nil {
		return nil, err
	}
	return &Folder{
		Dir: dir, Plan: plan, Game: game,
		digest: fmt.Sprintf("%.8x", sha256.Sum256(data)),
		design: newDesign(len(plan.Agents), game.Spec().Players, plan.Seed),
	}, nil
}

// Create starts a tournament in a folder, or opens the folder if it holds the same plan.
func Create(dir string, plan Plan) (*Folder, error) {
	f, err := newFolder(dir, plan)
	if err != nil {
		return nil, err
	}
	if Exists(dir) {
		old, err := Open(dir)
		if err == nil && old.digest != f.digest {
			return nil, fmt.Errorf("%s holds a tournament with other agents or settings: choose another folder", dir)
		}
		return old, err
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

// Pending lists the shards that are still to be played.
func (f *Folder) Pending() (shards []int) {
	for number := range f.Plan.Shards() {
		if !store.Exists(f.path(shardFile(number))) {
			shards = append(shards, number)
		}
	}
	return shards
}

// Play plays those of some shards that are pending, and saves each as it ends.
func (f *Folder) Play(ctx context.Context, shards []int, players Players) error {
	if len(players.Agents) != len(f.Plan.Agents) {
		return fmt.Errorf("the tournament has %d agents, not %d", len(f.Plan.Agents), len(players.Agents))
	}
	pending, total := f.Pending(), f.Plan.Sets*f.design.gamesPerSet()
	done := total
	for _, number := range pending {
		first, end := f.Plan.span(number)
		done -= (end - first) * f.design.gamesPerSet()
	}
	played := players.counter(done, total)
	for _, number := range shards {
		if number < 0 || number >= f.Plan.Shards() {
			return fmt.Errorf("there is no shard %d: they run from 0 to %d", number, f.Plan.Shards()-1)
		}
		if !slices.Contains(pending, number) {
			continue
		}
		s, err := playShard(ctx, f.Game, f.Plan, f.design, number, players, played)
		if err != nil {
			return err
		}
		s.Format, s.Plan, s.Number = format, f.digest, number
		if err := store.WriteJSON(f.path(shardFile(number)), s, ""); err != nil {
			return err
		}
	}
	return nil
}

func (f *Folder) readShard(number int) (*shard, error) {
	s, path := new(shard), f.path(shardFile(number))
	err := store.ReadJSON(path, format, s)
	if err == nil && (s.Plan != f.digest || s.Number != number || !s.fits(len(f.Plan.Agents))) {
		err = fmt.Errorf("%s is not shard %d of this tournament", path, number)
	}
	if err != nil {
		return nil, fmt.Errorf("%w; delete it to have it played again", err)
	}
	return s, nil
}

// Merge sums up the shards once all are played, and saves the result as JSON, CSV and Markdown.
func (f *Folder) Merge(ctx context.Context) (*Result, error) {
	if pending := f.Pending(); pending != nil {
		return nil, fmt.Errorf("%d of the %d shards in %s are still to be played", len(pending), f.Plan.Shards(), f.Dir)
	}
	r, err := merge(ctx, f.Plan, f.design, f.readShard)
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

// Whole reports whether a result that was read from a file has a score for every pair of its agents.
func (r *Result) Whole() bool {
	for a, row := range r.Cross {
		if len(row) != len(r.Cross) || slices.Contains(row[:a], nil) || slices.Contains(row[a+1:], nil) {
			return false
		}
	}
	return len(r.Ratings) >= 2 && len(r.Cross) == len(r.Ratings)
}
