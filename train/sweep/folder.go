package sweep

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/moby/sys/atomicwriter"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/internal/plaintext"
	"github.com/rlcard/rlcard/train/report"
)

// The files at the top of a sweep's folder.
const (
	planFile   = "sweep.json"
	resultFile = "result.json"
	reportFile = report.File
)

// Sweep is a plan and the folder that holds its state.
type Sweep struct {
	plan    *Plan
	dir     string
	catalog agents.Options
}

// Create stores a plan in a folder, or takes up the same plan if it is there already.
func Create(dir string, plan *Plan, catalog agents.Options) (*Sweep, error) {
	s, err := Open(dir, catalog)
	if err == nil && s.plan.Digest() != plan.Digest() {
		return nil, fmt.Errorf("%s holds a sweep with other settings, another --seed or another opponent: choose another folder, or undo the change to resume it", dir)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return s, err
	}
	for _, name := range []string{"trials", "stages", "finals", resultFile, reportFile} {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return nil, fmt.Errorf("%s already holds %s, which a sweep would overwrite: choose another folder", dir, name)
		}
	}
	return &Sweep{plan, dir, catalog}, writeJSON(filepath.Join(dir, planFile), plan)
}

// Open takes up the sweep in a folder.
func Open(dir string, catalog agents.Options) (*Sweep, error) {
	path, plan := filepath.Join(dir, planFile), &Plan{}
	err := readJSON(path, plan)
	switch {
	case plan.Format > format:
		return nil, fmt.Errorf("%s has format %d, and this rlcard reads up to %d: upgrade rlcard", path, plan.Format, format)
	case err != nil:
		return nil, err
	case plan.Trials() < 1 || plan.Trials() > maxTrials || plan.Rungs < 1 || plan.Rungs > maxRungs || plan.Factor < 1 || plan.Finalists < 1:
		return nil, fmt.Errorf("%s is not the plan of a sweep: choose another folder", path)
	}
	return &Sweep{plan, dir, catalog}, nil
}

// Exists reports whether a folder holds a sweep, finished or not.
func Exists(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, planFile))
	return err == nil
}

// Load reads the result of the sweep, once it has finished.
func (s *Sweep) Load() (*Result, error) {
	r, path := new(Result), filepath.Join(s.dir, resultFile)
	if err := readJSON(path, r); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the sweep in %s is not finished: the command that began it continues it, and writes the report", s.dir)
	} else if err != nil {
		return nil, err
	}
	if !r.fits(s.plan) {
		return nil, fmt.Errorf("%s is not the result of this sweep: the command that began it writes it again", path)
	}
	return r, nil
}

// Lock keeps other processes from running the sweep on their own cores. The system frees it if this one dies.
func (s *Sweep) Lock() (unlock func(), err error) {
	lock := flock.New(filepath.Join(s.dir, "lock"), flock.SetPermissions(0o666))
	if locked, err := lock.TryLock(); err != nil {
		return nil, fmt.Errorf("locking the sweep: %w", err)
	} else if !locked {
		return nil, fmt.Errorf("the sweep in %s is running in another process: wait for it, or choose another folder", s.dir)
	}
	return func() { _ = lock.Unlock() }, nil
}

// runDir is the folder of a trial: an ordinary run.
func (s *Sweep) runDir(trial int) string { return filepath.Join(s.dir, s.plan.runName(trial)) }

func (p *Plan) runName(trial int) string {
	return fmt.Sprintf("trials/%s-seed%d", candidateID(trial/len(p.Seeds)), p.Seeds[trial%len(p.Seeds)])
}

func candidateID(candidate int) string { return fmt.Sprintf("%03d", candidate+1) }

func (s *Sweep) outcomePath(trial, stage int) string {
	if stage == s.plan.Rungs {
		return filepath.Join(s.runDir(trial), "score-final.json")
	}
	return filepath.Join(s.runDir(trial), fmt.Sprintf("score-%d.json", stage+1))
}

func (s *Sweep) tasksPath(stage int) string {
	return filepath.Join(s.dir, "stages", fmt.Sprintf("%d.json", stage+1))
}

func readJSON(path string, dst any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(plaintext.Decode(data), dst); err != nil {
		return fmt.Errorf("%s is damaged: %w", path, err)
	}
	return nil
}

// writeJSON replaces a file whole, or leaves it as it was.
func writeJSON(path string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return atomicwriter.WriteFile(path, append(data, '\n'), 0o644)
}
