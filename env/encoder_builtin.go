package env

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/internal/fields"
)

// Encodable is a Game that has more than one encoding, or that names the blocks of its own.
type Encodable interface {
	// Encoder returns the encoder of a version, which a name such as "v2" asks for.
	// That of Spec.Encoding must agree with View.Observe and View.Features.
	Encoder(version int) (Encoder, error)
}

// OwnEncoder returns the encoder of a table's [Spec] and of [View.Observe].
func OwnEncoder(game Game) Encoder {
	spec := game.Spec()
	if encodable, ok := game.(Encodable); ok {
		if encoder, err := encodable.Encoder(spec.Encoding); err == nil {
			return namedEncoder{encoder, encoder.Encoding()}
		}
	}
	return namedEncoder{viewEncoder{}, Encoding{Version: spec.Encoding, Observation: spec.Observation, Features: spec.Features, Actions: spec.Actions}}
}

type viewEncoder struct{}

func (viewEncoder) Observe(dst []float32, view View)  { view.Observe(dst) }
func (viewEncoder) Features(dst []float32, view View) { view.Features(dst) }

func init() {
	RegisterEncoder("v1", versioned(1))
	RegisterEncoder("v2", versioned(2))
	RegisterEncoder("v3", versioned(3))
}

// versioned makes one of a game's encodings, less any blocks that the arguments leave out.
func versioned(version int) EncoderMaker {
	return func(arguments string, game Game) (encoder Encoder, err error) {
		var settings struct{ Without string }
		if err := fields.Parse(arguments, &settings); err != nil {
			return nil, fmt.Errorf("%w; leave blocks out as in v%d:without=unseen+seats", err, version)
		}
		if spec := game.Spec(); spec.Encoding == version {
			encoder = OwnEncoder(game)
		} else if encodable, ok := game.(Encodable); !ok {
			return nil, fmt.Errorf("%s has only encoding %d", spec.Table.Game, spec.Encoding)
		} else if encoder, err = encodable.Encoder(version); err != nil {
			return nil, err
		}
		if settings.Without == "" {
			return namedEncoder{encoder, encoder.Encoding()}, nil
		}
		return without(encoder, strings.Fields(strings.ToLower(strings.ReplaceAll(settings.Without, "+", " "))))
	}
}

// ablation is an encoder with some of its observation set to 0, and perhaps no features.
type ablation struct {
	whole      Encoder
	spans      [][2]int
	noFeatures bool
}

func without(whole Encoder, names []string) (Encoder, error) {
	e, a := whole.Encoding(), ablation{whole: whole, noFeatures: slices.Contains(names, "features")}
	var known []string
	at := 0
	for _, block := range e.Blocks {
		if !slices.Contains(known, block.Name) {
			known = append(known, block.Name)
		}
		if slices.Contains(names, block.Name) {
			a.spans = append(a.spans, [2]int{at, at + block.Size})
		}
		at += block.Size
	}
	if e.Actions > 0 {
		known = append(known, "features")
	} else if a.noFeatures {
		return nil, errors.New("it scores actions from their features alone, so they cannot be left out")
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("there is no block %.40q: the blocks are %s", name, strings.Join(known, ", "))
		}
	}
	if a.noFeatures {
		e.Features = 0
	}
	e.Name = fmt.Sprintf("v%d:without=%s", e.Version, strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), "+"))
	return namedEncoder{a, e}, nil
}

func (a ablation) Observe(dst []float32, view View) {
	a.whole.Observe(dst, view)
	for _, span := range a.spans {
		clear(dst[span[0]:span[1]])
	}
}

func (a ablation) Features(dst []float32, view View) {
	if !a.noFeatures {
		a.whole.Features(dst, view)
	}
}
