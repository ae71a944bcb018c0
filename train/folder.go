package train

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/internal/store"
	"github.com/rlcard/rlcard/models/nn"
)

// The files of a run, besides agents.ModelFile.
const (
	configFile      = "config.json"
	metricsFile     = "metrics.jsonl"
	checkpointFile  = "checkpoint"
	bestFile        = "best.safetensors"
	summaryFile     = "evaluation.json"
	snapshotDir     = "snapshots"
	snapshotPattern = snapshotDir + "/[0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9].safetensors"
)

func snapshotName(decisions int) string {
	return filepath.Join(snapshotDir, fmt.Sprintf("%012d.safetensors", decisions))
}

// Snapshots lists the model files that a run kept on its way, earliest first.
// Each is named for its count of decisions.
func Snapshots(dir string) []string {
	paths, _ := fs.Glob(os.DirFS(dir), snapshotPattern) // Glob fails only on a bad pattern
	for i, name := range paths {
		paths[i] = filepath.Join(dir, name)
	}
	return paths
}

// folder is a run's folder, locked for this process. A nil folder keeps nothing.
type folder struct {
	dir     string
	unlock  func()
	metrics *os.File
}

func lockFolder(dir string) (*folder, error) {
	unlock, err := store.Lock(dir)
	if err != nil {
		return nil, err
	}
	return &folder{dir: dir, unlock: unlock}, nil
}

// createFolder locks a folder that holds no run yet.
func createFolder(dir string) (*folder, error) {
	if dir == "" {
		return nil, nil
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	f, err := lockFolder(dir)
	if err != nil {
		return nil, err
	}
	for _, name := range []string{configFile, metricsFile, checkpointFile, snapshotDir, agents.ModelFile, bestFile, summaryFile} {
		if _, err := os.Lstat(f.path(name)); err == nil {
			f.close()
			return nil, fmt.Errorf("%s already holds a run's %s: go on with it by --continue or --resume, or choose another folder", dir, name)
		}
	}
	return f, nil
}

// open writes the config, and drops whatever a killed process wrote after its last checkpoint.
func (f *folder) open(config Config, saved *progress, finished bool) (err error) {
	if f == nil {
		return nil
	}
	if err := store.WriteJSON(f.path(configFile), config, "  "); err != nil {
		return err
	}
	if !finished && store.Exists(f.path(summaryFile)) { // it will be out of date
		if err := os.Remove(f.path(summaryFile)); err != nil {
			return err
		}
	}
	if f.metrics, err = os.OpenFile(f.path(metricsFile), os.O_WRONLY|os.O_CREATE, 0o666); err != nil {
		return err
	}
	if length, err := f.metrics.Seek(0, io.SeekEnd); err == nil && length < saved.MetricsBytes {
		return fmt.Errorf("%s has lost lines that the checkpoint counts on: restore it, or start a new run with --init", f.metrics.Name())
	}
	_, err = f.metrics.Seek(saved.MetricsBytes, io.SeekStart)
	return errors.Join(err, f.metrics.Truncate(saved.MetricsBytes), os.MkdirAll(f.path(snapshotDir), 0o777), f.tidy(saved.Done.Decisions))
}

// tidy removes drafts of the run's files, and snapshots that it will take again.
func (f *folder) tidy(decisions int) (err error) {
	dir := os.DirFS(f.dir)
	stale, _ := fs.Glob(dir, snapshotPattern)
	stale = slices.DeleteFunc(stale, func(name string) bool { return filepath.FromSlash(name) <= snapshotName(decisions) })
	for _, name := range []string{configFile, checkpointFile, agents.ModelFile, bestFile, summaryFile, snapshotPattern} { // the folder may hold other people's too
		drafts, _ := fs.Glob(dir, path.Join(path.Dir(name), store.DraftPrefix+path.Base(name)+"*"))
		stale = append(stale, drafts...)
	}
	for _, name := range stale {
		err = errors.Join(err, os.Remove(f.path(name)))
	}
	return err
}

func (f *folder) close() {
	if f != nil {
		_ = f.metrics.Close() // all that counts was synced with the last checkpoint
		f.unlock()
	}
}

func (f *folder) path(name string) string {
	switch {
	case f == nil:
		return ""
	case name == "":
		return f.dir // as it was given
	}
	return filepath.Join(f.dir, name)
}

func (f *folder) writeModel(name string, model *nn.Network) error {
	if f == nil {
		return nil
	}
	data, err := model.Marshal()
	if err != nil {
		return diverged(err)
	}
	return store.WriteFile(f.path(name), data)
}

// holds reports whether the folder's model has a network's weights.
func (f *folder) holds(model *nn.Network) bool {
	saved, err := nn.Load(f.path(agents.ModelFile))
	return err == nil && slices.Equal(saved.Weights(), model.Weights())
}

func (f *folder) log(m Metrics) error {
	if f == nil {
		return nil
	}
	return json.NewEncoder(f.metrics).Encode(m)
}

// syncLog makes the log safe from a crash, and returns its length.
func (f *folder) syncLog() (int64, error) {
	if err := f.metrics.Sync(); err != nil {
		return 0, err
	}
	return f.metrics.Seek(0, io.SeekCurrent)
}
