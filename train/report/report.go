// Package report writes pages about runs, agents, tournaments and sweeps. A page is one HTML
// file, which opens with its finding in words, has no script, and shows every name as text.
//
// [Runs], [Habits], [Tournament] and [Sweep] need no folder. [Write] reads folders, and writes a file.
package report

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/internal/store"
	"github.com/rlcard/rlcard/train/internal/chart"
	"github.com/rlcard/rlcard/train/sweep"
	"github.com/rlcard/rlcard/train/tournament"
)

// The names of a folder's report, and of the numbers behind its learning curves.
const (
	File      = "report.html"
	CurveFile = "curves.csv"
)

// ErrBadRequest is wrapped by the error for a file that cannot be made from the folders given.
var ErrBadRequest = errors.New("no such report")

// Options adjusts a report. The zero value is ready to use.
type Options struct {
	Games    int // to watch each agent for, and for each match between runs; 0 for as many as take a moment
	Seed     uint64
	Workers  int                                  // 0 for every core
	Progress func(stage string, fraction float64) // if set, is told of each game
	ByTime   bool                                 // an image of the learning curves runs by CPU time, and not by decisions
}

// Report is a page.
type Report struct {
	Finding string // the sentences that it opens with
	HTML    []byte
	CSV     []byte // the learning curves, if it has any
	// Fault is why a model could not be played, if one could not. The page has all the rest.
	Fault error
}

// Write saves a report on the folder of a tournament, of a sweep, or of one or more runs. The path ends in .html
// for the page. For the learning curves alone it ends in .svg, .png or .csv, and the Report is empty.
func Write(ctx context.Context, path string, options Options, dirs ...string) (Report, error) {
	extension := strings.ToLower(filepath.Ext(path))
	if slices.Contains([]string{".svg", ".png", ".csv"}, extension) {
		data, err := curveFile(extension, options.ByTime, dirs)
		if err != nil {
			return Report{}, err
		}
		return Report{}, store.WriteFile(path, data)
	} else if extension != ".html" && extension != ".htm" {
		return Report{}, fmt.Errorf("%w: its file must end in .html, .svg or .png, or .csv", ErrBadRequest)
	}
	report, err := ofFolders(ctx, options, dirs)
	if err != nil {
		return report, err
	}
	return report, store.WriteFile(path, report.HTML)
}

func ofFolders(ctx context.Context, options Options, dirs []string) (Report, error) {
	if len(dirs) == 1 && tournament.Exists(dirs[0]) {
		result, err := tournament.Load(dirs[0])
		if err != nil {
			return Report{}, err
		}
		return Tournament(baseName(dirs[0]), result), nil
	} else if len(dirs) == 1 && sweep.Exists(dirs[0]) {
		result, err := sweep.Load(dirs[0])
		if err != nil {
			return Report{}, err
		}
		return Sweep(result), nil
	}
	runs, err := readRuns(dirs)
	if err != nil {
		return Report{}, err
	}
	return Runs(ctx, options, runs...)
}

// CurveSVG draws the learning curves of some runs as they stand: the score, or the value loss where evaluation is off.
func CurveSVG(dirs ...string) ([]byte, error) { return curveFile(".svg", false, dirs) }

func curveFile(extension string, byTime bool, dirs []string) ([]byte, error) {
	all, drawn, err := readGroups(dirs)
	switch {
	case err != nil:
		return nil, err
	case extension == ".csv":
		return all.csv(), nil
	case extension == ".png":
		return chart.PNG(drawn.learningCurve(byTime)), nil
	}
	return chart.SVG(drawn.learningCurve(byTime), "Learning curve"), nil
}

// readGroups returns the groups of some runs or of a sweep, and those of them that a chart has room for.
func readGroups(dirs []string) (all, drawn groups, err error) {
	if len(dirs) == 1 && sweep.Exists(dirs[0]) {
		result, err := sweep.Load(dirs[0])
		if err != nil {
			return nil, nil, err
		}
		return sweepGroups(result, result.Tables...), chartedGroups(result, result.Tables[0]), nil
	}
	runs, err := readRuns(dirs)
	if err == nil {
		all, err = groupSeeds(runs)
	}
	return all, all, err
}
