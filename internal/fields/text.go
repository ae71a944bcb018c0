package fields

import (
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var (
	countSyntax = regexp.MustCompile(`^(\d{1,20}(?:\.\d{1,20})?(?:e\+?\d{1,2})?)([kmgb]?)$`)
	multipliers = map[string]int64{"": 1, "k": 1e3, "m": 1e6, "g": 1e9, "b": 1e9}
)

// ParseCount reads a whole number written as 2000000, 2e6, 2M, 500k or 2_000_000.
func ParseCount(text string) (uint64, error) {
	if parts := countSyntax.FindStringSubmatch(strings.ToLower(strings.ReplaceAll(strings.TrimSpace(text), "_", ""))); parts != nil {
		n, _ := new(big.Rat).SetString(parts[1])
		if n.Mul(n, big.NewRat(multipliers[parts[2]], 1)); n.IsInt() && n.Num().IsUint64() {
			return n.Num().Uint64(), nil
		}
	}
	return 0, errors.New("want a whole number from 0 up, such as 2000000, 2e6, 2M, 500k or 2_000_000")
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
