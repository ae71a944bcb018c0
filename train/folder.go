package train

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
	"github.com/moby/sys/atomicwriter"

	"github.com/rlcard/rlcard/agents"
)

// The files of a run, besides agents.ModelFile.
const (
	configFile     = "config.json"
	metricsFile    = "metrics.jsonl"
	checkpointFile = "checkpoint"
	lockFile       = "lock"
	snapshotDir    = "snapshots"
)

// folder is a run's folder, locked for this process. The system frees the lock if the process dies.
type folder struct {
	dir  string
	lock *flock.Flock
}

func lockFolder(dir string) (*folder, error) {
	f := &folder{dir: dir, lock: flock.New(filepath.Join(dir, lockFile), flock.SetPermissions(0o666))}
	if locked, err := f.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("locking the run: %w", err)
	} else if !locked {
		return nil, fmt.Errorf("%s is in use by another process: wait for it, or choose another folder", dir)
	}
	return f, nil
}

// createFolder locks a folder that holds no run yet.
func createFolder(dir string) (*folder, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	f, err := lockFolder(dir)
	if err != nil {
		return nil, err
	}
	for _, name := range []string{configFile, metricsFile, checkpointFile, snapshotDir, agents.ModelFile} {
		if _, err := os.Lstat(f.path(name)); err == nil {
			f.unlock()
			return nil, fmt.Errorf("%s already holds a run's %s: continue it with --resume, or choose another folder", dir, name)
		}
	}
	return f, nil
}

func (f *folder) unlock() { _ = f.lock.Unlock() } // a failure lasts only until the process ends

func (f *folder) path(name string) string { return filepath.Join(f.dir, name) }

// write replaces a file whole, or leaves it as it was.
func (f *folder) write(name string, data []byte) error {
	if err := atomicwriter.WriteFile(f.path(name), data, 0o644); err != nil {
		return fmt.Errorf("saving %s: %w", f.path(name), err)
	}
	return nil
}

func (f *folder) writeConfig(config Config) error {
	data, err := json.MarshalIndent(config, "", "  ")
	if err != nil {
		return err
	}
	return f.write(configFile, append(data, '\n'))
}

func snapshotName(decisions int) string {
	return filepath.Join(snapshotDir, fmt.Sprintf("%012d.safetensors", decisions))
}

func (f *folder) writeSnapshot(decisions int, model []byte) error {
	if err := os.MkdirAll(f.path(snapshotDir), 0o777); err != nil {
		return err
	}
	return f.write(snapshotName(decisions), model)
}

// tidy removes what a killed process wrote after its last checkpoint: halves of
// files, and snapshots that the run will take again.
func (f *folder) tidy(decisions int) error {
	dir := os.DirFS(f.dir)
	stale, _ := fs.Glob(dir, snapshotPattern) // Glob fails only on a bad pattern
	stale = slices.DeleteFunc(stale, func(name string) bool { return filepath.FromSlash(name) <= snapshotName(decisions) })
	for _, name := range []string{configFile, checkpointFile, agents.ModelFile, snapshotPattern} { // the folder may hold other people's too
		halves, _ := fs.Glob(dir, path.Join(path.Dir(name), ".tmp-"+path.Base(name)+"*"))
		stale = append(stale, halves...)
	}
	var errs []error
	for _, name := range stale {
		errs = append(errs, os.Remove(f.path(name)))
	}
	return errors.Join(errs...)
}

const snapshotPattern = snapshotDir + "/[0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9].safetensors"

// Snapshots lists the model files that a run kept on its way, earliest first.
// Each is named for its count of decisions.
func Snapshots(dir string) []string {
	paths, _ := fs.Glob(os.DirFS(dir), snapshotPattern)
	for i, name := range paths {
		paths[i] = filepath.Join(dir, name)
	}
	return paths
}
