package settings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/fields"
)

// Fields holds the settings that were given for a job: its table, and those fields of a tagged struct that have help.
type Fields struct {
	Table *Table
	all   []fields.Field
	given []string
}

// NewFields returns Fields that are written to the struct at a pointer, with none given yet.
func NewFields(pointer any) *Fields {
	all := slices.DeleteFunc(fields.Of(pointer), func(field fields.Field) bool { return field.Help == "" })
	return &Fields{Table: new(Table), all: all}
}

// Kinds lists the keys that Set takes, with the kind of each one's value, as fields.Value.Type
// words it. The singular of a list adds one name, which may hold commas.
func (f *Fields) Kinds() map[string]string {
	kinds := map[string]string{"game": "string"}
	for _, rules := range env.Games() {
		for _, option := range rules.Options {
			kinds[option.Name], kinds[option.Flag()] = optionType(option), optionType(option)
		}
	}
	for _, field := range f.all {
		if kinds[field.Name] = field.Type(); field.Type() == "names" {
			kinds[singular(field.Name)] = "name"
		}
	}
	return kinds
}

func optionType(option env.Option) string {
	if option.Choices != nil {
		return "names"
	}
	return "count"
}

func singular(name string) string { return strings.TrimSuffix(name, "s") }

// Set takes the text of one of the keys of Kinds.
func (f *Fields) Set(key, text string) error {
	for _, field := range f.all {
		list, isList := field.Pointer.(*[]string)
		if key != field.Name && (!isList || key != singular(field.Name)) {
			continue
		}
		f.given = append(f.given, field.Name)
		if isList {
			return addNames(list, key, field.Name, text, f.Table.asFlags)
		}
		return field.Set(text)
	}
	if key == "game" {
		f.Table.game = text
		return nil
	}
	if option, _, ok := findOption(key); ok {
		return f.Table.setOption(option, text)
	}
	return fmt.Errorf("there is no setting %.40q", key)
}

// Given reports whether a field was, by the name of its flag.
func (f *Fields) Given(name string) bool { return slices.Contains(f.given, name) }
