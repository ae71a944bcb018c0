// Package plaintext reads text as editors and shells save it: UTF-8 with or without
// a byte-order mark, or UTF-16 with one, which is what ">" writes in Windows PowerShell.
// Its lines may end in LF, CRLF or CR.
package plaintext

import (
	"bytes"
	"io"
	"unicode"

	"github.com/andybalholm/crlf"
	encodings "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReader returns the text of r as UTF-8 with no mark at its start, and LF line endings.
// Its first read waits for three bytes, so it does not suit single keys.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, transform.Chain(encodings.BOMOverride(transform.Nop), new(crlf.Normalize)))
}

// Decode is [NewReader] for a whole file.
func Decode(data []byte) []byte {
	text, _ := io.ReadAll(NewReader(bytes.NewReader(data))) // it replaces what it cannot decode
	return text
}

// IsBlank reports whether r is white space or a byte-order mark, which joining
// two files leaves at the start of a line.
func IsBlank(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' }

// Trim returns a line without the blanks around it.
func Trim(line []byte) []byte { return bytes.TrimFunc(line, IsBlank) }
