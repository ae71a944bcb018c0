package report

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/rlcard/rlcard/train"
	"github.com/rlcard/rlcard/train/internal/chart"
)

// run is what a run's folder holds. The run may be going on.
type run struct {
	dir, name string
	config    train.Config
	log
}

func readRun(dir string) (r run, err error) {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return r, fmt.Errorf("%s is a file: give the folder of a run", dir)
	}
	if r.config, err = train.ReadConfig(dir); err != nil {
		return r, err
	}
	r.dir, r.name = dir, baseName(dir)
	r.log, err = readLog(dir)
	return r, err
}

// readRuns names each run by as many of its path's last parts as tell them all apart.
func readRuns(dirs []string) ([]run, error) {
	if len(dirs) > chart.MaxSeries {
		return nil, fmt.Errorf("a report compares at most %d runs, not %d", chart.MaxSeries, len(dirs))
	}
	runs, parents := make([]run, len(dirs)), make([]string, len(dirs))
	for i, dir := range dirs {
		var err error
		if runs[i], err = readRun(dir); err != nil {
			return nil, err
		}
		parents[i] = filepath.Dir(absolute(dir))
	}
	for ambiguous(runs, parents) {
		for i, parent := range parents {
			runs[i].name, parents[i] = filepath.Join(filepath.Base(parent), runs[i].name), filepath.Dir(parent)
		}
	}
	return runs, nil
}

func ambiguous(runs []run, parents []string) bool {
	for i := range runs {
		for j := range i {
			if runs[i].name == runs[j].name && parents[i] != parents[j] && parents[i] != filepath.Dir(parents[i]) {
				return true
			}
		}
	}
	return false
}

func absolute(dir string) string {
	if path, err := filepath.Abs(dir); err == nil {
		return path
	}
	return dir
}

func baseName(dir string) string { return filepath.Base(absolute(dir)) }
