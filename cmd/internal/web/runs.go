package web

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/rlcard/rlcard/internal/store"
	"github.com/rlcard/rlcard/train"
	"github.com/rlcard/rlcard/train/eval"
	"github.com/rlcard/rlcard/train/report"
)

// run is a training run in the runs' folder.
type run struct {
	offer
	config  train.Config
	started time.Time // or last resumed, which is when its config was written
}

// runs finds the runs' folder itself, or those up to two levels below it, the latest first.
func (s *server) runs() (runs []run) {
	for _, pattern := range []string{"config.json", "*/config.json", "*/*/config.json"} {
		found, _ := fs.Glob(os.DirFS(s.options.Runs), pattern) // fails only on a bad pattern
		for _, name := range found {
			dir, file := filepath.Join(s.options.Runs, path.Dir(name)), filepath.Join(s.options.Runs, name)
			config, err := train.ReadConfig(file)
			if info, statErr := os.Stat(file); err == nil && statErr == nil {
				r := run{offerOf(asPath(dir), dir), config, info.ModTime()}
				r.Run = &config.Table
				runs = append(runs, r)
			}
		}
	}
	slices.SortStableFunc(runs, func(a, b run) int { return b.started.Compare(a.started) })
	return runs
}

// asPath keeps a folder that is named like an agent, such as "exec:x", from being taken for one.
func asPath(dir string) string {
	if filepath.IsAbs(dir) {
		return dir
	}
	return "." + string(filepath.Separator) + dir
}

func (s *server) findRun(r *http.Request) (run, error) {
	for _, run := range s.runs() {
		if run.ID == r.PathValue("id") {
			return run, nil
		}
	}
	return run{}, refusef(http.StatusNotFound, "that run is no longer there")
}

// progress is how far a run has come: its latest metrics, with the latest score among them.
type progress struct {
	train.Metrics
	State   string  `json:"state"`   // "training", "stopped" or "finished"
	Against string  `json:"against"` // the opponent of Score
	Result  *result `json:"result,omitempty"`
	Curve   string  `json:"curve"` // changes when the curve is worth drawing again
}

// result is a score of the final evaluation.
type result struct {
	Against string        `json:"against"`
	Score   eval.Interval `json:"score"`
}

// Drawing a curve reads the whole log. So it is drawn again only for a run's first
// curveSteps scores, and for each of curveSteps equal parts of its budget.
const curveSteps = 40

func (s *server) runProgress(r *http.Request) (any, error) {
	run, err := s.findRun(r)
	if err != nil {
		return nil, err
	}
	live := store.Locked(run.Label) // asked first, so that a run which ends meanwhile does not seem stopped
	log, err := s.logs.follow(run)
	if err != nil {
		return nil, err
	}
	p := progress{Metrics: log.latest, State: "stopped", Against: run.config.Against()}
	p.Curve = fmt.Sprintf("%d-%d-%d-%t", run.started.UnixMicro(), min(log.scores, curveSteps), int(p.Progress*curveSteps), live)
	summary, err := train.ReadSummary(run.Label)
	switch {
	case live:
		p.State = "training"
	case summary != nil && summary.Decisions == p.Decisions: // or else it has trained on since
		p.State = "finished"
		for _, against := range []string{"greedy", p.Against} { // the curve's own opponent, if it was among them
			if final, ok := summary.Eval[against]; ok {
				p.Result = &result{against, final.Score}
			}
		}
	case p.Progress >= 1:
		p.State = "finished"
	}
	return p, err
}

func (s *server) runCurve(r *http.Request) (any, error) {
	run, err := s.findRun(r)
	if err != nil {
		return nil, err
	}
	curve, err := report.CurveSVG(run.Label)
	return file{kind: "image/svg+xml", data: curve}, err
}

// logs remembers how far each run's metrics have been read, so that a poll reads only the new lines.
type logs struct {
	sync.Mutex
	byRun map[string]logPosition
}

type logPosition struct {
	started time.Time
	next    int64
	latest  train.Metrics
	scores  int
}

func (l *logs) follow(run run) (logPosition, error) {
	l.Lock()
	defer l.Unlock()
	at := l.byRun[run.ID]
	if !at.started.Equal(run.started) { // it has been replaced or resumed
		at = logPosition{started: run.started}
	}
	var err error
	at.next, err = train.ScanMetrics(run.Label, at.next, func(m train.Metrics) {
		if m.Score != nil {
			at.scores++
		}
		m.Score = cmp.Or(m.Score, at.latest.Score)
		at.latest = m
	})
	l.byRun[run.ID] = at
	if errors.Is(err, fs.ErrNotExist) { // it has only just begun
		err = nil
	}
	return at, err
}
