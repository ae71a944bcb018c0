package common

import (
	"slices"
	"strings"
	"unicode"
)

// VariantNames lists a set of variants, in which bit i is names[i]. It is never nil.
func VariantNames[Set ~uint8 | ~uint16](set Set, names []string) []string {
	chosen := []string{}
	for i, name := range names {
		if set>>i&1 == 1 {
			chosen = append(chosen, name)
		}
	}
	return chosen
}

// ParseVariants reads what VariantNames lists, and other spellings by their
// Key. It stops at the first name that is unknown, and returns it.
func ParseVariants[Set ~uint8 | ~uint16](given, names []string, others map[string]Set) (set Set, unknown string) {
	for _, name := range given {
		key := Key(name)
		switch i := slices.IndexFunc(names, func(ours string) bool { return Key(ours) == key }); {
		case i >= 0:
			set |= 1 << i
		case others[key] != 0:
			set |= others[key]
		case strings.TrimSpace(name) != "":
			return 0, name
		}
	}
	return set, ""
}

// Key reduces a name to what matters in it: "Alan's Speed Ladder" to "speed".
func Key(name string) string {
	key := strings.Map(func(r rune) rune {
		if (unicode.IsLetter(r) || unicode.IsDigit(r)) && r != 'ʼ' { // Unicode counts that apostrophe as a letter
			return unicode.ToLower(r)
		}
		return -1
	}, name)
	return strings.TrimSuffix(strings.TrimPrefix(key, "alans"), "ladder")
}
