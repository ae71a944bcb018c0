package ruler

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/internal/numbers"
)

// sketch turns a checked Position into a View, for a player in one seat.
type sketch struct {
	Position
	game *game
	me   int // the seat
	rng  *env.Rand

	view    *View
	assumed []string
}

func (s *sketch) assume(format string, args ...any) {
	s.assumed = append(s.assumed, fmt.Sprintf(format, args...))
}

func (s *sketch) seatOf(player int) int { return (s.me + player) % s.game.players }
func (s *sketch) dealt(player int) int  { return s.game.dealt(s.seatOf(player)) }
func (s *sketch) tradeKnown() bool      { return s.Gave.Len()+s.Got.Len() > 0 }

func (s *sketch) complete() error {
	g, p := s.game, new(public)
	s.view = &View{g, 0, p, &private{s.Hand, s.Gave, s.Got}, new([]move), new([]env.Action)}
	var playerAt [maxPlayers]uint8
	for player := range g.players {
		playerAt[s.seatOf(player)] = uint8(player)
	}
	p.begin(g, min(len(s.Title), 1), playerAt)
	if s.Title == "" {
		s.assume("It is the first round, with no titles.")
	} else if g.rounds > 2 {
		s.assume("It is round 2 of %d.", g.rounds)
	}
	for p.trading(g) && (p.turn != s.me || s.view.CardsLeft(0) != s.Hand.Len()) {
		p.give(g)
	}
	fill := s.fillPlay
	if p.trading(g) {
		fill = s.fillTrade
	}
	if err := fill(); err != nil {
		return err
	}
	if !s.tradeKnown() && p.round > 0 && slices.ContainsFunc(g.trades, func(t trade) bool { return t.high == s.me || t.low == s.me }) {
		s.assume("Nothing is known of the cards that you traded.")
	}
	*s.view.actions = p.legal(nil, g, &s.Hand)
	return nil
}

func (s *sketch) fillTrade() error {
	if s.Played.Len() > 0 || s.CardsLeft != nil {
		return fmt.Errorf("a hand of %d cards has yet to give one back, so no card can have been played", s.Hand.Len())
	}
	s.assume("You are giving a card back, since you hold more than the %d that you were dealt.", s.dealt(0))
	if s.tradeKnown() {
		return s.view.checkCards()
	}
	return nil
}

func (s *sketch) fillPlay() error {
	g, p := s.game, s.view.public
	if s.Hand.Len() > s.dealt(0) {
		return fmt.Errorf("the hand has %d cards, and %d players with %d cards are dealt %d",
			s.Hand.Len(), g.players, len(g.deck), s.dealt(0))
	}
	left, err := s.cardsLeft()
	if err != nil {
		return err
	}
	p.turn = s.me
	for player, n := range left {
		p.seats[s.seatOf(player)].left = uint8(n)
		if n == 0 {
			p.finish(s.seatOf(player))
		}
	}
	if s.Top != Pass {
		if err := s.fillTrick(left); err != nil {
			return err
		}
	}
	// Only some ways to share out the played cards fit a known trade.
	for tries := 10_000; ; tries-- {
		s.sharePlayed(left)
		if !s.tradeKnown() {
			break
		}
		if err := s.view.checkCards(); err == nil {
			break
		} else if tries == 0 {
			return err
		}
	}
	if guessed := p.played.Minus(s.Played); guessed.Len() > 0 {
		s.assume("These cards, drawn at random, have also been played: %v.", guessed)
	}
	return nil
}

// cardsLeft returns the size of each player's hand.
func (s *sketch) cardsLeft() ([]int, error) {
	left, unseen := append([]int{s.Hand.Len()}, s.CardsLeft...), len(s.game.deck)-s.Hand.Len()-s.Played.Len()
	if s.CardsLeft == nil {
		return s.guessCardsLeft(unseen)
	}
	for player, n := range left {
		if n > s.dealt(player) {
			return nil, fmt.Errorf("player %d cannot hold %d cards, having been dealt %d", player, n, s.dealt(player))
		}
	}
	if held := numbers.Sum(s.CardsLeft); held > unseen {
		return nil, fmt.Errorf("the others hold %d cards, but only %d are neither in the hand nor played", held, unseen)
	}
	return left, nil
}

