package eval

import (
	"testing"
	"time"
)

func TestBlocksAreSizedByHowLongTheyTake(t *testing.T) {
	for name, c := range map[string]struct {
		fixed, perGame time.Duration
		least, most    int
	}{
		"a quick agent":             {0, time.Microsecond, 256, 256},
		"a bot":                     {0, 20 * time.Millisecond, 8, 16},
		"a slow bot":                {0, 10 * time.Second, 1, 2},
		"a network on another host": {2 * time.Second, time.Millisecond, 256, 256},
	} {
		p := pacer{size: 1, most: 256}
		for range 20 {
			p.took(c.fixed + time.Duration(p.size)*c.perGame)
		}
		if p.size < c.least || p.size > c.most {
			t.Errorf("%s gets blocks of %d games", name, p.size)
		}
	}
}
