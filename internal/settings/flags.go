package settings

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/fields"
)

// setter is a flag that hands its text to a function.
type setter struct {
	kind string
	set  func(text string) error
}

func (s setter) Type() string          { return s.kind }
func (s setter) String() string        { return "" }
func (s setter) Set(text string) error { return s.set(text) }

// Count is a flag that takes the forms of fields.ParseCount.
func Count[N int | uint64](dst *N) pflag.Value { return fields.Value{Pointer: dst} }

// Numbers is a flag that takes small whole numbers, with commas or spaces between them.
func Numbers(dst *[]int) pflag.Value {
	return setter{"numbers", func(text string) error {
		for _, word := range fields.Words(text) {
			n, err := strconv.ParseUint(word, 10, 16)
			if err != nil {
				return errors.New("want whole numbers, such as 5,3,8")
			}
			*dst = append(*dst, int(n))
		}
		return nil
	}}
}

// Names adds two flags that append to one list, in the order typed: plural takes
// names with commas between them, and its singular takes one name that may hold commas.
func Names(flags *pflag.FlagSet, dst *[]string, plural, help string) {
	bindNames(flags, plural, help, func(key, text string) error { return addNames(dst, key, plural, text, true) })
}

func bindNames(flags *pflag.FlagSet, plural, help string, set func(key, text string) error) {
	one := singular(plural)
	flags.Var(setter{"names", func(text string) error { return set(plural, text) }}, plural, help)
	flags.Var(setter{"name", func(text string) error { return set(one, text) }}, one,
		"like --"+plural+", for one name that holds commas; may be repeated")
}

// parameterList finds an agent with several parameters: heuristic:lead=2,out=0.
var parameterList = regexp.MustCompile(`[^,]*:[^,]*=[^,]*(,\s*[\w-]+\s*=[^,/]*)+`)

// addNames adds what was given under a list's key, which is its plural or its singular.
func addNames(dst *[]string, key, plural, text string, asFlags bool) error {
	const fault = "commas separate names here, and would cut this one's parameters apart: give it as "
	switch cut := strings.TrimSpace(parameterList.FindString(text)); {
	case key != plural:
		*dst = append(*dst, text)
	case cut == "":
		*dst = append(*dst, fields.Split(text)...)
	case asFlags:
		return fmt.Errorf(fault+"--%s %s", singular(plural), cut)
	default:
		return fmt.Errorf(fault+"%s = [%q]", plural, cut)
	}
	return nil
}

// optionFlag is --option NAME=VALUE.
type optionFlag struct{ table *Table }

func (optionFlag) Type() string   { return "NAME=VALUE" }
func (optionFlag) String() string { return "" }

func (o optionFlag) Set(text string) error {
	name, value, _ := strings.Cut(text, "=")
	return o.table.Set(name, value)
}

// BindTable adds --game and --option. BindOptions adds the rest of a table's flags.
func BindTable(flags *pflag.FlagSet) *Table {
	t, games := &Table{asFlags: true}, GameNames()
	flags.StringVar(&t.game, "game", "", fmt.Sprintf("%s (default %s, or a named model's)", strings.Join(games, " or "), games[0]))
	flags.Var(optionFlag{t}, "option", "set any option of the game; may be repeated")
	return t
}

// BindOptions gives a command that has a table a flag for each option of any game. Call it
// when the command has all its own flags: an option whose name is taken is left to --option.
func BindOptions(flags *pflag.FlagSet) {
	general := flags.Lookup("option")
	if general == nil {
		return
	}
	table, bound := general.Value.(optionFlag).table, map[string]bool{}
	for _, rules := range env.Games() {
		for _, option := range rules.Options {
			if flag := flags.Lookup(option.Flag()); flag == nil {
				set := func(text string) error { return table.setOption(option, text) }
				flags.Var(setter{optionType(option), set}, option.Flag(), rules.Name+": "+option.Help)
				bound[option.Name] = true
			} else if bound[option.Name] {
				flag.Usage = option.Help // it is not one game's after all
			}
		}
	}
}

// Bind adds a flag for each field, and the table's. help words each field's, and hides it from the help with "".
func (f *Fields) Bind(flags *pflag.FlagSet, help func(fields.Field) string) {
	for _, field := range f.all {
		usage := help(field)
		if field.Type() == "names" {
			bindNames(flags, field.Name, usage, f.Set)
			flags.Lookup(singular(field.Name)).Hidden = usage == ""
		} else {
			flags.Var(setter{field.Type(), func(text string) error { return f.Set(field.Name, text) }}, field.Name, usage)
		}
		flag := flags.Lookup(field.Name)
		flag.Hidden = usage == ""
		switch x, isNumber := field.Number(); {
		case field.Type() == "bool":
			flag.NoOptDefVal = "true"
		case field.Type() == "float" && isNumber && x == 0 && !strings.Contains(usage, "(default"):
			flag.DefValue = "0.0" // the help leaves out a default of "0"
		case !isNumber || x != 0:
			flag.DefValue = field.String()
		}
	}
	f.Table = BindTable(flags)
}

// Repeatable reports whether a flag that is given twice keeps both values.
func Repeatable(flag *pflag.Flag) bool {
	_, isSlice := flag.Value.(pflag.SliceValue)
	return isSlice || slices.Contains([]string{"names", "name", "numbers", "cards"}, flag.Value.Type())
}