// guessCardsLeft shares the unseen cards evenly. If they are more than the others
// can hold, some played cards went unlisted, and all hands are taken to be alike.
func (s *sketch) guessCardsLeft(unseen int) ([]int, error) {
	left, owner := make([]int, s.game.players), s.game.players-1
	for owner > 1 && slices.Contains(s.Passed, owner) {
		owner--
	}
	for player := range left {
		left[player] = s.dealt(player)
	}
	_, count := Cards(s.Top)
	left[0], left[owner] = s.Hand.Len(), max(left[owner]-count, 0)
	others := left[1:]
	if numbers.Sum(others) < unseen && s.Hand.Len() < s.dealt(0) {
		for i := range others {
			others[i] = min(others[i], s.Hand.Len())
		}
	}
	for numbers.Sum(others) > unseen {
		others[slices.Index(others, slices.Max(others))]--
	}
	if numbers.Sum(others) == 0 {
		return nil, errors.New("the others have played all their cards, so the round is over")
	}
	if len(others) > 1 || others[0] < unseen {
		s.assume("Cards left, from your left: %s.", numbers.Join(others))
	}
	return left, nil
}

// fillTrick gives the top play to the nearest player on the right who can have made it.
func (s *sketch) fillTrick(left []int) error {
	p, owner := s.view.public, 0
	rank, count := Cards(s.Top)
	for player := 1; player < len(left); player++ {
		possible := !slices.Contains(s.Passed, player) && s.dealt(player)-left[player] >= count
		preferred := left[player] > 0 || owner == 0 || left[owner] == 0 // one who is out of cards is the last resort
		if possible && preferred {
			owner = player
		}
	}
	if owner == 0 {
		return fmt.Errorf("nobody can have played %s: the others have all passed, or hold too many cards", s.game.ActionName(s.Top))
	}
	p.top, p.owner = s.Top, s.seatOf(owner)
	var passed []int
	for player := 1; player < len(left); player++ {
		if left[player] > 0 && (player > owner || slices.Contains(s.Passed, player)) {
			passed, p.passed = append(passed, player), p.passed|1<<s.seatOf(player)
		}
		if declined := p.seats[s.seatOf(player)].declined[:]; left[player] > 0 && player > owner && count <= len(declined) {
			declined[count-1] = uint8(cards.Ranks - rank)
		}
	}
	switch name := s.game.ActionName(s.Top); {
	case len(left) == 2:
	case passed == nil:
		s.assume("Player %d, counting from your left, played %s, and nobody has passed.", owner, name)
	default:
		s.assume("Player %d, counting from your left, played %s. Passed: %s.", owner, name, numbers.Join(passed))
	}
	return nil
}

// sharePlayed decides at random who played which cards, and which went unlisted.
func (s *sketch) sharePlayed(left []int) {
	p := s.view.public
	var top cards.Counts
	rank, count := Cards(s.Top)
	top[rank] = uint8(count)
	unlisted := s.game.all.Minus(s.Hand).Minus(s.Played).List()
	env.Shuffle(unlisted, s.rng)
	pool := append(s.Played.Minus(top).List(), unlisted[numbers.Sum(left[1:]):]...)
	env.Shuffle(pool, s.rng)

	p.played = cards.Counts{}
	for player, n := range left {
		var played cards.Counts
		if s.seatOf(player) == p.owner {
			played = top
		}
		for ; played.Len() < s.dealt(player)-n; pool = pool[1:] {
			played[pool[0]]++
		}
		p.seats[s.seatOf(player)].played, p.played = played, p.played.Plus(played)
	}
}
