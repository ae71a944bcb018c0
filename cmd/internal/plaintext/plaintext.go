// Package plaintext reads text as editors and shells save it: UTF-8 with or without
// a byte-order mark, or UTF-16 with one, which is what ">" writes in Windows PowerShell.
package plaintext

import (
	"bytes"
	"io"
	"unicode"

	encodings "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const byteOrderMark = '\ufeff'

// NewReader returns the text of r as UTF-8 with no mark at its start.
// Its first read waits for three bytes, so it does not suit single keys.
func NewReader(r io.Reader) io.Reader { return transform.NewReader(r, decoder()) }

// Decode is [NewReader] for a whole file.
func Decode(data []byte) []byte {
	text, _, _ := transform.Bytes(decoder(), data) // it replaces what it cannot decode
	return text
}

func decoder() transform.Transformer { return encodings.BOMOverride(transform.Nop) }

// IsBlank reports whether r is white space or a byte-order mark, which joining
// two files leaves at the start of a line.
func IsBlank(r rune) bool { return unicode.IsSpace(r) || r == byteOrderMark }

// Trim returns a line without the blanks around it.
func Trim(line []byte) []byte { return bytes.TrimFunc(line, IsBlank) }
