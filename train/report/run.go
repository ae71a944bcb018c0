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
	"github.com/rlcard/rlcard/train/sweep"
	"github.com/rlcard/rlcard/train/tournament"
)

// Run is a training run, which may still be going on.
type Run struct {
	Name    string
	Config  train.Config
	Metrics []train.Metrics // as train.Options.OnUpdate is told them
	Summary *train.Summary  // nil until the run has finished

	dir string // where the network is to be found, if the Summary has none
}

// ReadRun reads a run's folder. It thins a long log to what a chart can show.
func ReadRun(dir string) (r Run, err error) {
	switch info, err := os.Stat(dir); {
	case err == nil && !info.IsDir():
		return r, fmt.Errorf("%s is a file: give the folder of a run", dir)
	case tournament.Exists(dir):
		return r, fmt.Errorf("%w: %s is a tournament, which has no curve to draw or compare: give it alone, for a page", ErrBadRequest, dir)
	case sweep.Exists(dir):
		return r, fmt.Errorf("%w: %s is a sweep: give it alone, or give runs from %s", ErrBadRequest, dir, filepath.Join(dir, "trials"))
	}
	r.Name, r.dir = baseName(dir), dir
	if r.Config, err = train.ReadConfig(dir); err != nil {
		return r, err
	}
	if r.Metrics, err = readThinned(dir); err != nil {
		return r, err
	}
	if r.Summary, err = train.ReadSummary(dir); errors.Is(err, store.ErrDamaged) {
		return r, fmt.Errorf("%w: remove it", err)
	} else if s := r.Summary; s != nil && (s.Decisions != r.last().Decisions || s.Moves != r.last().Moves) {
		r.Summary = nil // the run has trained since
	}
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

func (r Run) finished() bool { return r.Summary != nil || r.last().Progress >= 1 }

var errNoModel = errors.New("has saved no model")

func (r Run) network() (*nn.Network, error) {
	if r.Summary != nil && r.Summary.Network != nil {
		return r.Summary.Network, nil
	} else if r.dir == "" || !store.Exists(filepath.Join(r.dir, agents.ModelFile)) {
		return nil, fmt.Errorf("%s %w", r.Name, errNoModel)
	}
	return agents.LoadModel(r.dir)
}

// readRuns names each run by its folder or, if two would share a name, by its path as it was given.
func readRuns(dirs []string) (runs []Run, err error) {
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
