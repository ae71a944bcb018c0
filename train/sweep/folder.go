package sweep

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/internal/store"
)

// The files at the top of a sweep's folder.
const (
	resultFile = "result.json"
	reportFile = "report.html"
)

var kind = store.Kind{
	Name: "sweep", Plan: "sweep.json", Format: format,
	Files: []string{"trials/*/score-*.json", "stages/*.json", "finals", resultFile, reportFile, "curves.csv"},
}

// Sweep is a plan and the folder that holds its state.
type Sweep struct {
	plan    *Plan
	dir     string
	catalog agents.Options
}

// Create stores a plan in a folder, or takes up the same plan if it is there already.
func Create(dir string, plan *Plan, catalog agents.Options) (*Sweep, error) {
	held, err := kind.Open(dir)
	if err != nil {
		return nil, err
	}
	defer held.Close()
	if !held.Begun {
		for _, candidate := range plan.Candidates {
			if err := candidate.Config.CheckSense(); err != nil {
				return nil, fmt.Errorf("with %.200s: %w", candidate.Name, err)
			}
		}
		return &Sweep{plan, dir, catalog}, held.WritePlan(plan)
	}
	s, err := Open(dir, catalog)
	if err != nil {
		return nil, err
	}
	return s, plan.checkContinues(held, s.plan)
}

// Open takes up the sweep in a folder.
func Open(dir string, catalog agents.Options) (*Sweep, error) {
	plan := &Plan{}
	if err := kind.ReadPlan(dir, plan); err != nil {
		return nil, err
	}
	if plan.Trials() < 1 || plan.Trials() > maxTrials || plan.Rungs < 1 || plan.Rungs > maxRungs || plan.Factor < 1 || plan.Finalists < 1 {
		return nil, fmt.Errorf("%s is not the plan of a sweep: choose another folder", filepath.Join(dir, kind.Plan))
	}
	return &Sweep{plan, dir, catalog}, nil
}

// Exists reports whether a folder holds a sweep, finished or not.
func Exists(dir string) bool { return kind.In(dir) }

// Load reads the result of a finished sweep.
func Load(dir string) (*Result, error) {
	s, err := Open(dir, agents.Options{})
	if err != nil {
		return nil, err
	}
	r, path := &Result{Plan: s.plan}, filepath.Join(dir, resultFile)
	if err = store.ReadJSON(path, format, r); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the sweep in %s is not finished: the command that began it continues it, and writes the report", dir)
	} else if errors.Is(err, store.ErrDamaged) || err == nil && !r.fits() {
		return nil, fmt.Errorf("%s is not the result of this sweep: the command that began it writes it again", path)
	}
	for _, group := range s.plan.groups() {
		all, _, _ := s.halve(group, s.plan.Rungs) // a score that cannot be read is not known to be stale
		if stale := s.stale(all); stale != nil {
			return nil, fmt.Errorf("%s has been trained further since the sweep scored it: the command that began the sweep scores it again", s.runDir(stale[0].Trial))
		}
	}
	r.Dir = dir
	return r, err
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

func (s *Sweep) finalDir(name string) string {
	return filepath.Join(s.dir, "finals", filepath.Base(name))
}
