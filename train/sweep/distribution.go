package sweep

import (
	"fmt"
	"math"
	"strconv"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/fields"
	"github.com/rlcard/rlcard/internal/settings"
)

// distribution is a list of choices, or a range.
type distribution struct {
	entry
	least, most float64
	log, whole  bool
}

func (s *space) takeRandom(e entry) error {
	kind := settings.Keys()[e.key]
	d := distribution{entry: e, least: math.NaN(), most: math.NaN(), whole: kind == "count"}
	if !e.isTable() || !d.whole && kind != "float" {
		s.random = append(s.random, d)
		return e.checkChoices()
	}
	for _, part := range e.children {
		var ok bool
		switch part.key {
		case "min":
			d.least, ok = d.bound(part)
		case "max":
			d.most, ok = d.bound(part)
		case "log":
			d.log, ok = part.value.(bool)
		}
		if !ok {
			return e.errorf("cannot have %.40s = %.40q", part.key, part.text())
		}
	}
	if !(d.least <= d.most) || d.log && d.least <= 0 {
		return e.errorf("needs a range such as {min = 0.001, max = 0.01}, and with log = true a min above 0")
	}
	s.random = append(s.random, d)
	return nil
}

func (d distribution) bound(e entry) (float64, bool) {
	if d.whole {
		n, err := fields.ParseCount(e.text())
		return float64(n), err == nil && n < 1<<53
	}
	x, err := strconv.ParseFloat(e.text(), 64)
	return x, err == nil && !math.IsInf(x, 0)
}

func (d distribution) draw(rng *env.Rand) entry {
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

func (d distribution) at(x float64) entry {
	if d.whole {
		return entry{key: d.key, value: int64(x), before: d.before}
	}
	return entry{key: d.key, value: x, before: d.before}
}
