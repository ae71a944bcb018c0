package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rlcard/rlcard/internal/plaintext"
	"github.com/rlcard/rlcard/train"
	"github.com/rlcard/rlcard/train/eval"
)

const (
	evaluationFile     = "evaluation.json"
	evaluationFormat   = 1
	maxEvaluationBytes = 1 << 20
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
	data, err := json.MarshalIndent(evaluation{evaluationFormat, s.Decisions, s.Moves, s.Eval}, "", "  ")
	if err != nil {
		return err
	}
	return writeFile(filepath.Join(s.Run, evaluationFile), append(data, '\n'))
}

// results returns the run's final evaluation, or nil if it has none or has trained since.
func (r run) results() (map[string]eval.Result, error) {
	file, err := os.Open(filepath.Join(r.dir, evaluationFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	var e evaluation
	data, err := io.ReadAll(io.LimitReader(file, maxEvaluationBytes))
	if err == nil {
		err = json.Unmarshal(plaintext.Decode(data), &e)
	}
	switch {
	case e.Format > evaluationFormat:
		return nil, fmt.Errorf("%s has format %d, and this rlcard reads up to %d: upgrade rlcard", file.Name(), e.Format, evaluationFormat)
	case err != nil:
		return nil, fmt.Errorf("%s is damaged, so remove it: %w", file.Name(), err)
	case e.Decisions != r.last.Decisions || e.Moves != r.last.Moves:
		return nil, nil
	}
	return e.Eval, nil
}
