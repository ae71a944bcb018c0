// Package settings turns what people type into tables and training settings.
package settings

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/rlcard/rlcard/internal/plaintext"
	"github.com/rlcard/rlcard/train"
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

// value is a pflag.Value made of functions.
type value struct {
	kind string
	get  func() string
	set  func(string) error
}

func (v value) Type() string          { return v.kind }
func (v value) String() string        { return v.get() }
func (v value) Set(text string) error { return v.set(text) }

// onCommandLine reports whether a person typed the settings as flags. If they come
// from a sweep's file or from Python, an error must not speak of flags.
func onCommandLine(flags *pflag.FlagSet) bool { return flags != nil && flags.Parsed() }

// Count is a flag that takes the forms of ParseCount.
func Count[N int | uint64](dst *N) pflag.Value {
	return value{"count", func() string { return FormatCount(*dst) }, func(text string) error {
		n, err := ParseCount(text)
		if _, signed := any(*dst).(int); signed && n > math.MaxInt/2 {
			return errors.New("the number is too large")
		}
		if err == nil {
			*dst = N(n)
		}
		return err
	}}
}

// Duration is a flag that takes 90s, 5m or 1h30m.
func Duration(dst *train.Duration) pflag.Value {
	get := func() string {
		if *dst == 0 {
			return "0"
		}
		text, _ := dst.MarshalText() // it cannot fail
		return string(text)
	}
	return value{"duration", get, func(text string) error { return dst.UnmarshalText([]byte(text)) }}
}

func number(dst *float64) pflag.Value {
	return value{"float", func() string { return fmt.Sprint(*dst) }, func(text string) (err error) {
		if *dst, err = strconv.ParseFloat(strings.TrimSpace(text), 64); err != nil {
			return errors.New("want a number, such as 0.05 or 3e-4")
		}
		return nil
	}}
}

func word(dst *string) pflag.Value {
	return value{"string", func() string { return *dst }, func(text string) error {
		*dst = text
		return nil
	}}
}

// widths is a flag that takes 128,128, or a list pasted from JSON.
func widths(dst *[]int) pflag.Value {
	get := func() string { return strings.ReplaceAll(strings.Trim(fmt.Sprint(*dst), "[]"), " ", ",") }
	return value{"widths", get, func(text string) error {
		parts := Words(text)
		*dst = make([]int, len(parts))
		for i, part := range parts {
			if Count(&(*dst)[i]).Set(part) != nil {
				return errors.New("want the width of each layer, such as 128,128")
			}
		}
		return nil
	}}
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

// parameterList finds an agent with several parameters: heuristic:lead=2,out=0.
var parameterList = regexp.MustCompile(`[^,]*:[^,]*=[^,]*(,\s*[\w-]+\s*=[^,/]*)+`)

// Names adds two flags that append to one list, in the order typed: plural takes
// names with commas between them, and singular takes one name that may hold commas.
func Names(flags *pflag.FlagSet, dst *[]string, plural, singular, help string) {
	get := func() string { return strings.Join(*dst, ",") }
	flags.Var(value{"names", get, func(text string) error {
		if cut := strings.TrimSpace(parameterList.FindString(text)); cut != "" {
			whole := fmt.Sprintf("%s = [%q]", plural, cut)
			if onCommandLine(flags) {
				whole = fmt.Sprintf("--%s %s", singular, cut)
			}
			return fmt.Errorf("commas separate names here, and would cut this one's parameters apart: give it as %s", whole)
		}
		*dst = append(*dst, Split(text)...)
		return nil
	}}, plural, help)
	flags.Var(value{"name", func() string { return "" }, func(text string) error {
		*dst = append(*dst, text)
		return nil
	}}, singular, "like --"+plural+", for one name that holds commas; may be repeated")
}

// Numbers is a flag that takes small whole numbers, with commas or spaces between them.
func Numbers(dst *[]int) pflag.Value {
	return value{"numbers", func() string { return "" }, func(text string) error {
		for _, word := range Words(text) {
			n, err := strconv.ParseUint(word, 10, 16)
			if err != nil {
				return errors.New("want whole numbers, such as 5,3,8")
			}
			*dst = append(*dst, int(n))
		}
		return nil
	}}
}

// Words cuts a typed list apart. It drops the brackets and quotes of one pasted from JSON.
func Words(text string) []string {
	all := strings.FieldsFunc(text, func(r rune) bool { return plaintext.IsBlank(r) || strings.ContainsRune(",;[]\"'", r) })
	return slices.DeleteFunc(all, func(word string) bool { return strings.EqualFold(word, "none") })
}
