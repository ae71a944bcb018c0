// Package plaintext reads text as editors and shells save it: UTF-8 with or without
// a byte-order mark, or UTF-16 with one, which is what ">" writes in Windows PowerShell.
// Its lines may end in LF, CRLF or CR.
package plaintext

import (
	"bytes"
	"io"
	"unicode"

	encodings "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const byteOrderMark = '\ufeff'

// NewReader returns the text of r as UTF-8 with no mark at its start, and LF line endings.
// Its first read waits for three bytes, so it does not suit single keys.
func NewReader(r io.Reader) io.Reader { return transform.NewReader(r, decoder()) }

// Decode is [NewReader] for a whole file.
func Decode(data []byte) []byte {
	text, _, _ := transform.Bytes(decoder(), data) // it replaces what it cannot decode
	return text
}

func decoder() transform.Transformer {
	return transform.Chain(encodings.BOMOverride(transform.Nop), new(lineEndings))
}

// lineEndings turns CR and CRLF into LF. It ends a line at the CR, so that a pipe need not send more.
type lineEndings struct{ afterCR bool }

func (l *lineEndings) Reset() { l.afterCR = false }

func (l *lineEndings) Transform(dst, src []byte, _ bool) (written, read int, err error) {
	for read < len(src) {
		if written == len(dst) {
			return written, read, transform.ErrShortDst
		}
		switch {
		case src[read] == '\r':
			dst[written] = '\n'
			written, read, l.afterCR = written+1, read+1, true
		case src[read] == '\n' && l.afterCR:
			read, l.afterCR = read+1, false
		default:
			text, _, _ := bytes.Cut(src[read:], []byte{'\r'})
			n := copy(dst[written:], text)
			written, read, l.afterCR = written+n, read+n, false
		}
	}
	return written, read, nil
}

// IsBlank reports whether r is white space or a byte-order mark, which joining
// two files leaves at the start of a line.
func IsBlank(r rune) bool { return unicode.IsSpace(r) || r == byteOrderMark }

// Trim returns a line without the blanks around it.
func Trim(line []byte) []byte { return bytes.TrimFunc(line, IsBlank) }
