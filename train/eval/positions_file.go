package eval

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/rogpeppe/go-internal/lockedfile"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/rlcard/rlcard/agents/protocol"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/plaintext"
)

var positionFields = []string{"expect", "avoid", "name", "checksum", "game", "options", "player", "legal", "view"}

var errNoAnswer = errors.New(`a test position needs "expect", the actions that pass, or "avoid", those that fail`)

// Write writes the position as one line: its name and its answers, then the bot protocol's request.
func (p Position) Write(w io.Writer) error {
	line, err := p.marshal()
	if err != nil {
		return err
	}
	if p.Generated {
		line = fmt.Appendf(line[:len(line)-1], `,"checksum":%q}`, checksum(line))
	}
	_, err = w.Write(append(line, '\n'))
	return err
}

func (p Position) marshal() ([]byte, error) {
	if len(p.Expect)+len(p.Avoid) == 0 {
		return nil, errNoAnswer
	}
	request, err := protocol.Marshal(p.Game, p.View)
	if err != nil {
		return nil, err
	}
	test, err := json.Marshal(struct {
		Name   string   `json:"name,omitempty"`
		Expect []string `json:"expect,omitempty"`
		Avoid  []string `json:"avoid,omitempty"`
	}{p.Name, env.Names(p.Game, p.Expect), env.Names(p.Game, p.Avoid)})
	if err != nil {
		return nil, err
	}
	return fmt.Appendf(nil, "%s,%s", test[:len(test)-1], request[1:]), nil // two objects, made one
}

func checksum(line []byte) string { return fmt.Sprintf("crc%08x", crc32.ChecksumIEEE(line)) }

// AddTo adds the position to a file of tests, which need not exist, and returns its line.
// The file is locked meanwhile, so several programs may add to it at once.
func (p Position) AddTo(path string) (number int, err error) {
	var line bytes.Buffer
	if err := p.Write(&line); err != nil {
		return 0, err
	}
	err = lockedfile.Transform(path, func(old []byte) ([]byte, error) {
		text, end := bytes.TrimRightFunc(plaintext.Decode(old), plaintext.IsBlank), ""
		if len(text) > 0 {
			if _, err := ReadPositions(bytes.NewReader(text)); err != nil {
				return nil, fmt.Errorf("%s is not a file of tests, so nothing was added: %w", path, err)
			}
			if list, isList := bytes.CutSuffix(text, []byte("]")); isList {
				text, end = append(bytes.TrimRightFunc(list, plaintext.IsBlank), ','), "]\n"
			}
			text = append(text, '\n')
		}
		number = bytes.Count(text, []byte("\n")) + 1
		return fmt.Appendf(text, "%s%s", &line, end), nil
	})
	return number, err
}

// ReadPositions reads a file of positions: a JSON object on each line, or a JSON array of them. An error names its line.
func ReadPositions(r io.Reader) (positions []Position, err error) {
	var text bytes.Buffer // what has been read, and not yet counted in line
	limited := &io.LimitedReader{R: io.TeeReader(transform.NewReader(plaintext.NewReader(r), runes.Map(plainSpace)), &text)}
	values, line, counted, inList := json.NewDecoder(limited), 1, int64(0), false
	for {
		limited.N = 2 * protocol.MaxRequest
		values.More() // passes over blanks
		line += bytes.Count(text.Next(int(values.InputOffset()-counted)), []byte("\n"))
		counted = values.InputOffset()
		ahead := bytes.TrimLeft(text.Bytes(), ", \n")
		switch {
		case len(ahead) == 0 && !inList && limited.N > 0:
			if _, err := values.Token(); !errors.Is(err, io.EOF) {
				return nil, fmt.Errorf("line %d: %w", line, err)
			} else if positions == nil {
				return nil, errors.New("it holds no positions")
			}
			return positions, nil
		case !inList && bytes.HasPrefix(ahead, []byte("[")), inList && bytes.HasPrefix(ahead, []byte("]")):
			if _, err := values.Token(); err != nil {
				return nil, fmt.Errorf("line %d is not JSON: %w", line, err)
			}
			inList = !inList
			continue
		}
		var value json.RawMessage
		err := values.Decode(&value)
		rest := text.Bytes()
		start := line + bytes.Count(rest[:len(rest)-len(bytes.TrimLeft(rest, ", \n"))], []byte("\n"))
		var p Position
		switch {
		case err != nil && limited.N == 0:
			err = fmt.Errorf("it is longer than the limit of %d bytes", protocol.MaxRequest)
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
			err = errors.New("it is cut off")
		case err != nil:
			err = fmt.Errorf("it is not JSON: %w", err)
		default:
			p, err = parsePosition(value)
		}
		if err != nil && inList {
			return nil, fmt.Errorf("line %d, position %d: %w", start, len(positions)+1, err)
		} else if err != nil {
			return nil, fmt.Errorf("line %d: %w", start, err)
		}
		p.Line = start
		positions = append(positions, p)
	}
}

