package terminal

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/term"

	"github.com/rlcard/rlcard/internal/plaintext"
)

const (
	maxLine  = 4096
	maxTyped = 400 // characters, which is room for the largest hand
)

// input reads the person's commands.
type input struct {
	screen *screen
	reader *bufio.Reader
}

// read returns the next command, trimmed and in lower case. On a terminal, the
// arrow keys go through the choices.
func (in *input) read(ctx context.Context, prompt string, choices []string) (string, error) {
	next := in.line
	if in.screen.Keys {
		if file, ok := in.screen.In.(*os.File); ok {
			state, err := term.MakeRaw(int(file.Fd()))
			if err != nil {
				return "", fmt.Errorf("reading keys: %w", err)
			}
			defer func() { _ = term.Restore(int(file.Fd()), state) }() // nothing more could be done
		}
		next = func() (string, error) { return in.keys(prompt, choices) }
	}
	var text string
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = next()
		done <- err
	}()
	select {
	case err := <-done:
		return strings.ToLower(strings.Join(strings.Fields(text), " ")), err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// line returns the next line that is not blank, whatever ends it.
func (in *input) line() (string, error) {
	var line []rune
	for len(line) <= maxLine {
		r, _, err := in.reader.ReadRune()
		ended := err != nil || r == '\n' || r == '\r'
		switch {
		case ended && strings.TrimSpace(string(line)) != "":
			return string(line), nil
		case err != nil:
			return "", err
		case ended:
			line = nil
		case r == 0:
			return "", errors.New("the input is not UTF-8 text: give one move a line")
		case plaintext.IsBlank(r):
			line = append(line, ' ')
		default:
			line = append(line, r)
		}
	}
	return "", fmt.Errorf("a line of input is longer than the limit of %d characters: give one move a line", maxLine)
}

// The keys that edit a line.
const (
	ctrlC     = 3
	ctrlD     = 4
	escape    = 27
	backspace = 127
)

// instant reports whether a key is a command that needs no Enter, and begins none of the choices.
func instant(key rune, choices []string) bool {
	letter := strings.ToLower(string(key))
	return strings.Contains("hu?", letter) &&
		!slices.ContainsFunc(choices, func(choice string) bool { return strings.HasPrefix(strings.ToLower(choice), letter) })
}

// keys edits a line on a terminal in raw mode.
func (in *input) keys(prompt string, choices []string) (string, error) {
	var line []rune
	choice := -1
	choose := func(step int) {
		if n := len(choices); n > 0 {
			choice = (max(choice, min(-step, 0)) + step + n) % n
			line = []rune(choices[choice])
		}
	}
	defer func() { in.screen.write("\r" + prompt + string(line) + "\r\n") }()
	for {
		in.screen.write("\r" + prompt + string(line) + "\x1b[K")
		key, _, err := in.reader.ReadRune()
		switch {
		case err != nil:
			return "", err
		case key == ctrlC:
			return "", ErrInterrupted
		case key == ctrlD:
			return "", io.EOF
		case key == '\r', key == '\n':
			return string(line), nil
		case key == backspace, key == '\b':
			line = line[:max(len(line)-1, 0)]
		case key == '\t':
			choose(1)
		case key == escape:
			switch in.sequence() {
			case 'B', 'C':
				choose(1)
			case 'A', 'D', 'Z':
				choose(-1)
			default:
				line = nil
			}
		case (len(line) == 0 || choice >= 0 && string(line) == choices[choice]) && instant(key, choices):
			line = []rune{key}
			return string(line), nil
		case unicode.IsPrint(key) && len(line) < maxTyped:
			line = append(line, key)
		}
	}
}

// sequence reads the rest of an escape sequence, and returns its last byte, or 0 for Escape alone.
func (in *input) sequence() byte {
	for first := true; in.reader.Buffered() > 0; first = false {
		if b, _ := in.reader.ReadByte(); !first && b >= '@' {
			return b
		}
	}
	return 0
}
