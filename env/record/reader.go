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

	"github.com/rlcard/rlcard/internal/jsontext"
)

// maxLine leaves room for the longest game: 1,000 rounds at the largest table.
const maxLine = 256 << 20

// Line is a record and its line number, from 1.
type Line struct {
	*Record
	Number int
}

// Read yields the records of a UTF-8 file whose lines end in LF or CRLF. It passes over blank
// lines and byte-order marks, and ends after the first error, which names its line.
func Read(r io.Reader) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		limited := &io.LimitedReader{R: r}
		lines := bufio.NewReader(limited)
		for number, last := 1, false; !last; number++ {
			limited.N = maxLine
			text, err := lines.ReadSlice('\n') // up to a buffer's worth, so that a foreign file is refused by its start
			if start := trim(text); len(start) > 0 && start[0] != '{' {
				err = errors.New("not a game record: each line must be one JSON object, in UTF-8")
			} else if errors.Is(err, bufio.ErrBufferFull) {
				var rest []byte
				text = bytes.Clone(text)
				rest, err = lines.ReadBytes('\n')
				text = append(text, rest...)
			}
			var record *Record
			switch last, text = errors.Is(err, io.EOF), trim(text); {
			case last && limited.N == 0:
				err = fmt.Errorf("it is longer than the limit of %d MiB", maxLine>>20)
			case err != nil && !last:
			case len(text) == 0:
				continue
			default:
				record, err = parse(text)
			}
			if err != nil {
				yield(Line{}, fmt.Errorf("line %d: %w", number, err))
				return
			} else if !yield(Line{record, number}, nil) {
				return
			}
		}
	}
}

func trim(line []byte) []byte {
	return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
}

func parse(text []byte) (*Record, error) {
	var r wireRecord
	err := jsontext.Unmarshal(text, &r) // fills what it can, so a newer format is seen before its changes
	var wrongType *json.UnmarshalTypeError
	switch {
	case r.Format.value > format:
		return nil, fmt.Errorf("the record has format %d, and this rlcard reads up to %d: upgrade rlcard", r.Format.value, format)
	case errors.Is(err, jsontext.ErrCutOff):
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
