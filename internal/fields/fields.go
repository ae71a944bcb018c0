// Package fields reads settings from text into a tagged struct:
//
//	type settings struct {
//		LearningRate float64 `json:"learning_rate" min:"0" max:"1" help:"at the start of the schedule"`
//	}
//
// Flags, config files, sweeps and arguments such as "lead=2,out=0" all follow from such a struct.
package fields

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Field is one exported field of a struct, and reads and writes it.
type Field struct {
	Value
	Name     string // its json tag, or else its own name in lower case, with - for _
	Help     string
	Min, Max float64 // infinite where the tag is absent
	Tag      reflect.StructTag
	index    []int
}

// Of lists the exported fields of the struct at a pointer, and those of the structs that it embeds.
func Of(pointer any) []Field {
	value := reflect.ValueOf(pointer).Elem()
	layout, known := layouts.Load(value.Type())
	if !known {
		layout, _ = layouts.LoadOrStore(value.Type(), readTags(value.Type()))
	}
	all := slices.Clone(layout.([]Field))
	for i := range all {
		all[i].Pointer = value.FieldByIndex(all[i].index).Addr().Interface()
	}
	return all
}

// layouts keeps what readTags found in each type, since a sweep asks for it a million times.
var layouts sync.Map

func readTags(of reflect.Type) (all []Field) {
	for _, field := range reflect.VisibleFields(of) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.Anonymous || !field.IsExported() || name == "-" {
			continue
		}
		bound := func(tag string, absent float64) float64 {
			if x, err := strconv.ParseFloat(field.Tag.Get(tag), 64); err == nil {
				return x
			}
			return absent
		}
		all = append(all, Field{
			Name: Normal(cmp.Or(name, field.Name)), Help: field.Tag.Get("help"),
			Min: bound("min", math.Inf(-1)), Max: bound("max", math.Inf(1)), Tag: field.Tag, index: field.Index,
		})
	}
	return all
}

// Normal spells a name as Field.Name does.
func Normal(name string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "_", "-")
}

// Find returns the field with a name, which may be in any letter case and have _ for -.
func Find(pointer any, name string) (Field, bool) {
	for _, field := range Of(pointer) {
		if field.Name == Normal(name) {
			return field, true
		}
	}
	return Field{}, false
}

// Take gives the field the value of the same field in another struct.
func (f Field) Take(other Field) {
	reflect.ValueOf(f.Pointer).Elem().Set(reflect.ValueOf(other.Pointer).Elem())
}

// Check refuses a number that is out of the field's range.
func (f Field) Check() error {
	if x, ok := f.Number(); ok && !(x >= f.Min && x <= f.Max) {
		return fmt.Errorf("%s must be from %.9g to %.9g, not %.9g", f.Name, f.Min, f.Max, x)
	}
	return nil
}

// Check refuses a struct with a number that is out of range.
func Check(pointer any) error {
	for _, field := range Of(pointer) {
		if err := field.Check(); err != nil {
			return err
		}
	}
	return nil
}

// Parse lays arguments such as "lead=2,out=0" over a struct that holds its defaults.
// It refuses a key that is unknown or repeated, and a value that is out of range.
func Parse(arguments string, pointer any) error {
	defaults := Format(pointer)
	var given []string
	for _, argument := range Split(arguments) {
		key, text, _ := strings.Cut(argument, "=")
		field, ok := Find(pointer, key)
		switch {
		case defaults == "":
			return fmt.Errorf("it takes no parameters, and was given %.40q", argument)
		case !ok:
			return fmt.Errorf("there is no parameter %.40q: the defaults are %s", strings.TrimSpace(key), defaults)
		case slices.Contains(given, field.Name):
			return fmt.Errorf("%s is set twice", field.Name)
		case strings.TrimSpace(text) == "":
			return fmt.Errorf("%s needs a value, as in %[1]s=%v", field.Name, field)
		}
		if err := field.Set(strings.TrimSpace(text)); err != nil {
			return fmt.Errorf("%s cannot be %.40q: %w", field.Name, text, err)
		}
		if err := field.Check(); err != nil {
			return err
		}
		given = append(given, field.Name)
	}
	return nil
}

// Format writes a struct as Parse reads it.
func Format(pointer any) string {
	var arguments []string
	for _, field := range Of(pointer) {
		arguments = append(arguments, field.Name+"="+field.String())
	}
	return strings.Join(arguments, ",")
}
