// Package words phrases things for people.
package words

import (
	"fmt"
	"math"
	"strings"
	"unicode"
)

// Program begins a command that the user is told to run. A program with parts of its own sets it as it starts.
var Program = "rlcard"

// Plural counts a thing: "1 card", "2 cards".
func Plural(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return fmt.Sprint(n, " ", thing)
}

// Amount writes a large number to three figures: 12.3M.
func Amount[N int | float64](n N) string {
	x, suffixes := float64(n), []string{"", "k", "M", "G", "T"}
	for math.Abs(x) >= 999.5 && len(suffixes) > 1 {
		x, suffixes = x/1000, suffixes[1:]
	}
	return fmt.Sprintf("%.3g%s", x, suffixes[0])
}

// OneLine replaces control characters with spaces.
func OneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

// Cell keeps text as text in a spreadsheet: it puts an apostrophe before what would be run as a formula.
func Cell(text string) string {
	if text = OneLine(text); strings.IndexAny(strings.TrimSpace(text), "=+-@") == 0 {
		return "'" + text
	}
	return text
}
