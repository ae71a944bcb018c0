package plaintext

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestEveryEncodingReadsAsUTF8(t *testing.T) {
	for file, want := range map[string]string{
		"":                             "",
		"7":                            "7",
		"7♥\n":                         "7♥\n",
		"\ufeff":                       "",
		"\ufeff7♥\n":                   "7♥\n",
		"\xff\xfe7\x00\x65\x26\n\x00":  "7♥\n",
		"\xfe\xff\x007\x26\x65\x00\n":  "7♥\n",
		"\xff\xfe7\x00\x65":            "7\ufffd",
		"7\r8\r\n\r\r9\n\n\r":          "7\n8\n\n\n9\n\n\n",
		"\xff\xfe\r\x00\n\x00":         "\n",
		strings.Repeat("78\r\n", 5000): strings.Repeat("78\n", 5000),
	} {
		if got := string(Decode([]byte(file))); got != want {
			t.Errorf("Decode(%q) = %q, want %q", file, got, want)
		}
		if got, err := io.ReadAll(NewReader(iotest.OneByteReader(strings.NewReader(file)))); string(got) != want || err != nil {
			t.Errorf("reading %q gave %q, %v, want %q", file, got, err, want)
		}
	}
}

func TestTrim(t *testing.T) {
	if got := string(Trim([]byte("\ufeff give 7\u00a0\t\r\n"))); got != "give 7" {
		t.Errorf("got %q", got)
	}
}
