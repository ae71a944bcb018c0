package engine

import "github.com/rlcard/rlcard/env"

// positions is the input of a policy: rows of observations, masks and action features.
type positions struct {
	memory
	spec                   env.Spec
	observations, features []float32
	masks                  []bool
	choices                []int64 // the policy's answer
	packed                 []float32
}

func newPositions(spec env.Spec, rows int) (*positions, error) {
	p := &positions{spec: spec, packed: make([]float32, spec.Actions*spec.Features)}
	declare(&p.memory, &p.observations, "observation", rows, spec.Observation)
	declare(&p.memory, &p.masks, "action_mask", rows, spec.Actions)
	declare(&p.memory, &p.features, "action_features", rows, spec.Actions, spec.Features)
	declare(&p.memory, &p.choices, "choices", rows)
	return p, p.create()
}

func row[T any](array []T, i, width int) []T { return array[i*width:][:width] }

// put writes a view to a row. Few actions are legal, so it wipes only the features that the row had.
func (p *positions) put(i int, view env.View) {
	width := p.spec.Features
	mask, features := row(p.masks, i, p.spec.Actions), row(p.features, i, len(p.packed))
	for a, legal := range mask {
		if legal {
			clear(row(features, a, width))
		}
	}
	view.Observe(row(p.observations, i, p.spec.Observation))
	view.Features(p.packed)
	env.Mask(mask, view.Legal())
	for j, a := range view.Legal() {
		copy(row(features, int(a), width), row(p.packed, j, width))
	}
}
