package record

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
)

// maxLine leaves room for the longest game: 1,000 rounds at the largest table.
const maxLine = 256 << 20

// Line is a record and its line number, from 1.
type Line struct {
	*Record
	Number int
}

// Read yields the records of a file. It passes over blank lines and byte-order
// marks, and ends after the first error, which names its line.
func Read(r io.Reader) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		lines, number := bufio.NewScanner(r), 0
		lines.Buffer(nil, maxLine)
		lines.Split(splitLines)
		for lines.Scan() {
			number++
			text := trim(lines.Bytes())
			if len(text) == 0 {
				continue
			}
			record, err := parse(text)
			if err != nil {
				yield(Line{}, fmt.Errorf("line %d: %w", number, err))
				return
			}
			if !yield(Line{record, number}, nil) {
				return
			}
		}
		if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
			yield(Line{}, fmt.Errorf("line %d is longer than the limit of %d MiB", number+1, maxLine>>20))
		} else if err != nil {
			yield(Line{}, fmt.Errorf("line %d: %w", number+1, err))
		}
	}
}

func trim(line []byte) []byte {
	return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
}

// scanLines is bufio.ScanLines, but a CR alone ends a line too.
func scanLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	line, _, _ = bytes.Cut(data, []byte{'\n'})
	if cr := bytes.IndexByte(line, '\r'); cr >= 0 && cr+1 < len(line) {
		return cr + 1, data[:cr], nil
	}
	return bufio.ScanLines(data, atEOF)
}

// splitLines is scanLines, but refuses a foreign line by its first bytes, before buffering it.
func splitLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	advance, line, err = scanLines(data, atEOF)
	start := line
	if advance == 0 && len(data) >= len("\ufeff") {
		start = data
	}
	switch start = trim(start); {
	case bytes.HasPrefix(start, []byte{0xff, 0xfe}), bytes.HasPrefix(start, []byte{0xfe, 0xff}):
		return 0, nil, errors.New("the file is UTF-16: save it as UTF-8")
	case len(start) > 0 && start[0] != '{':
		return 0, nil, errors.New("not a game record: each line must be one JSON object")
	}
	return advance, line, err
}

func parse(text []byte) (*Record, error) {
	var r wireRecord
	err := json.Unmarshal(text, &r) // fills what it can, so a newer format is seen before its changes
	var syntax *json.SyntaxError
	var wrongType *json.UnmarshalTypeError
	switch {
	case r.Format > format:
		return nil, fmt.Errorf("the record has format %d, and this rlcard reads up to %d: upgrade rlcard", r.Format, format)
	case errors.As(err, &syntax) && int(syntax.Offset) >= len(text):
		return nil, errors.New("the record is cut off, or spread over several lines")
	case errors.As(err, &wrongType):
		field := wrongType.Field[strings.LastIndex(wrongType.Field, ".")+1:] // without the names of Go's types
		return nil, fmt.Errorf("%q cannot hold a JSON %s", field, wrongType.Value)
	case err != nil:
		return nil, fmt.Errorf("the record is corrupt: %w", err)
	case r.Format < 1 || r.Game == "":
		return nil, errors.New(`not a game record: it needs a "format" and a "game"`)
	}
	return r.complete()
}

// wireRecord tells a number that is missing or null from 0.
type wireRecord struct {
	Record
	Moves []struct {
		Player *int     `json:"player"`
		Action string   `json:"action"`
		Legal  []string `json:"legal"`
	} `json:"moves"`
	Returns []*float64 `json:"returns"`
}

func (w *wireRecord) complete() (*Record, error) {
	r := w.Record
	r.Moves, r.Returns = make([]Move, len(w.Moves)), make([]float64, len(w.Returns))
	for i, move := range w.Moves {
		if move.Player == nil || move.Action == "" {
			return nil, fmt.Errorf(`move %d: it needs a "player" and an "action"`, i+1)
		}
		r.Moves[i] = Move{*move.Player, move.Action, move.Legal}
	}
	if w.Returns == nil && w.Moves != nil || slices.Contains(w.Returns, nil) {
		return nil, errors.New(`"returns" needs a number for each player`)
	}
	for player, points := range w.Returns {
		r.Returns[player] = *points
	}
	return &r, nil
}
