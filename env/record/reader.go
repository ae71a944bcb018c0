package record

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"reflect"
	"slices"
	"strconv"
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
		lines.Split(new(splitter).split)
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

// splitter finds lines that end in LF, CRLF or CR. It looks at each byte once, however small the reads are.
type splitter struct{ searched int }

func (s *splitter) split(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := len(data)
	if i := bytes.IndexAny(data[s.searched:], "\r\n"); i >= 0 {
		end = s.searched + i
	}
	rest := data[end:]
	ended := atEOF || len(rest) > 0 && string(rest) != "\r" // an LF may yet follow a CR
	if ended || end >= len("\ufeff") {
		if err := checkStart(data[:end]); err != nil {
			return 0, nil, err
		}
	}
	if !ended || len(data) == 0 {
		s.searched = end
		return 0, nil, nil
	}
	s.searched = 0
	if bytes.HasPrefix(rest, []byte("\r\n")) {
		return end + 2, data[:end], nil
	}
	return min(end+1, len(data)), data[:end], nil
}

// checkStart refuses a foreign line by its first bytes, before the rest of it is read.
func checkStart(line []byte) error {
	const enough = 64
	switch start := trim(line[:min(len(line), enough)]); {
	case bytes.HasPrefix(start, []byte{0xff, 0xfe}), bytes.HasPrefix(start, []byte{0xfe, 0xff}):
		return errors.New("the file is UTF-16: save it as UTF-8")
	case len(start) > 0 && start[0] != '{':
		return errors.New("not a game record: each line must be one JSON object")
	}
	return nil
}

func parse(text []byte) (*Record, error) {
	var r wireRecord
	err := json.Unmarshal(text, &r) // fills what it can, so a newer format is seen before its changes
	var syntax *json.SyntaxError
	var wrongType *json.UnmarshalTypeError
	switch {
	case r.Format.value > format:
		return nil, fmt.Errorf("the record has format %d, and this rlcard reads up to %d: upgrade rlcard", r.Format.value, format)
	case errors.As(err, &syntax) && strings.Contains(err.Error(), "end of JSON"):
		return nil, errors.New("the record is cut off, or spread over several lines")
	case errors.As(err, &wrongType):
		field := wrongType.Field[strings.LastIndex(wrongType.Field, ".")+1:] // without the names of Go's types
		return nil, fmt.Errorf("%q cannot hold a JSON %s", field, wrongType.Value)
	case err != nil:
		return nil, fmt.Errorf("the record is corrupt: %w", err)
	case r.Format.value < 1 || r.Game == "":
		return nil, errors.New(`not a game record: it needs a "format" and a "game"`)
	}
	return r.complete()
}

// whole is a number that may be written 1.0, as pandas writes a 1.
type whole[N int | uint64] struct{ value N }

func (w *whole[N]) UnmarshalJSON(data []byte) error {
	if exact, err := strconv.ParseUint(string(data), 10, 64); err == nil && N(exact) >= 0 {
		w.value = N(exact)
		return nil
	}
	var x float64
	if err := json.Unmarshal(data, &x); err != nil {
		return err
	}
	if w.value = N(x); float64(w.value) != x || x < 0 && w.value > 0 {
		return &json.UnmarshalTypeError{Value: fmt.Sprintf("number %.20s", data), Type: reflect.TypeFor[N]()}
	}
	return nil
}

// wireRecord tells a number that is missing or null from 0.
type wireRecord struct {
	Record
	Format whole[int]     `json:"format"`
	Seed   whole[uint64]  `json:"seed"`
	Races  [][]whole[int] `json:"races"`
	Moves  []struct {
		Player *whole[int] `json:"player"`
		Action string      `json:"action"`
		Legal  []string    `json:"legal"`
	} `json:"moves"`
	Returns []*float64 `json:"returns"`
}

func (w *wireRecord) complete() (*Record, error) {
	r := w.Record
	r.Format, r.Seed = w.Format.value, w.Seed.value
	for _, race := range w.Races {
		players := make([]int, len(race))
		for i, player := range race {
			players[i] = player.value
		}
		r.Races = append(r.Races, players)
	}
	r.Moves, r.Returns = make([]Move, len(w.Moves)), make([]float64, len(w.Returns))
	for i, move := range w.Moves {
		if move.Player == nil || move.Action == "" {
			return nil, fmt.Errorf(`move %d: it needs a "player" and an "action"`, i+1)
		}
		r.Moves[i] = Move{move.Player.value, move.Action, move.Legal}
	}
	if w.Returns == nil && w.Moves != nil || slices.Contains(w.Returns, nil) {
		return nil, errors.New(`"returns" needs a number for each player`)
	}
	for player, points := range w.Returns {
		r.Returns[player] = *points
	}
	return &r, nil
}
