package games

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/internal/fields"
)

// mostOfARank is how many cards of a rank the largest table has.
const mostOfARank = 4 * cards.Suits

var (
	oneCard      = regexp.MustCompile(`(10|[2-9tjqka])([shdc♠♥♦♣♤♡♢♧][\x{fe0e}\x{fe0f}]?)?`)
	repeatedRank = regexp.MustCompile(`^(.+)[x×]([1-9]\d*)$`)

	rankWords = map[string]string{
		"two": "2", "deuce": "2", "three": "3", "four": "4", "five": "5", "six": "6", "seven": "7", "eight": "8", "nine": "9", "ten": "10",
		"jack": "J", "queen": "Q", "king": "K", "ace": "A",
		"jesus": "J", "mary": "Q", "god": "K", // as Jacob's Ladder shows them
	}
)

// Cards is a flag that takes cards as people type them: "10 T king", "7♠,7S", "77"
// or "7x2". It may be repeated.
type Cards struct {
	Counts cards.Counts
	Suited []cards.Card // those whose suit was given
}

// Type names the flag's value in the help.
func (c *Cards) Type() string { return "cards" }

func (c *Cards) String() string { return c.Counts.String() }

// Set adds some cards.
func (c *Cards) Set(text string) error {
	for _, word := range fields.Words(text) {
		names, count := cardNames(strings.ToLower(word))
		if len(names) == 0 {
			return fmt.Errorf("%.20q is not a card: write 2 to 10, J, Q, K or A, as in \"7 7♠ 7S 10 T king\", or 77 or 7x2 for two", word)
		}
		for _, name := range names {
			if err := c.add(name, count); err != nil {
				return err
			}
		}
	}
	return nil
}

// cardNames cuts a word in lower case into cards, and says how many of each it means.
// It returns none if the word is anything else.
func cardNames(word string) (names []string, count int) {
	count = 1
	if parts := repeatedRank.FindStringSubmatch(word); parts != nil {
		word = parts[1]
		count, _ = strconv.Atoi(parts[2]) // past the range it gives the largest int
	}
	if rank, ok := rankWords[word]; ok {
		return []string{rank}, count
	}
	if _, err := cards.ParseRank(word); err != nil && count > 1 || oneCard.ReplaceAllString(word, "") != "" {
		return nil, 0
	}
	return oneCard.FindAllString(word, -1), count
}

func (c *Cards) add(name string, count int) error {
	rank, err := cards.ParseRank(name)
	if err != nil {
		card, err := cards.Parse(name)
		if err != nil {
			return err
		}
		rank, c.Suited = card.Rank(), append(c.Suited, card)
	}
	if count > mostOfARank-int(c.Counts[rank]) {
		return fmt.Errorf("no table has more than %d cards of rank %v", mostOfARank, rank)
	}
	c.Counts[rank] += uint8(count)
	return nil
}

// OneRank returns the cards' rank and number, or a count of 0 unless they are all of one rank.
func (c *Cards) OneRank() (rank cards.Rank, count int) {
	list := c.Counts.List()
	if len(list) == 0 || list[0] != list[len(list)-1] {
		return 0, 0
	}
	return list[0], len(list)
}

// CheckSuits refuses a card that the flags name more often than the decks hold it.
func CheckSuits(decks int, flags ...*Cards) error {
	named := map[cards.Card]int{}
	for _, flag := range flags {
		for _, card := range flag.Suited {
			if named[card]++; named[card] > decks {
				return fmt.Errorf("%v is named %d times, and this table has only %d", card, named[card], decks)
			}
		}
	}
	return nil
}
