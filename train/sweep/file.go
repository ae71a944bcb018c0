package sweep

import (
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
	"github.com/rlcard/rlcard/internal/job"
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

// Options is what the command line adds to a file.
type Options struct {
	Seed    uint64    // decides the random search, the deals that score the trials, and their seeds if the file lists none
	Against string    // replaces the file's, unless empty
	Table   env.Table // what it names replaces the file's
	Catalog agents.Options
}

// Read reads a sweep file, and checks every trial that it describes.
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
	plan, err := parse(data, options)
	if err != nil {
		return nil, fmt.Errorf("%w %s: %w", ErrBadFile, path, err)
	}
	return plan, nil
}

// file is a sweep file, part read.
type file struct {
	Plan
	space   space
	against entry
}

func parse(data []byte, options Options) (*Plan, error) {
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("it is over %d MiB", maxFileBytes>>20)
	}
	root, err := parseTOML(data)
	if err != nil {
		return nil, err
	}
	if len(root.children) == 0 {
		return nil, errors.New("it is empty: `rlcard sweep --help` shows one")
	}
	seeds := []uint64{options.Seed, options.Seed + 1, options.Seed + 2}
	f := file{Plan: Plan{Format: format, Seed: options.Seed, Seeds: seeds, Against: "greedy", Finalists: 3, Rungs: 1, Factor: 1}}
	// The format comes first, since a newer one may explain any other fault.
	if at := slices.IndexFunc(root.children, func(e entry) bool { return e.key == "format" }); at >= 0 {
		if n, err := root.children[at].count(1, maxGames); err != nil {
			return nil, err
		} else if n > format {
			return nil, root.children[at].errorf("the file has format %d, and this rlcard reads up to %d: upgrade rlcard", n, format)
		}
	}
	for _, e := range root.children {
		if err := f.take(e); err != nil {
			return nil, err
		}
	}
	if options.Against != "" {
		f.Against, f.against = options.Against, entry{}
	}
	if err := f.space.pin(tableEntries(options.Table)); err != nil {
		return nil, err
	}
	if err := f.expand(options.Catalog); err != nil {
		return nil, err
	}
	return &f.Plan, nil
}

// tableEntries returns the flags of a table as settings that have no line.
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

// ownKeys are the keys that are not settings of train.
var ownKeys = []string{"format", "seeds", "against", "games", "final-games", "finalists", "samples", "grid", "random", "list", "halving"}

func (f *file) take(e entry) (err error) {
	switch e.key {
	case "format":
	case "seeds":
		err = f.takeSeeds(e)
	case "against":
		f.Against, f.against = e.text(), e
	case "games":
		f.Games, err = e.count(1, maxGames)
	case "final-games":
		f.FinalGames, err = e.count(1, maxGames)
	case "finalists":
		f.Finalists, err = e.count(1, maxFinalists)
	case "halving":
		err = f.takeHalving(e)
	default:
		err = f.space.take(e)
	}
	return err
}

func (f *file) takeSeeds(e entry) error {
	if !e.isList() || len(e.children) == 0 {
		return e.errorf("seeds must be a list, such as [1, 2, 3]")
	}
	f.Seeds = nil
	seen := map[uint64]bool{}
	for _, item := range e.children {
		seed, err := fields.ParseCount(item.text())
		if err != nil {
			return item.errorf("bad seed %.40q: %w", item.text(), err)
		} else if seen[seed] {
			return item.errorf("seed %d is listed twice", seed)
		}
		seen[seed], f.Seeds = true, append(f.Seeds, seed)
	}
	return nil
}

func (f *file) takeHalving(table entry) (err error) {
	if !table.isTable() {
		return table.errorf("halving must be a table: [halving], then factor and rungs")
	}
	f.Factor, f.Rungs = 2, 3
	for _, e := range table.children {
		switch e.key {
		case "factor":
			f.Factor, err = e.count(2, 10)
		case "rungs":
			f.Rungs, err = e.count(1, maxRungs)
		default:
			err = e.unknown([]string{"factor", "rungs"})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// expand turns the space into candidates. Points that come to the same run count once.
func (f *file) expand(catalog agents.Options) error {
	points, err := f.space.points(f.Seed, maxTrials/len(f.Seeds))
	if err != nil {
		return err
	}
	builder, seen := newBuilder(catalog, f.Against), map[string]bool{}
	for _, extreme := range f.space.extremes(points[0]) {
		if _, err := builder.config(overlay(f.space.fixed, extreme)); err != nil {
			return err
		}
	}
	for _, point := range points {
		all := overlay(f.space.fixed, point)
		config, err := builder.config(all)
		if err != nil {
			return err
		}
		if err := builder.try(f.Against, config.Table); err != nil && f.against.line > 0 {
			return f.against.errorf("against: %w", err)
		} else if err != nil {
			return fmt.Errorf("its trials cannot be scored against %.60q: %w", f.Against, err)
		}
		if id := digest(config); !seen[id] {
			seen[id] = true
			f.Candidates = append(f.Candidates, Candidate{Name: label(point), Settings: values(all), Config: config})
		}
	}
	if _, isModel := agents.TableOf(f.Against); isModel {
		path, _, _ := strings.Cut(f.Against, "?")
		if network, err := agents.LoadModel(path); err == nil {
			data, _ := network.Marshal() // it has just been read
			f.Model = digest(data)
		}
	}
	f.Against = job.Anchor(".", f.Against)
	return nil
}

func label(point []entry) string {
	if len(point) == 0 {
		return "as given"
	}
	parts := make([]string, len(point))
	for i, e := range point {
		parts[i] = e.key + "=" + e.text()
	}
	return strings.Join(parts, " ")
}

func values(entries []entry) map[string]any {
	all := map[string]any{}
	for _, e := range entries {
		all[e.key] = e.value
	}
	return all
}
