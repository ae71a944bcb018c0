package env

import (
	"fmt"
	"strings"

	"github.com/rlcard/rlcard/internal/registry"
)

// Encoder turns what a player knows into the floats that a network reads.
// It is safe for concurrent use.
type Encoder interface {
	Encoding() Encoding
	// Observe writes all Encoding.Observation floats of dst.
	Observe(dst []float32, view View)
	// Features writes Encoding.Features floats to dst for each legal action, in order.
	Features(dst []float32, view View)
}

// Encoding describes an Encoder's output. A model stores its name and version,
// and fits any table at which that name gives the same version and sizes.
type Encoding struct {
	// Name makes the encoder again, arguments included. [MakeEncoder] fills it in.
	Name string
	// Version must change whenever the meaning of a float does.
	Version int

	Observation int // floats in an observation
	Features    int // floats that describe each legal action; may be 0
	// Actions is Spec.Actions for a network with a logit for each action, or 0
	// for one that scores actions from their features alone.
	Actions int

	// An observation may end with the round's last Moves, of MoveSize floats each.
	Moves, MoveSize int

	// Blocks divides the whole observation, in order. It may be nil.
	Blocks []Block
	// No action feature is outside these, unless both are 0, for unknown.
	FeatureLow, FeatureHigh float32
}

// Block is a run of floats in an observation. Several may share a name.
type Block struct {
	Name      string
	Size      int
	Low, High float32 // no float of the block is ever outside these
}

// Bounds returns the least and the most that each float of an observation can be,
// or nil if the encoding has no Blocks.
func (e Encoding) Bounds() (low, high []float32) {
	for _, block := range e.Blocks {
		for range block.Size {
			low, high = append(low, block.Low), append(high, block.High)
		}
	}
	return low, high
}

// EncoderMaker sets up an encoder for a table. The arguments are what follows
// the colon in "name:arguments".
type EncoderMaker func(arguments string, game Game) (Encoder, error)

var encoders = registry.Registry[EncoderMaker]{Kind: "encoder"}

// RegisterEncoder adds an encoder to those that [MakeEncoder] knows. It panics if the name is taken.
func RegisterEncoder(name string, maker EncoderMaker) { encoders.Add(name, maker) }

// Encoders lists the names of the registered encoders.
func Encoders() []string { return encoders.Names() }

// MakeEncoder sets up the encoder "name" or "name:arguments" for a table. The
// empty name is the game's own encoding, which [View.Observe] writes.
func MakeEncoder(name string, game Game) (Encoder, error) {
	if name = strings.TrimSpace(name); name == "" {
		return OwnEncoder(game), nil
	}
	base, arguments := registry.Split(name)
	maker, err := encoders.Lookup(base)
	if err != nil {
		return nil, fmt.Errorf("%w; any other is not registered in this program", err)
	}
	encoder, err := maker(arguments, game)
	if err != nil {
		return nil, fmt.Errorf("encoder %s: %w", base, err)
	}
	e := encoder.Encoding()
	if e.Observation < 1 || e.Features < 0 || e.Actions != game.Spec().Actions && (e.Actions != 0 || e.Features == 0) {
		return nil, fmt.Errorf("encoder %s: it needs an observation, and either Actions of %d or some Features", base, game.Spec().Actions)
	}
	if _, named := encoder.(namedEncoder); named {
		return encoder, nil
	}
	e.Name = strings.TrimSuffix(base+":"+arguments, ":")
	if low, _ := e.Bounds(); len(low) != e.Observation { // they are those of an encoder that this one builds on
		e.Blocks, e.FeatureLow, e.FeatureHigh = nil, 0, 0
	}
	return namedEncoder{encoder, e}, nil
}

// namedEncoder is an encoder whose Encoding has the name that makes it again.
type namedEncoder struct {
	writer
	encoding Encoding
}

type writer interface {
	Observe(dst []float32, view View)
	Features(dst []float32, view View)
}

func (n namedEncoder) Encoding() Encoding { return n.encoding }
