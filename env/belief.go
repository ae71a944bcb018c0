package env

import "fmt"

// Belief is what one player can infer about the cards hidden from them. It is safe for
// concurrent use, and valid for as long as the view that it came from.
type Belief interface {
	// Sample returns a game at the view's position, which the player could not tell from
	// the real one. Its hidden cards are drawn from the belief, independently at each call.
	Sample(rng *Rand) Env
	// Odds describes another player's hand, weakest rank first. It is nil if the game has no odds to give.
	Odds(player int) []Odds
}

// Odds says how many cards of one rank a hand is likely to hold.
type Odds struct {
	Rank   string
	Counts []float64 // the probability of holding none, one, two and so on
}

// Expected returns the mean number of cards.
func (o Odds) Expected() (mean float64) {
	for count, p := range o.Counts {
		mean += float64(count) * p
	}
	return mean
}

// Believer is a View that reads the other players' moves as evidence of their cards.
type Believer interface {
	Belief() Belief
}

// Believe returns the view's own belief if it is a [Believer], or else that of [View.Sample], which ignores the moves.
func Believe(view View) Belief {
	if believer, ok := view.(Believer); ok {
		return believer.Belief()
	}
	return plainBelief{view}
}

type plainBelief struct{ view View }

func (plainBelief) Odds(int) []Odds { return nil }

func (b plainBelief) Sample(rng *Rand) Env {
	e, moves := b.view.Sample(rng)
	for _, move := range moves {
		if _, err := e.Step(move); err != nil {
			panic(fmt.Errorf("the game's View.Sample gave moves that do not fit its deal: %w", err))
		}
	}
	return e
}
