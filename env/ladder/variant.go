package ladder

import (
	"fmt"
	"strings"

	"github.com/rlcard/rlcard/env/internal/common"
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
func (v variants) names() []string { return common.VariantNames(v, variantNames) }

func parseVariants(names []string) (variants, error) {
	allowed := "the variants are " + strings.Join(variantNames, ", ")
	set, unknown := common.ParseVariants(names, variantNames, otherSpellings)
	switch key := common.Key(unknown); {
	case key == "slow" || key == "quick" || key == "sloworquick":
		return 0, fmt.Errorf("%.40q is a hand size: set hand above %d for a slow game, or below for a quick one; %s",
			unknown, usualHand, allowed)
	case unknown != "":
		return 0, fmt.Errorf("unknown variant %.40q: %s", unknown, allowed)
	case set.has(scored) && set.has(oldMaid):
		return 0, fmt.Errorf("scored and old-maid each decide who wins, so drop one; any other mix is allowed, and %s", allowed)
	}
	return set, nil
}
