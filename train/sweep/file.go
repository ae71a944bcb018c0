package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/fields"
	"github.com/rlcard/rlcard/internal/plaintext"
	"github.com/rlcard/rlcard/internal/store"
)

// The limits of a sweep.
const (
	maxFileBytes = 1 << 20
	maxTrials    = 100_000
	maxRungs     = 10
	maxKeys      = 200   // in a table
	maxItems     = 1_000 // in the value of one setting
)

// ErrBadFile is wrapped by the error for a file that describes no sweep.
var ErrBadFile = errors.New("bad sweep file")

// Options is what the command line adds to a file. The zero value is ready to use.
type Options struct {
	Seed    uint64    // decides the random search, the deals that score the trials, and their seeds if the file lists none
	Against string    // replaces the file's, unless empty
	Table   env.Table // what it names replaces the file's
	Catalog agents.Options
}

// Read is [Parse] for the file at a path.
func Read(path string, options Options) (*Plan, error) {
	source, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = source.Close() }()
	data, err := io.ReadAll(io.LimitReader(source, maxFileBytes+1))
	if err != nil {
		return nil, err
	}
	plan, err := Parse(data, options)
	if err != nil {
		return nil, fmt.Errorf("%w %s: %w", ErrBadFile, path, err)
	}
	return plan, nil
}

// file is a sweep file, part read.
type file struct {
	space
	seeds   []uint64
	halving halving
	own     struct {
		Against    string
		Games      int `min:"1" max:"1e9"`
		FinalGames int `json:"final_games" min:"1" max:"1e9"`
		Finalists  int `min:"1" max:"16"`
		Samples    int `min:"1" max:"1e5"`
	}
}

type halving struct {
	Factor int `min:"2" max:"10"`
	Rungs  int `min:"1" max:"10"`
}

// Parse reads the TOML of a sweep file, and checks every trial that it describes.
func Parse(data []byte, options Options) (*Plan, error) {
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("it is over %d MiB", maxFileBytes>>20)
	}
	root, err := parseTOML(plaintext.Decode(data))
	if err != nil {
		return nil, err
	} else if len(root.children) == 0 {
		return nil, errors.New("it is empty: `sweep --help` shows one")
	}
	// The format comes first, since a newer one may explain any other fault.
	if at := slices.IndexFunc(root.children, func(e *entry) bool { return e.key == "format" }); at >= 0 {
		var version struct {
			Format int `min:"1"`
		}
		if err := cmp.Or(root.children[at].setField(&version), store.CheckFormat("the file", version.Format, format)); err != nil {
			return nil, err
		}
	}
	f := file{seeds: []uint64{options.Seed, options.Seed + 1, options.Seed + 2}, halving: halving{1, 1}}
	f.own.Against, f.own.Finalists = "greedy", 3
	if err := cmp.Or(root.each(f.take), f.pin(tableEntries(options.Table))); err != nil {
		return nil, err
	}
	f.samples = f.own.Samples
	plan := &Plan{
		Format: format, Seed: options.Seed, Seeds: f.seeds, Against: cmp.Or(options.Against, f.own.Against),
		Games: f.own.Games, FinalGames: f.own.FinalGames, Finalists: f.own.Finalists, Rungs: f.halving.Rungs, Factor: f.halving.Factor,
	}
	return plan, plan.expand(&f.space, options.Catalog)
}

// tableEntries returns the flags of a table as settings.
func tableEntries(table env.Table) (entries []*entry) {
	if table.Game != "" {
		entries = append(entries, &entry{key: "game", value: table.Game})
	}
	for _, name := range slices.Sorted(maps.Keys(table.Options)) {
		value := table.Options[name]
		if list, ok := value.([]string); ok {
			value = strings.Join(list, ",")
		}
		entries = append(entries, &entry{key: name, value: value})
	}
	return entries
}

// take reads an entry from the top of the file. One that is not the sweep's own is a setting of train.
func (f *file) take(e *entry) (err error) {
	switch e.key {
	case "format":
	case "against", "games", "final-games", "finalists", "samples":
		err = e.setField(&f.own)
	case "seeds":
		err = f.takeSeeds(e)
	case "halving":
		f.halving = halving{Factor: 2, Rungs: 3}
		err = e.each(func(e *entry) error { return e.setField(&f.halving) })
	case "grid":
		f.grid, err = e.children, e.each((*entry).checkChoices)
	case "random":
		err = e.each(f.takeRandom)
	case "list":
		if !e.isList() || len(e.children) == 0 {
			return e.errorf("must be written [[list]], once above each set of settings")
		}
		for _, item := range e.children {
			f.list, err = append(f.list, item.children), cmp.Or(err, item.each(func(*entry) error { return nil }))
		}
	default:
		f.fixed = append(f.fixed, e)
	}
	return err
}

// each takes the entries of a table in turn.
func (e *entry) each(take func(*entry) error) error {
	if !e.isTable() {
		return e.errorf("must be a table of settings")
	}
	for _, child := range e.children {
		if err := take(child); err != nil {
			return err
		}
	}
	return nil
}

func (e *entry) checkChoices() error {
	if !e.isList() || len(e.children) == 0 {
		return e.errorf("must be a list of the values to try, in square brackets")
	}
	return nil
}

func (f *file) takeSeeds(e *entry) error {
	f.seeds = nil
	seen := map[uint64]bool{}
	for _, item := range e.children {
		seed, err := fields.ParseCount(item.text())
		if err != nil || seen[seed] {
			return e.errorf("must be whole numbers, each listed once, and has %.40q", item.text())
		}
		seen[seed], f.seeds = true, append(f.seeds, seed)
	}
	return e.checkChoices()
}
