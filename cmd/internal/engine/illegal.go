package engine

import (
	"fmt"
	"strings"

	"github.com/rlcard/rlcard/env"
)

// illegalError is a choice of the client's that the rules forbid. An opponent's is a failure.
type illegalError struct{ error }

func inRange(mask []bool, choice int64) bool { return uint64(choice) < uint64(len(mask)) }

func allows(mask []bool, choice int64) bool { return inRange(mask, choice) && mask[choice] }

func illegal(game env.Game, place string, index int, mask []bool, choice int64) error {
	spell := func(a int) string { return fmt.Sprintf("%d (%s)", a, game.ActionName(env.Action(a))) }
	var legal []string
	for a, allowed := range mask {
		if allowed {
			legal = append(legal, spell(a))
		}
	}
	fault := fmt.Sprintf("there is no action %d", choice)
	if inRange(mask, choice) {
		fault = "action " + spell(int(choice)) + " is illegal"
	}
	return illegalError{fmt.Errorf("%s %d: %s: the legal ones are %s", place, index, fault, strings.Join(legal, ", "))}
}
