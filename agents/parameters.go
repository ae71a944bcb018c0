package agents

import (
	"fmt"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/fields"
)

// ParseArguments lays arguments such as "patience=2,out=0" over the struct at a pointer,
// which holds the defaults. A field's tags give its help, its limits and, if "rlcard tune"
// is to search it, the range:
//
//	Patience float64 `help:"what a pass is worth" min:"0" max:"100" tune:"0:5"`
//
// A key that is unknown or repeated, or a value past its limits, is an [ErrBadName].
func (o Options) ParseArguments(arguments string, pointer any) error {
	if err := fields.Parse(arguments, pointer); err != nil {
		return nameError{err}
	}
	if o.parsed != nil {
		o.parsed(fields.Of(pointer))
	}
	return nil
}

// Parameter is a number of an agent that can be tuned.
type Parameter struct {
	Name, Help string
	Value      float64 // the default, or what the agent's name sets
	Low, High  float64 // the range that is worth searching
	Whole      bool    // it takes whole numbers alone
}

// Parameters lists what can be tuned in a named agent at a table: the fields with a
// tune tag that its [Maker] reads through [Options.ParseArguments].
func Parameters(name string, game env.Game) (all []Parameter, err error) {
	agent, err := New(name, game, Options{parsed: func(read []fields.Field) {
		for _, field := range read {
			p := Parameter{Name: field.Name, Help: field.Help}
			p.Value, _ = field.Number()
			_, p.Whole = field.Pointer.(*int)
			if _, err := fmt.Sscanf(field.Tag.Get("tune"), "%g:%g", &p.Low, &p.High); err == nil {
				all = append(all, p)
			}
		}
	}})
	if err != nil {
		return nil, err
	}
	return all, Close(agent)
}
