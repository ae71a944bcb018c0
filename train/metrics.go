package train

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"

	"github.com/rlcard/rlcard/internal/plaintext"
	"github.com/rlcard/rlcard/train/eval"
)

// Metrics is a line of metrics.jsonl. Update 0 is the network before any learning.
type Metrics struct {
	Update    int     `json:"update"`
	Decisions int     `json:"decisions"` // so far, like Moves and Seconds
	Moves     int     `json:"moves"`
	Seconds   float64 `json:"seconds"`
	// CPUSeconds is the training's own, over all its workers and without the scoring.
	CPUSeconds float64 `json:"cpu_seconds"`
	Progress   float64 `json:"progress"` // through the budget, from 0 to 1

	// The rest describe this update alone. The losses are means over its samples.
	DecisionsPerSecond float64 `json:"decisions_per_second"`
	LearningRate       float64 `json:"learning_rate"`
	PolicyLoss         float64 `json:"policy_loss"`
	ValueLoss          float64 `json:"value_loss"`
	Entropy            float64 `json:"entropy"`
	KL                 float64 `json:"kl"`
	ClipFraction       float64 `json:"clip_fraction"`
	GradientNorm       float64 `json:"gradient_norm"`

	// Score is against Config.EvalAgainst, on deals kept for this purpose. Only some updates have one.
	Score *eval.Interval `json:"score,omitempty"`
	// Scores has the score at each of Config.MixTables, if there is a mix. Score is then their mean.
	Scores []eval.Interval `json:"scores,omitempty"`
}

// ReadMetrics reads a run's whole log, as ScanMetrics does.
func ReadMetrics(dir string) (all []Metrics, err error) {
	_, err = ScanMetrics(dir, 0, func(m Metrics) { all = append(all, m) })
	return all, err
}

// ScanMetrics hands each the lines of a run's log, in constant memory. The run may be going
// on: a last line that is still being written is left out. From is 0, or what an earlier
// call returned, to read only what is new. If a resume has cut the log back, it starts again from update 0.
func ScanMetrics(dir string, from int64, each func(Metrics)) (next int64, err error) {
	file, err := os.Open(filepath.Join(dir, metricsFile))
	if err != nil {
		return 0, err
	}
	defer func() { _ = file.Close() }()
	before := []byte{0}
	if _, err := file.ReadAt(before, from-1); err == nil && before[0] == '\n' {
		next = from
	}
	lines := bufio.NewReaderSize(plaintext.NewReader(io.NewSectionReader(file, next, math.MaxInt64-next)), 1<<16)
	for number := 1; ; number++ {
		line, err := lines.ReadSlice('\n')
		text, last := plaintext.Trim(line), errors.Is(err, io.EOF)
		if last && !json.Valid(text) {
			return next, nil
		}
		if next += int64(len(line)); err == nil && len(text) == 0 {
			continue
		}
		var m Metrics
		if err == nil || last {
			err = json.Unmarshal(text, &m)
		}
		if err != nil {
			return 0, fmt.Errorf("%s: line %d is not a line of metrics: %w", file.Name(), number, err)
		}
		each(m)
	}
}
