package tune

import (
	"maps"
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
	Log   bool    `json:"log,omitempty"` // each doubling takes as much of the range
}

// bend is the share of a range, at each end, in which the search's coordinate slows down and turns back.
const bend = 0.05

// fold turns a coordinate of the search, which has no limits, into a share of the range. It is mirrored just beyond
// the ends, and meets them smoothly, so that an optimum at an end looks like any other (as in pycma's BoundTransform).
func fold(x float64) float64 {
	x = math.Abs(math.Remainder(x+bend, 2+4*bend)) - bend
	if x < bend {
		return (x + bend) * (x + bend) / (4 * bend)
	} else if x > 1-bend {
		return 1 - (1+bend-x)*(1+bend-x)/(4*bend)
	}
	return x
}

// at returns the value at a share of the range.
func (p Parameter) at(share float64) float64 {
	if p.Log {
		return p.round(p.Low * math.Pow(p.High/p.Low, share))
	}
	return p.round(p.Low + share*(p.High-p.Low))
}

// share returns how far along the range a value lies.
func (p Parameter) share(value float64) float64 {
	if value = min(max(value, p.Low), p.High); p.Log {
		return math.Log(value/p.Low) / math.Log(p.High/p.Low)
	}
	return (value - p.Low) / (p.High - p.Low)
}

// round keeps three figures of the range, or of the value if the range is by ratios, so that people can read it.
func (p Parameter) round(value float64) float64 {
	size := p.High - p.Low
	if p.Log {
		size = min(size, value)
	}
	scale := math.Pow10(2 - int(math.Floor(math.Log10(size))))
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
	midRange   []string // the parameters that start at the middle of their range, for want of a value
}

var placeholder = regexp.MustCompile(`\{[\w-]+\}`)

func newSpace(agent string, o Options, game env.Game) (s space, err error) {
	s = space{template: agent, parameters: slices.Clone(o.Parameters), midRange: []string{}}
	if !placeholder.MatchString(agent) {
		err = s.takeDeclared(game)
	} else {
		for _, p := range s.parameters {
			s.start, s.midRange = append(s.start, p.at(0.5)), append(s.midRange, p.Name)
		}
	}
	if err == nil {
		err = s.check()
	}
	if err != nil {
		return s, err
	}
	for _, name := range slices.Sorted(maps.Keys(o.Start)) {
		at, value := slices.IndexFunc(s.parameters, func(p Parameter) bool { return sameKey(name, p.Name) }), o.Start[name]
		switch {
		case at < 0:
			return s, badSearch("%.40s has a start, but is not among the parameters to search", name)
		case math.IsNaN(value) || math.IsInf(value, 0) || s.parameters[at].Whole && value != math.Round(value):
			return s, badSearch("%s cannot start at %v", name, value)
		}
		s.start[at], s.midRange = value, slices.DeleteFunc(s.midRange, func(other string) bool { return sameKey(name, other) })
	}
	return s, nil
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
		case p.Log && (p.Low <= 0 || math.IsInf(p.High/p.Low, 0)):
			return badSearch("%s has a log range, so its low end must be above 0", p.Name)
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

// newCMA starts the optimiser at some values.
func (s *space) newCMA(values []float64, seed uint64) *cma {
	origin, steps := make([]float64, len(values)), make([]float64, len(values))
	for i, p := range s.parameters {
		if origin[i] = p.share(values[i]); p.Whole {
			steps[i] = 1 / (p.High - p.Low)
		}
	}
	return newCMA(origin, steps, seed)
}

// at returns the values at some coordinates.
func (s *space) at(x []float64) []float64 {
	values := make([]float64, len(x))
	for i, p := range s.parameters {
		values[i] = p.at(fold(x[i]))
	}
	return values
}
