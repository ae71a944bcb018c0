package fields

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

var suffixPowers = map[string]int{"": 0, "k": 3, "m": 6, "g": 9, "b": 9}

// ParseCount reads a whole number written as 2000000, 2e6, 2M, 500k or 2_000_000. It moves the decimal
// point in the text, since regexp and math/big would add a tenth to the JavaScript package.
func ParseCount(text string) (uint64, error) {
	text = strings.ToLower(strings.ReplaceAll(strings.TrimSpace(text), "_", ""))
	number := strings.TrimRight(text, "kmgb")
	power, known := suffixPowers[text[len(number):]]
	if mantissa, exponent, found := strings.Cut(number, "e"); found {
		n, err := strconv.ParseUint(strings.TrimPrefix(exponent, "+"), 10, 7)
		number, power, known = mantissa, power+int(n), known && err == nil
	}
	whole, fraction, point := strings.Cut(number, ".")
	places := fraction + strings.Repeat("0", power)
	n, err := strconv.ParseUint(whole+places[:power], 10, 64)
	if !known || err != nil || whole == "" || point && fraction == "" || strings.Trim(places[power:], "0") != "" {
		return 0, errors.New("want a whole number from 0 up, such as 2000000, 2e6, 2M, 500k or 2_000_000")
	}
	return n, nil
}

// FormatCount writes a count in the shortest form that ParseCount reads back exactly.
func FormatCount[N int | uint64](n N) string {
	switch {
	case n >= 1e6 && n%1e6 == 0:
		return fmt.Sprint(n/1e6, "M")
	case n >= 1e4 && n%1e3 == 0:
		return fmt.Sprint(n/1e3, "k")
	}
	return fmt.Sprint(n)
}

// Split cuts a list at its commas, and drops the spaces and the empty items.
func Split(text string) []string {
	items := []string{}
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// Words cuts a list at its commas and spaces. It drops the brackets and quotes of one pasted from JSON.
func Words(text string) []string {
	all := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",;[]\"'\ufeff", r) })
	return slices.DeleteFunc(all, func(word string) bool { return strings.EqualFold(word, "none") })
}
