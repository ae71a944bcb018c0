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
	maxFinalists = 16
	maxRungs     = 10
	maxGames     = 1_000_000_000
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
	Plan
	space
}

// Parse reads the TOML of a sweep file, and checks every trial that it describes.
func Parse(data []byte, options Options) (*Plan, error) {
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("it is over %d MiB", maxFileBytes>>20)
	}
	entries, err := parseTOML(plaintext.Decode(data))
	if err != nil {
		return nil, err
	} else if len(entries) == 0 {
		return nil, errors.New("it is empty: `rlcard sweep --help` shows one")
	}
	// The format comes first, since a newer one may explain any other fault.
	if at := slices.IndexFunc(entries, func(e entry) bool { return e.key == "format" }); at >= 0 {
		n, err := entries[at].count(1, maxGames)
		if err := cmp.Or(err, store.CheckFormat("the file", n, format)); err != nil {
			return nil, err
		}
	}
	seeds := []uint64{options.Seed, options.Seed + 1, options.Seed + 2}
	f := file{Plan: Plan{Format: format, Seed: options.Seed, Seeds: seeds, Against: "greedy", Finalists: 3, Rungs: 1, Factor: 1}}
	for _, e := range entries {
		if err := f.take(e); err != nil {
			return nil, err
		}
	}
	f.Against = cmp.Or(options.Against, f.Against)
	if err := f.pin(tableEntries(options.Table)); err != nil {
		return nil, err
	}
	if err := f.expand(&f.space, options.Catalog); err != nil {
		return nil, err
	}
	return &f.Plan, nil
}

// tableEntries returns the flags of a table as settings.
func tableEntries(table env.Table) (entries []entry) {
	if table.Game != "" {
		entries = append(entries, entry{key: "game", value: table.Game})
	}
	for _, name := range slices.Sorted(maps.Keys(table.Options)) {
		value := table.Options[name]
		if list, ok := value.([]string); ok {
			value = strings.Join(list, ",")
		}
		entries = append(entries, entry{key: name, value: value})
	}
	return entries
}

// take reads an entry from the top of the file. One that is not the sweep's own is a setting of train.
func (f *file) take(e entry) (err error) {
	switch e.key {
	case "format":
	case "against":
		f.Against = e.text()
	case "games":
		f.Games, err = e.count(1, maxGames)
	case "final-games":
		f.FinalGames, err = e.count(1, maxGames)
	case "finalists":
		f.Finalists, err = e.count(1, maxFinalists)
	case "samples":
		f.samples, err = e.count(1, maxTrials)
	case "seeds":
		err = f.takeSeeds(e)
	case "halving":
		f.Factor, f.Rungs = 2, 3
		err = e.each(f.takeHalving)
	case "grid":
		f.grid, err = e.children, e.each(entry.checkChoices)
	case "random":
		err = e.each(f.takeRandom)
	case "list":
		if !e.isList() || len(e.children) == 0 || slices.ContainsFunc(e.children, func(item entry) bool { return !item.isTable() }) {
			return e.errorf("must be written [[list]], once above each set of settings")
		}
		for _, item := range e.children {
			f.list = append(f.list, item.children)
		}
	default:
		f.fixed = append(f.fixed, e)
	}
	return err
}

// each takes the entries of a table in turn.
func (e entry) each(take func(entry) error) error {
	if !e.isTable() {
		return e.errorf("must be a table, written [%s]", e.key)
	}
	for _, child := range e.children {
		if err := take(child); err != nil {
			return err
		}
	}
	return nil
}

func (e entry) checkChoices() error {
	if !e.isList() || len(e.children) == 0 {
		return e.errorf("must be a list of the values to try, in square brackets")
	}
	return nil
}

func (f *file) takeSeeds(e entry) error {
	f.Seeds = nil
	seen := map[uint64]bool{}
	for _, item := range e.children {
		seed, err := fields.ParseCount(item.text())
		if err != nil || seen[seed] {
			return e.errorf("must be whole numbers, each listed once, and has %.40q", item.text())
		}
		seen[seed], f.Seeds = true, append(f.Seeds, seed)
	}
	return e.checkChoices()
}

func (f *file) takeHalving(e entry) (err error) {
	switch e.key {
	case "factor":
		f.Factor, err = e.count(2, 10)
	case "rungs":
		f.Rungs, err = e.count(1, maxRungs)
	default:
		err = e.errorf("is unknown: [halving] has factor and rungs")
	}
	return err
}
