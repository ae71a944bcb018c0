// Package report writes pages about runs, tournaments and sweeps. A page is one
// HTML file, which has no script, loads nothing, and shows every name as text.
//
// [Runs], [Tournament] and [Sweep] need no folder. [Write] reads folders, and writes a file.
package report

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/rlcard/rlcard/internal/store"
	"github.com/rlcard/rlcard/train/internal/chart"
	"github.com/rlcard/rlcard/train/sweep"
	"github.com/rlcard/rlcard/train/tournament"
)

// File is the name of the report in a folder.
const File = "report.html"

// ErrBadRequest is wrapped by the error for a file that cannot be made from the folders given.
var ErrBadRequest = errors.New("no such report")

// Options adjusts the games that a report plays. The zero value is ready to use.
type Options struct {
	Games   int // to watch each agent for; 0 for as many as take a fraction of a second
	Workers int // 0 for every core
}

// Report is a page.
type Report struct {
	HTML []byte
}

// Write saves a report on the folder of a tournament, of a sweep, or of one or more runs.
// The path ends in .html for the page, or in .svg or .png for the learning curves alone.
func Write(ctx context.Context, path string, options Options, dirs ...string) error {
	data, err := render(ctx, strings.ToLower(filepath.Ext(path)), options, dirs)
	if err != nil {
		return err
	}
	return store.WriteFile(path, data)
}

// CurveSVG draws the learning curves of some runs as they stand: the score, or the value loss where evaluation is off.
func CurveSVG(dirs ...string) ([]byte, error) {
	return render(context.Background(), ".svg", Options{}, dirs)
}

func render(ctx context.Context, extension string, options Options, dirs []string) ([]byte, error) {
	isPage := extension == ".html" || extension == ".htm"
	if !isPage && extension != ".svg" && extension != ".png" {
		return nil, fmt.Errorf("%w: its file must end in .html, .svg or .png", ErrBadRequest)
	}
	if isPage && len(dirs) == 1 && tournament.Exists(dirs[0]) {
		result, err := tournament.Load(dirs[0])
		if err != nil {
			return nil, err
		}
		return Tournament(baseName(dirs[0]), result).HTML, nil
	}
	if isPage && len(dirs) == 1 && sweep.Exists(dirs[0]) {
		result, err := sweep.Load(dirs[0])
		if err != nil {
			return nil, err
		}
		return Sweep(result).HTML, nil
	}
	runs, err := readRuns(dirs)
	switch {
	case err != nil:
		return nil, err
	case extension == ".svg":
		return chart.SVG(learningCurve(runs), "Learning curve"), nil
	case extension == ".png":
		return chart.PNG(learningCurve(runs)), nil
	}
	report, err := Runs(ctx, options, runs...)
	return report.HTML, err
}
