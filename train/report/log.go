package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/rlcard/rlcard/internal/plaintext"
	"github.com/rlcard/rlcard/train"
)

// log is as much of a run's metrics.jsonl as a chart can show.
type log struct {
	updates []train.Metrics // evenly spaced, with the last
	scored  []train.Metrics // likewise, of those that have a score
	last    train.Metrics
}

// readLog is train.ReadMetrics in constant memory: it decodes only the lines that
// it keeps. A run that has only just begun has an empty log.
func readLog(dir string) (log, error) {
	file, err := os.Open(filepath.Join(dir, "metrics.jsonl"))
	if errors.Is(err, fs.ErrNotExist) {
		return log{}, nil
	} else if err != nil {
		return log{}, err
	}
	defer func() { _ = file.Close() }()
	updates, scored := sieve{most: 2000}, sieve{most: 200}
	lines := bufio.NewReaderSize(plaintext.NewReader(file), 1<<16)
	for number := 1; ; number++ {
		text, err := lines.ReadSlice('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return log{}, fmt.Errorf("%s: line %d is not a line of metrics: %w", file.Name(), number, err)
		}
		text = plaintext.Trim(text)
		if len(text) > 0 && (err == nil || json.Valid(text)) { // the last line may be half written
			updates.add(number, text)
			if bytes.IndexByte(text[1:], '{') >= 0 { // of an object within, and far quicker than looking for its name
				scored.add(number, text)
			}
		}
		if err != nil {
			break
		}
	}
	var l log
	if l.updates, err = updates.decode(); err == nil {
		l.scored, err = scored.decode()
	}
	if err != nil {
		return log{}, fmt.Errorf("%s: %w", file.Name(), err)
	}
	l.scored = slices.DeleteFunc(l.scored, func(m train.Metrics) bool { return m.Score == nil })
	if len(l.updates) > 0 {
		l.last = l.updates[len(l.updates)-1]
	}
	return l, nil
}

type line struct {
	number int
	text   []byte
}

// sieve keeps the first and last of any number of lines, and evenly spaced ones between.
type sieve struct {
	most, seen int
	halvings   int
	kept       []line
	last       line
}

func (s *sieve) add(number int, text []byte) {
	if s.seen%(1<<s.halvings) == 0 {
		if len(s.kept) == s.most { // which is even, so this line is still due
			for i := range s.most / 2 {
				s.kept[i] = s.kept[2*i]
			}
			s.kept, s.halvings = s.kept[:s.most/2], s.halvings+1
		}
		s.kept = append(s.kept, line{number, bytes.Clone(text)})
	}
	s.seen, s.last = s.seen+1, line{number, append(s.last.text[:0], text...)}
}

func (s *sieve) decode() ([]train.Metrics, error) {
	lines := s.kept
	if s.seen > 0 && lines[len(lines)-1].number != s.last.number {
		lines = append(lines, s.last)
	}
	all := make([]train.Metrics, len(lines))
	for i, l := range lines {
		if err := json.Unmarshal(l.text, &all[i]); err != nil {
			return nil, fmt.Errorf("line %d is not a line of metrics: %w", l.number, err)
		}
	}
	return all, nil
}
