package train

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/rlcard/rlcard/train/eval"
)

// Metrics is a line of metrics.jsonl. Update 0 is the network before any learning.
type Metrics struct {
	Update    int     `json:"update"`
	Decisions int     `json:"decisions"` // so far, like Moves and Seconds
	Moves     int     `json:"moves"`
	Seconds   float64 `json:"seconds"`
	Progress  float64 `json:"progress"` // through the budget, from 0 to 1

	// The rest describe this update alone. The losses are means over its samples.
	DecisionsPerSecond float64 `json:"decisions_per_second"`
	LearningRate       float64 `json:"learning_rate"`
	PolicyLoss         float64 `json:"policy_loss"`
	ValueLoss          float64 `json:"value_loss"`
	Entropy            float64 `json:"entropy"`
	KL                 float64 `json:"kl"`
	ClipFraction       float64 `json:"clip_fraction"`
	GradientNorm       float64 `json:"gradient_norm"`

	// Score is against greedy, on deals kept for this purpose. Only some updates have one.
	Score *eval.Interval `json:"score,omitempty"`
}

// metricsLog appends to metrics.jsonl.
type metricsLog struct {
	file *os.File
	size int64
}

// openMetrics opens the log, and cuts off whatever follows the checkpoint's part of it.
func openMetrics(path string, size int64) (*metricsLog, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o644)
	if err != nil {
		return nil, err
	}
	length, err := file.Seek(0, io.SeekEnd)
	if err == nil && length < size {
		err = fmt.Errorf("%s has lost lines that the checkpoint counts on: restore it, or start a new run with --init", path)
	}
	if err == nil {
		err = file.Truncate(size)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &metricsLog{file, size}, nil
}

func (l *metricsLog) append(m Metrics) error {
	line, err := json.Marshal(m)
	if err != nil {
		return err
	}
	n, err := l.file.WriteAt(append(line, '\n'), l.size)
	l.size += int64(n)
	return err
}

// ReadMetrics reads a run's log. The run may be going on: a last line that is
// still being written is left out.
func ReadMetrics(dir string) ([]Metrics, error) {
	file, err := os.Open(filepath.Join(dir, metricsFile))
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	var all []Metrics
	lines := bufio.NewReaderSize(asUTF8(file), 1<<16)
	for number := 1; ; number++ {
		line, err := lines.ReadSlice('\n')
		if errors.Is(err, io.EOF) {
			return all, nil
		}
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); err == nil && len(line) == 0 {
			continue
		}
		var m Metrics
		if err == nil {
			err = json.Unmarshal(line, &m)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: line %d is not a line of metrics: %w", file.Name(), number, err)
		}
		all = append(all, m)
	}
}
