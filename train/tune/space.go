package tune

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/fields"
)

const maxParameters = 100

// Parameter is a number to search for, from Low to High.
type Parameter struct {
	Name  string  `json:"name"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
	Whole bool    `json:"whole,omitempty"`
}

// at returns the value at a coordinate of the search, in which the range runs from 0 to 1 and is
// mirrored at its ends. It keeps three figures of the range, so that people can read it.
func (p Parameter) at(x float64) float64 {
	return p.round(p.Low + math.Abs(math.Remainder(x, 2))*(p.High-p.Low))
}

func (p Parameter) round(value float64) float64 {
	scale := math.Pow10(2 - int(math.Floor(math.Log10(p.High-p.Low))))
	if p.Whole || scale < 1 {
		scale = 1
	}
	return min(max(math.Round(value*scale)/scale, p.Low), p.High) + 0 // never -0
}

// space is the agents among which a search chooses.
type space struct {
	template   string // a name with {NAME} for each parameter
	parameters []Parameter
	start      []float64
}

var placeholder = regexp.MustCompile(`\{[\w-]+\}`)

func newSpace(agent string, parameters []Parameter, game env.Game) (s space, err error) {
	s = space{template: agent, parameters: slices.Clone(parameters)}
	if !placeholder.MatchString(agent) {
		err = s.takeDeclared(game)
	} else {
		for _, p := range parameters {
			s.start = append(s.start, p.at(0.5))
		}
	}
	if err != nil {
		return s, err
	}
	return s, s.check()
}

// takeDeclared turns the name of an agent that declares its parameters into a template.
func (s *space) takeDeclared(game env.Game) error {
	declared, err := agents.Parameters(s.template, game)
	if err != nil {
		return err
	}
	if len(declared) == 0 {
		return badSearch(`%s declares no parameters: write {NAME} where each belongs, as in "exec:./bot --patience {p}", and give it a range`, s.template)
	}
	var names []string
	everyOne := len(s.parameters) == 0
	for _, d := range declared {
		if names = append(names, d.Name); everyOne {
			s.parameters = append(s.parameters, Parameter{Name: d.Name})
		}
	}
	name := agents.ParseName(s.template)
	arguments := fields.Split(name.Arguments)
	for i := range s.parameters {
		p := &s.parameters[i]
		at := slices.IndexFunc(names, func(name string) bool { return sameKey(name, p.Name) })
		if at < 0 {
			return badSearch("%s has no parameter %.40q: it has %s", name.Kind, p.Name, strings.Join(names, ", "))
		}
		d := declared[at]
		if p.Low == 0 && p.High == 0 {
			p.Low, p.High = min(d.Low, d.Value), max(d.High, d.Value)
		}
		p.Name, p.Whole, s.start = d.Name, p.Whole || d.Whole, append(s.start, d.Value)
		arguments = slices.DeleteFunc(arguments, func(argument string) bool { return sameKey(argument, p.Name) })
		arguments = append(arguments, p.Name+"={"+p.Name+"}")
	}
	s.template = name.Kind + ":" + strings.Join(arguments, ",")
	return nil
}

// sameKey reports whether an argument, KEY or KEY=VALUE, is of a parameter.
func sameKey(argument, name string) bool {
	key, _, _ := strings.Cut(strings.ReplaceAll(argument, "_", "-"), "=")
	return strings.EqualFold(strings.TrimSpace(key), strings.ReplaceAll(name, "_", "-"))
}

func (s *space) check() error {
	if len(s.parameters) > maxParameters {
		return badSearch("a search has at most %d parameters, not %d", maxParameters, len(s.parameters))
	}
	for i, p := range s.parameters {
		switch {
		case !slices.ContainsFunc(placeholder.FindAllString(s.template, -1), p.isAt):
			return badSearch("the agent's name has no {%s}", p.Name)
		case !(p.Low < p.High) || math.IsInf(p.High-p.Low, 0):
			return badSearch("%s needs a range, with its low end first, as in %[1]s=0:5", p.Name)
		case p.Whole && (p.Low != math.Round(p.Low) || p.High != math.Round(p.High)):
			return badSearch("%s is a whole number, so the ends of its range must be too", p.Name)
		case slices.ContainsFunc(s.parameters[:i], func(other Parameter) bool { return other.isAt("{" + p.Name + "}") }):
			return badSearch("%s is given twice", p.Name)
		}
	}
	if left := placeholder.FindString(s.name(s.start)); left != "" {
		return badSearch("%s needs a range, as in %s=0:5", left, strings.Trim(left, "{}"))
	}
	return nil
}

func (p Parameter) isAt(placeholder string) bool {
	return strings.EqualFold(placeholder, "{"+p.Name+"}")
}

// name returns the name of the agent with these values.
func (s *space) name(values []float64) string {
	return placeholder.ReplaceAllStringFunc(s.template, func(found string) string {
		if i := slices.IndexFunc(s.parameters, func(p Parameter) bool { return p.isAt(found) }); i >= 0 {
			return strconv.FormatFloat(values[i], 'f', -1, 64)
		}
		return found
	})
}

// origin returns the coordinates of the starting point.
func (s *space) origin() []float64 {
	x := make([]float64, len(s.parameters))
	for i, p := range s.parameters {
		x[i] = min(max((s.start[i]-p.Low)/(p.High-p.Low), 0), 1)
	}
	return x
}

// at returns the values at some coordinates.
func (s *space) at(x []float64) []float64 {
	values := make([]float64, len(x))
	for i, p := range s.parameters {
		values[i] = p.at(x[i])
	}
	return values
}