// plainSpace turns the blanks that JSON does not know, such as the byte-order mark of a joined file, into spaces.
func plainSpace(r rune) rune {
	if r != '\n' && plaintext.IsBlank(r) {
		return ' '
	}
	return r
}

func parsePosition(data []byte) (p Position, err error) {
	if p.Game, p.View, err = protocol.Parse(data); err != nil {
		return p, err
	}
	var fields map[string]any
	if err := json.Unmarshal(data, &fields); err != nil {
		return p, err
	}
	var sum any
	annotated := false
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		switch field, value := strings.ToLower(key), fields[key]; {
		case value == nil: // as pandas writes a field that is missing
		case field == "name":
			p.Name = fmt.Sprint(value)
		case field == "checksum":
			sum = value
		case field == "avoid":
			p.Avoid, err = p.parseActions(value)
		case field == "expect":
			if p.Expect, err = p.parseActions(value); err == nil && len(p.Expect) == 0 {
				err = errors.New("it is empty: list the actions that pass, or drop it")
			}
		case !slices.Contains(positionFields, field):
			annotated, err = true, p.checkAnnotation(field, value)
		}
		if err != nil {
			return p, fmt.Errorf("%.40q: %w", key, err)
		}
	}
	if len(p.Expect)+len(p.Avoid) == 0 {
		return p, errNoAnswer
	} else if len(p.Passing()) == 0 {
		return p, errors.New(`no action can pass: take one out of "avoid"`)
	}
	if sum != nil && !annotated {
		line, err := p.marshal()
		p.Generated = err == nil && sum == checksum(line)
	}
	return p, nil
}

// checkAnnotation lets a field of the user's own, such as a comment, stand, unless it may have been meant as part of the test.
func (p Position) checkAnnotation(field string, value any) error {
	for known, typos := range map[string]int{"expect": 2, "avoid": 2, "options": 2, "name": 1, "legal": 1} { // no two are near enough to clash
		if len(field) <= len(known)+typos && levenshtein.ComputeDistance(field, known) <= typos {
			return fmt.Errorf("there is no such field: did you mean %q?", known)
		}
	}
	for _, name := range asList(value) {
		if _, err := p.Game.ParseAction(fmt.Sprint(name)); err == nil {
			return errors.New(`there is no such field: actions go in "expect" or "avoid"`)
		}
	}
	return nil
}

// parseActions reads a list of legal actions, or one alone.
func (p Position) parseActions(value any) (actions []env.Action, err error) {
	for _, name := range asList(value) {
		action, err := p.Game.ParseAction(strings.TrimSpace(fmt.Sprint(name)))
		if legal := p.View.Legal(); err != nil || !slices.Contains(legal, action) {
			return nil, fmt.Errorf("%.40q is not among the legal actions, which are %s", fmt.Sprint(name), strings.Join(env.Names(p.Game, legal), " "))
		}
		actions = append(actions, action)
	}
	return actions, nil
}

func asList(value any) []any {
	if list, ok := value.([]any); ok {
		return list
	}
	return []any{value}
}
