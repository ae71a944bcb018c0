package cards_test

import (
	"math/rand/v2"
	"testing"

	"github.com/rlcard/rlcard/env/cards"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{"7S": "7S", " 10h ": "10H", "td": "10D", "Q♣": "QC", "a♥\ufe0f": "AH", "": "", "S": "", "1S": "", "7": "", "7X": ""} {
		card, err := cards.Parse(text)
		if (err != nil) != (want == "") || err == nil && card.String() != want {
			t.Errorf("Parse(%q) = %v, %v; want %q", text, card, err, want)
		}
	}
}

func TestWordArithmeticAgreesWithLoops(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		var a, b, difference cards.Counts
		var atLeast uint16
		n, total := 1+rng.IntN(17), 0
		for r := range cards.Ranks {
			a[r], b[r] = uint8(rng.IntN(17)), uint8(rng.IntN(17))
			difference[r], total = a[r]-min(a[r], b[r]), total+int(a[r])
			if int(a[r]) >= n {
				atLeast |= 1 << r
			}
		}
		if a.Len() != total || a.AtLeast(n) != atLeast || a.Minus(b) != difference {
			t.Fatalf("%v and %v: Len %d, AtLeast(%d) %b, Minus %v", a, b, a.Len(), n, a.AtLeast(n), a.Minus(b))
		}
	}
}
