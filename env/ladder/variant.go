package ladder

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// variants is a set of variations on the rules.
type variants uint16

const (
	multi variants = 1 << iota
	speed
	scored
	down
	aceHigh
	adjustable
	crazy
	jacob
	oldMaid
	wiseMen
	doubleJeopardy

	kingsWin = wiseMen | doubleJeopardy
)

// variantNames is in the order of the constants, which is also that of records.
var variantNames = strings.Fields("multi speed scored down ace-high adjustable crazy jacob old-maid wise-men double-jeopardy")

// otherSpellings has the keys of the inventor's names, where they differ from those of ours.
var otherSpellings = map[string]variants{
	"ladders": multi, "downthemountain": down, "aceshigh": aceHigh, "jacobs": jacob, "threewisemen": wiseMen, "3wisemen": wiseMen,
}

// has reports whether any of some variants is in the set.
func (v variants) has(some variants) bool { return v&some != 0 }

// names lists the set. It is never nil.
func (v variants) names() []string {
	names := []string{}
	for i, name := range variantNames {
		if v.has(1 << i) {
			names = append(names, name)
		}
	}
	return names
}

func parseVariants(names []string) (set variants, err error) {
	allowed := "the variants are " + strings.Join(variantNames, ", ")
	for _, name := range names {
		key := variantKey(name)
		switch i := slices.IndexFunc(variantNames, func(ours string) bool { return variantKey(ours) == key }); {
		case i >= 0:
			set |= 1 << i
		case otherSpellings[key] != 0:
			set |= otherSpellings[key]
		case key == "slow" || key == "quick" || key == "sloworquick":
			return 0, fmt.Errorf("%.40q is a hand size: set hand above %d for a slow game, or below for a quick one; %s",
				name, usualHand, allowed)
		case strings.TrimSpace(name) != "":
			return 0, fmt.Errorf("unknown variant %.40q: %s", name, allowed)
		}
	}
	if set.has(scored) && set.has(oldMaid) {
		return 0, fmt.Errorf("scored and old-maid each decide who wins, so drop one; any other mix is allowed, and %s", allowed)
	}
	return set, nil
}

// variantKey reduces a name to what matters in it: "Alan's Speed Ladder" to "speed".
func variantKey(name string) string {
	key := strings.Map(func(r rune) rune {
		if (unicode.IsLetter(r) || unicode.IsDigit(r)) && r != 'ʼ' { // Unicode counts that apostrophe as a letter
			return unicode.ToLower(r)
		}
		return -1
	}, name)
	return strings.TrimSuffix(strings.TrimPrefix(key, "alans"), "ladder")
}
