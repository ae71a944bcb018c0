package report

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/internal/store"
	"github.com/rlcard/rlcard/models/nn"
	"github.com/rlcard/rlcard/train"
	"github.com/rlcard/rlcard/train/eval"
	"github.com/rlcard/rlcard/train/internal/chart"
	"github.com/rlcard/rlcard/train/sweep"
	"github.com/rlcard/rlcard/train/tournament"
)

// Run is a training run, which may still be going on.
type Run struct {
	Name    string
	Config  train.Config
	Metrics []train.Metrics        // as train.Options.OnUpdate is told them
	Network *nn.Network            // may be nil
	Eval    map[string]eval.Result // the final evaluation; may be nil

	dir string // where the network is to be found, if it is nil
}

// ReadRun reads a run's folder. It thins a long log to what a chart can show.
func ReadRun(dir string) (r Run, err error) {
	const advice = "only runs have curves to draw or compare: give it alone, for a page"
	switch info, err := os.Stat(dir); {
	case err == nil && !info.IsDir():
		return r, fmt.Errorf("%s is a file: give the folder of a run", dir)
	case tournament.Exists(dir):
		return r, fmt.Errorf("%w: %s is a tournament, and %s", ErrBadRequest, dir, advice)
	case sweep.Exists(dir):
		return r, fmt.Errorf("%w: %s is a sweep, and %s, or give runs from %s", ErrBadRequest, dir, advice, filepath.Join(dir, "trials"))
	}
	r.Name, r.dir = baseName(dir), dir
	if r.Config, err = train.ReadConfig(dir); err != nil {
		return r, err
	}
	if r.Metrics, err = readThinned(dir); err != nil {
		return r, err
	}
	r.Eval, err = r.results()
	return r, err
}

// readThinned keeps evenly spaced updates, the last, and those with a score. A run that has only just begun has no log.
func readThinned(dir string) (kept []train.Metrics, err error) {
	const most = 2000
	spacing := 1
	skipped := func(m train.Metrics) bool { return m.Update%spacing != 0 && m.Score == nil }
	_, err = train.ScanMetrics(dir, 0, func(m train.Metrics) {
		if m.Update/spacing > most {
			spacing *= 2
			kept = slices.DeleteFunc(kept, skipped)
		} else if len(kept) > 0 && skipped(kept[len(kept)-1]) {
			kept = kept[:len(kept)-1]
		}
		kept = append(kept, m)
	})
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return kept, err
}

func (r Run) last() (m train.Metrics) {
	if len(r.Metrics) > 0 {
		m = r.Metrics[len(r.Metrics)-1]
	}
	return m
}

var errNoModel = errors.New("it has saved no model")

func (r Run) network() (*nn.Network, error) {
	if r.Network != nil {
		return r.Network, nil
	} else if r.dir == "" || !store.Exists(filepath.Join(r.dir, agents.ModelFile)) {
		return nil, errNoModel
	}
	return agents.LoadModel(r.dir)
}

// readRuns names each run by its folder or, if two would share a name, by its path as it was given.
func readRuns(dirs []string) (runs []Run, err error) {
	if len(dirs) > chart.MaxSeries {
		return nil, fmt.Errorf("a report compares at most %d runs, not %d", chart.MaxSeries, len(dirs))
	}
	runs = make([]Run, len(dirs))
	for i, dir := range dirs {
		if runs[i], err = ReadRun(dir); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(dirs, func(other string) bool { return other != dir && baseName(other) == runs[i].Name }) {
			runs[i].Name = filepath.Clean(dir)
		}
	}
	return runs, nil
}

func baseName(dir string) string {
	path, _ := filepath.Abs(dir) // empty if the working folder is gone
	return filepath.Base(cmp.Or(path, dir))
}
