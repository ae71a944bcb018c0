package sweep

import (
	"fmt"
	"math"
	"strconv"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/fields"
	"github.com/rlcard/rlcard/train"
)

// distribution is a list of choices, or a range.
type distribution struct {
	*entry
	least, most float64
	log, whole  bool
}

func (s *space) takeRandom(e *entry) error {
	kind := train.SettingKinds()[e.key]
	d := distribution{entry: e, whole: kind == "count"}
	if !e.isTable() || !d.whole && kind != "float" {
		s.random = append(s.random, d)
		return e.checkChoices()
	}
	var given struct {
		Min, Max string
		Log      bool
	}
	if err := e.each(func(part *entry) error { return part.setField(&given) }); err != nil {
		return err
	}
	d.least, d.most, d.log = d.bound(given.Min), d.bound(given.Max), given.Log
	if !(d.least <= d.most) || d.log && d.least <= 0 {
		return e.errorf("needs a range such as {min = 0.001, max = 0.01}, and with log = true a min above 0")
	}
	s.random = append(s.random, d)
	return nil
}

// bound reads an end of the range, or returns NaN.
func (d distribution) bound(text string) float64 {
	if n, err := fields.ParseCount(text); d.whole && err == nil && n < 1<<53 {
		return float64(n)
	} else if x, err := strconv.ParseFloat(text, 64); !d.whole && err == nil && !math.IsInf(x, 0) {
		return x
	}
	return math.NaN()
}

func (d distribution) draw(rng *env.Rand) *entry {
	if d.isList() {
		return d.children[rng.IntN(len(d.children))]
	}
	end := d.most
	if d.whole {
		end++
	}
	u := rng.Float64()
	x := d.least + u*(end-d.least)
	if d.log {
		x = d.least * math.Pow(end/d.least, u)
	}
	if !d.whole { // three figures, so that it can be read and typed
		x, _ = strconv.ParseFloat(fmt.Sprintf("%.3g", x), 64)
	}
	return d.at(min(max(x, d.least), d.most))
}

func (d distribution) at(x float64) *entry {
	if d.whole {
		return &entry{key: d.key, value: int64(x), before: d.before}
	}
	return &entry{key: d.key, value: x, before: d.before}
}
