package train

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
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

var runKind = store.Kind{
	Name: "run", Plan: configFile, Format: configFormat,
	Files: []string{metricsFile, checkpointFile, snapshotPattern, agents.ModelFile, bestFile, summaryFile},
}

// folder is a run's folder, locked for this process. A nil folder keeps nothing.
type folder struct {
	*store.Folder
	metrics *os.File
}

func openFolder(dir string) (*folder, error) {
	f, err := runKind.Open(dir)
	if err != nil {
		return nil, err
	}
	return &folder{Folder: f}, nil
}

// createFolder opens a folder that holds no run yet.
func createFolder(dir string) (*folder, error) {
	if dir == "" {
		return nil, nil
	}
	f, err := openFolder(dir)
	if err == nil && f.Begun {
		f.close()
		return nil, fmt.Errorf("%s already holds a run: go on with it by --continue or --resume, or choose another folder", dir)
	}
	return f, err
}

// trained reports whether any of a run's files, but for its model, shows that it has made an update.
func (f *folder) trained() (trained bool) {
	_, _ = ScanMetrics(f.Dir, 0, func(m Metrics) { trained = trained || m.Update > 0 }) // a log that is lost shows nothing
	return trained || len(Snapshots(f.Dir)) > 1 || store.Exists(f.path(summaryFile))
}

// open writes the config, and drops whatever a killed process wrote after its last checkpoint.
func (f *folder) open(config Config, saved *progress, finished bool) (err error) {
	if f == nil {
		return nil
	}
	if err := f.WritePlan(config); err != nil {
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

// tidy removes the snapshots that the run will take again.
func (f *folder) tidy(decisions int) (err error) {
	for _, path := range Snapshots(f.Dir) {
		if path > f.path(snapshotName(decisions)) {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return err
}

func (f *folder) close() {
	if f != nil {
		_ = f.metrics.Close() // all that counts was synced with the last checkpoint
		f.Close()
	}
}

func (f *folder) path(name string) string {
	switch {
	case f == nil:
		return ""
	case name == "":
		return f.Dir // as it was given
	}
	return f.Path(name)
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

// holds reports whether one of the folder's models has a network's weights.
func (f *folder) holds(name string, model *nn.Network) bool {
	saved, err := nn.Load(f.path(name)) // a nil folder's path opens nothing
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
