package web

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train"
	"github.com/rlcard/rlcard/train/report"
)

// offer is an agent on the menu. A browser chooses by id, so no command and no
// path ever comes from a request.
type offer struct {
	ID    string     `json:"id"`
	Label string     `json:"label"`
	Run   *env.Table `json:"run,omitempty"` // the table of a run
	agent string
}

func offerOf(agent, label string) offer {
	sum := sha256.Sum256([]byte(agent))
	return offer{ID: fmt.Sprintf("%x", sum[:8]), Label: label, agent: agent}
}

// offers lists the command line's agents, the built-in ones, and the runs as they are now.
func (s *Server) offers() (offers []offer) {
	for _, name := range s.options.Against {
		offers = append(offers, offerOf(name, name))
	}
	for _, name := range agents.Names() {
		if name != "exec" && !slices.Contains(s.options.Against, name) {
			offers = append(offers, offerOf(name, name))
		}
	}
	return append(offers, s.runs()...)
}

// runs finds the runs' folder itself, or those up to two levels below it, the latest first.
func (s *Server) runs() (runs []offer) {
	changed := map[string]time.Time{}
	for _, pattern := range []string{"config.json", "*/config.json", "*/*/config.json"} {
		found, _ := fs.Glob(os.DirFS(s.options.Runs), pattern) // fails only on a bad pattern
		for _, name := range found {
			dir := filepath.Join(s.options.Runs, path.Dir(name))
			config, err := train.ReadConfig(filepath.Join(s.options.Runs, name))
			info, statErr := os.Stat(dir)
			if err != nil || statErr != nil {
				continue
			}
			run := offerOf(asPath(dir), dir)
			run.Run, changed[run.ID] = &config.Table, info.ModTime()
			runs = append(runs, run)
		}
	}
	slices.SortStableFunc(runs, func(a, b offer) int { return changed[b.ID].Compare(changed[a.ID]) })
	return runs
}

// asPath keeps a folder that is named like an agent, such as "exec:x", from being taken for one.
func asPath(dir string) string {
	if filepath.IsAbs(dir) {
		return dir
	}
	return "." + string(filepath.Separator) + dir
}

func (s *Server) menu(*http.Request) (any, error) {
	offers, opponent := s.offers(), ""
	if len(s.options.Against) > 0 {
		opponent = offers[0].ID
	}
	return map[string]any{"games": env.Games(), "agents": offers, "table": s.options.Table, "opponent": opponent}, nil
}

func (s *Server) runFolder(r *http.Request) (string, error) {
	for _, run := range s.runs() {
		if run.ID == r.PathValue("id") {
			return run.Label, nil
		}
	}
	return "", refusef(http.StatusNotFound, "that run is no longer there")
}

// runProgress gives a run's latest metrics, with the latest score among them.
func (s *Server) runProgress(r *http.Request) (any, error) {
	dir, err := s.runFolder(r)
	if err != nil {
		return nil, err
	}
	all, err := train.ReadMetrics(dir)
	var latest train.Metrics
	for _, m := range all {
		if m.Score == nil {
			m.Score = latest.Score
		}
		latest = m
	}
	return latest, err
}

func (s *Server) runCurve(r *http.Request) (any, error) {
	dir, err := s.runFolder(r)
	if err != nil {
		return nil, err
	}
	curve, err := report.CurveSVG(dir)
	return file{kind: "image/svg+xml", data: curve}, err
}
