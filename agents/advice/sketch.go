package advice

import (
	"context"
	"slices"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
)

const maxFailures = 4 // of a first draw, which may find no history though there is one

// MaxHistories is how many draws of a sketch are looked through for one that can be written as a request.
const MaxHistories = 12

// Sketch is a position as far as a person remembers it. They are player 0.
type Sketch struct {
	// Draw completes the position at random, with these sizes for the other hands unless they are nil.
	// It says in sentences what it assumed. The View method of a game's Position does most of this.
	Draw func(cardsLeft []int, rng *env.Rand) (view env.View, assumed []string, err error)
	// Guessed reports that the sizes of the other hands are unknown, so that each draw should vary them.
	Guessed bool
}

// HandSizes is a view that knows how many cards each player holds.
type HandSizes interface {
	Players() int
	CardsLeft(player int) int
}

// Views draws the position n times for [Adviser.AdviseAmong], or once if it leaves nothing
// to chance. The error names what is impossible.
func (s Sketch) Views(ctx context.Context, n int, seed uint64) (views []env.View, assumed []string, err error) {
	rng := env.NewRand(env.Stream(seed, "position"))
	unused := rng
	first, assumed, err := s.Draw(nil, &rng)
	for try := 1; err != nil && try < maxFailures; try++ {
		first, assumed, err = s.Draw(nil, &rng)
	}
	if err != nil {
		return nil, nil, err
	}
	if rng == unused {
		return []env.View{first}, assumed, nil
	}
	sizes, vary := first.(HandSizes)
	vary, varied := vary && s.Guessed && sizes.Players() > 2, false
	for views = []env.View{first}; len(views) < n && ctx.Err() == nil; {
		var cardsLeft []int
		if vary {
			cardsLeft = nearby(sizes, &rng)
		}
		next, _, err := s.Draw(cardsLeft, &rng)
		if err != nil || !slices.Equal(next.Legal(), first.Legal()) { // those sizes are impossible
			if next, _, err = s.Draw(nil, &rng); err != nil {
				next = first
			}
		}
		views, varied = append(views, next), varied || vary && next.String() != first.String()
	}
	if varied {
		assumed = append(assumed, "Each playout draws the others' numbers of cards afresh, near those shown.")
	}
	return views, assumed, ctx.Err()
}

// nearby returns the sizes of the other hands, after about a third of their cards have changed hands.
func nearby(sizes HandSizes, rng *env.Rand) (left []int) {
	total := 0
	for player := 1; player < sizes.Players(); player++ {
		left, total = append(left, sizes.CardsLeft(player)), total+sizes.CardsLeft(player)
	}
	for range total / 3 {
		if from, to := rng.IntN(len(left)), rng.IntN(len(left)); left[from] > 1 && left[to] > 0 {
			left[from]--
			left[to]++
		}
	}
	return left
}

// AskOnce is for an agent that needs a whole request, as an exec: bot does. It asks about the first
// draw of a sketch for which a history can be made up, and returns an agent that repeats the answer.
func AskOnce(ctx context.Context, bot agents.Agent, views []env.View) (_ agents.Agent, err error) {
	move := []env.Action{views[0].Legal()[0]}
	for _, view := range views[:min(len(views), MaxHistories)] {
		if _, err = view.MarshalJSON(); err == nil {
			if len(view.Legal()) > 1 {
				err = bot.Act(ctx, move, []agents.Turn{{View: view}})
			}
			break
		}
	}
	return agents.Func(func(env.View, *env.Rand) env.Action { return move[0] }), err
}
