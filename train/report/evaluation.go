package report

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/rlcard/rlcard/internal/store"
	"github.com/rlcard/rlcard/train"
	"github.com/rlcard/rlcard/train/eval"
)

const (
	evaluationFile   = "evaluation.json"
	evaluationFormat = 1
)

// evaluation is a run's final evaluation, kept so that a rebuilt report need not play it again.
type evaluation struct {
	Format    int                    `json:"format"`
	Decisions int                    `json:"decisions"`
	Moves     int                    `json:"moves"`
	Eval      map[string]eval.Result `json:"eval"`
}

// SaveEvaluation keeps a finished run's results in its folder, if it has any, for its reports.
func SaveEvaluation(s train.Summary) error {
	if len(s.Eval) == 0 {
		return nil
	}
	return store.WriteJSON(filepath.Join(s.Run, evaluationFile), evaluation{evaluationFormat, s.Decisions, s.Moves, s.Eval}, "  ")
}

// results returns the run's final evaluation, or nil if it has none or has trained since.
func (r Run) results() (map[string]eval.Result, error) {
	var e evaluation
	switch err := store.ReadJSON(filepath.Join(r.dir, evaluationFile), evaluationFormat, &e); {
	case errors.Is(err, store.ErrDamaged):
		return nil, fmt.Errorf("%w: remove it", err)
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, err
	case e.Decisions != r.last().Decisions || e.Moves != r.last().Moves:
		return nil, nil
	}
	return e.Eval, nil
}
