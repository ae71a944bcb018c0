package engine

import (
	"fmt"
	"strings"

	"github.com/rlcard/rlcard/env"
)

// spec is a table and its encoding, as the client gets them.
type spec struct {
	env.Table
	Players     int      `json:"players"`
	Rounds      int      `json:"rounds"`
	Encoder     string   `json:"encoder"`
	Encoding    int      `json:"encoding"`
	Observation int      `json:"observation_size"`
	Features    int      `json:"feature_size"`
	Actions     []string `json:"action_names"`
	Logits      bool     `json:"action_logits"` // a network has one for each action
	// Bounds has the lows and the highs of the "observation" and of the "features", if they are known.
	Bounds map[string][2][]float32 `json:"bounds"`

	game    env.Game
	encoder env.Encoder
}

func newSpec(game env.Game, encoderName string) (*spec, error) {
	encoder, err := env.MakeEncoder(encoderName, game)
	if err != nil {
		return nil, usageError{err}
	}
	s, e := game.Spec(), encoder.Encoding()
	names := make([]string, s.Actions)
	for a := range names {
		names[a] = game.ActionName(env.Action(a))
	}
	bounds := map[string][2][]float32{}
	if low, high := e.Bounds(); low != nil {
		bounds["observation"] = [2][]float32{low, high}
	}
	if e.FeatureLow < e.FeatureHigh {
		bounds["features"] = [2][]float32{{e.FeatureLow}, {e.FeatureHigh}}
	}
	return &spec{s.Table, s.Players, s.Rounds, e.Name, e.Version, e.Observation, e.Features, names, e.Actions > 0, bounds, game, encoder}, nil
}

func inRange(mask []bool, choice int64) bool { return uint64(choice) < uint64(len(mask)) }

func allows(mask []bool, choice int64) bool { return inRange(mask, choice) && mask[choice] }

// illegal is the error for a choice that a row's mask does not allow.
func (s *spec) illegal(place string, index int, mask []bool, choice int64) error {
	var legal []string
	for a, allowed := range mask {
		if allowed {
			legal = append(legal, fmt.Sprintf("%d (%s)", a, s.Actions[a]))
		}
	}
	fault := fmt.Sprintf("there is no action %d", choice)
	if inRange(mask, choice) {
		fault = fmt.Sprintf("action %d (%s) is illegal", choice, s.Actions[choice])
	}
	return illegalError{fmt.Errorf("%s %d: %s: the legal ones are %s", place, index, fault, strings.Join(legal, ", "))}
}

// positions is the input of a policy: rows of observations, masks and action features.
type positions struct {
	memory
	*spec
	observations, features []float32
	masks                  []bool
	choices                []int64 // the policy's answer
	tables                 []int64 // where each row comes from
	packed                 []float32
}

func newPositions(s *spec, rows int) (*positions, error) {
	p := &positions{spec: s, packed: make([]float32, len(s.Actions)*s.Features)}
	declare(&p.memory, &p.observations, "observation", rows, s.Observation)
	declare(&p.memory, &p.masks, "action_mask", rows, len(s.Actions))
	declare(&p.memory, &p.features, "action_features", rows, len(s.Actions), s.Features)
	declare(&p.memory, &p.choices, "choices", rows)
	declare(&p.memory, &p.tables, "tables", rows)
	return p, p.create()
}

func row[T any](array []T, i, width int) []T { return array[i*width:][:width] }

func (p *positions) mask(i int) []bool { return row(p.masks, i, len(p.Actions)) }

// put writes a view to a row, with its legal actions or with none. Few are legal,
// so it wipes only the features that the row had.
func (p *positions) put(i int, view env.View, legal []env.Action) {
	features := row(p.features, i, len(p.packed))
	for a, wasLegal := range p.mask(i) {
		if wasLegal {
			clear(row(features, a, p.Features))
		}
	}
	p.encoder.Observe(row(p.observations, i, p.Observation), view)
	if len(legal) > 0 {
		p.encoder.Features(p.packed, view)
	}
	env.Mask(p.mask(i), legal)
	for j, a := range legal {
		copy(row(features, int(a), p.Features), row(p.packed, j, p.Features))
	}
}

// take reads the choices for the first rows.
func (p *positions) take(dst []env.Action) error {
	for i, choice := range p.choices[:len(dst)] {
		if !allows(p.mask(i), choice) {
			return p.illegal("the policy's row", i, p.mask(i), choice)
		}
		dst[i] = env.Action(choice)
	}
	return nil
}
