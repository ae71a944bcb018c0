package settings

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/rlcard/rlcard/cmd/internal/plaintext"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler"
)

// mostOfARank is how many cards of a rank the largest table has.
const mostOfARank = 4 * cards.Suits

// Cards is a flag that takes cards as people type them: "10 T k", "7♠,7S" or "7x2".
// It may be repeated.
type Cards struct {
	Counts cards.Counts
	suited []cards.Card // those whose suit was given
}

// Type names the flag's value in the help.
func (c *Cards) Type() string { return "cards" }

func (c *Cards) String() string { return c.Counts.String() }

// Set adds some cards.
func (c *Cards) Set(text string) error {
	for _, word := range words(text) {
		name, times, repeated := strings.Cut(strings.ReplaceAll(strings.ToLower(word), "×", "x"), "x")
		count, err := strconv.Atoi(times)
		if !repeated {
			count, err = 1, nil
		}
		rank, notRank := cards.ParseRank(name)
		card, notCard := cards.Parse(name)
		if err != nil || count < 1 || notRank != nil && (notCard != nil || repeated) {
			return fmt.Errorf("%.20q is not a card: write 2 to 10, J, Q, K or A, as in \"7 7♠ 7S 10 T k\", or 7x2 for two", word)
		}
		if notCard == nil {
			rank, c.suited = card.Rank(), append(c.suited, card)
		}
		if count > mostOfARank-int(c.Counts[rank]) {
			return fmt.Errorf("no table has more than %d cards of rank %v", mostOfARank, rank)
		}
		c.Counts[rank] += uint8(count)
	}
	return nil
}

// Play reads the cards as one play of Ruler. No cards are a Pass.
func (c *Cards) Play() (env.Action, error) {
	list := c.Counts.List()
	switch {
	case len(list) == 0:
		return ruler.Pass, nil
	case list[0] != list[len(list)-1]:
		return 0, fmt.Errorf("a play is cards of one rank, such as 7x2, not %v", c.Counts)
	}
	return ruler.Play(list[0], len(list)), nil
}

// CheckSuits refuses a card that the flags name more often than the decks hold it.
func CheckSuits(decks int, flags ...*Cards) error {
	named := map[cards.Card]int{}
	for _, flag := range flags {
		for _, card := range flag.suited {
			if named[card]++; named[card] > decks {
				return fmt.Errorf("%v is named %d times, and this table has only %d", card, named[card], decks)
			}
		}
	}
	return nil
}

// Numbers is a flag that takes small whole numbers, with commas or spaces between them.
func Numbers(dst *[]int) pflag.Value {
	return value{"numbers", func() string { return "" }, func(text string) error {
		for _, word := range words(text) {
			n, err := strconv.ParseUint(word, 10, 16)
			if err != nil {
				return errors.New("want whole numbers, such as 5,3,8")
			}
			*dst = append(*dst, int(n))
		}
		return nil
	}}
}

// words cuts a typed list apart. It drops the brackets and quotes of one pasted from JSON.
func words(text string) []string {
	all := strings.FieldsFunc(text, func(r rune) bool { return plaintext.IsBlank(r) || strings.ContainsRune(",;[]\"'", r) })
	return slices.DeleteFunc(all, func(word string) bool { return strings.EqualFold(word, "none") })
}
