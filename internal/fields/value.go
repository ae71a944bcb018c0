package fields

import (
	"encoding"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
)

// Value reads and writes a variable as people type it. It is also a pflag.Value.
// Pointer is to an int, uint64, float64, *float64 (nil until it is set), bool, string, []int, []string or duration,
// which is an encoding.TextUnmarshaler.
type Value struct{ Pointer any }

// Type names the kind of value, for help.
func (v Value) Type() string {
	switch v.Pointer.(type) {
	case *int, *uint64:
		return "count"
	case *float64, **float64:
		return "float"
	case *bool:
		return "bool"
	case *[]int:
		return "widths"
	case *[]string:
		return "names"
	case encoding.TextUnmarshaler:
		return "duration"
	}
	return "string"
}

func (v Value) String() string {
	switch p := v.Pointer.(type) {
	case *int:
		return FormatCount(*p)
	case *uint64:
		return FormatCount(*p)
	case **float64:
		if *p == nil {
			return ""
		}
		return fmt.Sprint(**p)
	case *[]int:
		return strings.ReplaceAll(strings.Trim(fmt.Sprint(*p), "[]"), " ", ",")
	case *[]string:
		return strings.Join(*p, ",")
	case encoding.TextMarshaler:
		text, _ := p.MarshalText() // a duration's cannot fail
		return string(text)
	}
	return fmt.Sprint(reflect.ValueOf(v.Pointer).Elem())
}

// Number returns the value of an int or a float64, and a duration in seconds.
func (v Value) Number() (x float64, ok bool) {
	switch value := reflect.Indirect(reflect.ValueOf(v.Pointer).Elem()); {
	case value.CanFloat():
		return value.Float(), true
	case value.CanInt() && v.Type() == "duration":
		return float64(value.Int()) / 1e9, true
	case value.CanInt():
		return float64(value.Int()), true
	}
	return 0, false
}

// Set replaces the value, or adds to a list of names.
func (v Value) Set(text string) (err error) {
	switch p := v.Pointer.(type) {
	case *uint64:
		*p, err = ParseCount(text)
	case *int:
		n, err := ParseCount(text)
		if *p = int(n); n > math.MaxInt/2 {
			return errors.New("the number is too large")
		}
		return err
	case *float64:
		if *p, err = strconv.ParseFloat(strings.TrimSpace(text), 64); err != nil {
			return errors.New("want a number, such as 0.05 or 3e-4")
		}
	case **float64:
		*p = new(float64)
		return Value{*p}.Set(text)
	case *bool:
		if *p, err = strconv.ParseBool(strings.ToLower(strings.TrimSpace(text))); err != nil {
			return errors.New("want true or false")
		}
	case *string:
		*p = text
	case *[]int:
		*p = make([]int, len(Words(text)))
		for i, word := range Words(text) {
			if (Value{&(*p)[i]}).Set(word) != nil {
				return errors.New("want the width of each layer, such as 128,128")
			}
		}
	case *[]string:
		*p = append(*p, Split(text)...)
	case encoding.TextUnmarshaler:
		return p.UnmarshalText([]byte(text))
	default:
		return errors.New("it cannot be typed")
	}
	return err
}
