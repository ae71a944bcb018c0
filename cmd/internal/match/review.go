package match

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/rlcard/rlcard/agents/advice"
	"github.com/rlcard/rlcard/env"
)

const (
	maxReviewed = 200 // choices, the latest
	maxMarked   = 3
)

// Hint is the adviser's opinion of the person's choice.
type Hint struct {
	Adviser string   `json:"adviser"`
	Exact   bool     `json:"exact"` // the values are those of perfect play
	Options []Option `json:"options"`
}

// Option is a legal move, and what the adviser makes of it.
type Option struct {
	advice.Action
	Label string `json:"label"`
	Best  bool   `json:"best"` // the adviser would play it
}

// Hint weighs the person's moves, from their view alone.
func (m *Match) Hint(ctx context.Context) (Hint, error) {
	if m.Over() {
		return Hint{}, fmt.Errorf("%w: the game is over", ErrRefused)
	}
	return m.hint(ctx, m.game)
}

func (m *Match) hint(ctx context.Context, g *gameInProgress) (Hint, error) {
	adviser := advice.New(g.Game, m.setup.Agents[g.Person])
	opinion, err := adviser.Advise(ctx, g.Env.View(g.Person), env.Nth(env.Stream(m.seed, "hints"), len(g.events)))
	if err != nil {
		return Hint{}, fmt.Errorf("%s: %w", m.setup.Names[g.Person], err)
	}
	hint := Hint{Adviser: m.setup.Names[g.Person], Exact: opinion.Exact}
	for i, move := range g.renderer.Ask().Moves {
		hint.Options = append(hint.Options, Option{opinion.Actions[i], move.Label, move.Action == opinion.Best})
	}
	return hint, nil
}

// Review is the person's choices in a game, each judged by what they knew at the time.
type Review struct {
	Adviser string   `json:"adviser"`
	Choices []Choice `json:"choices"`
	Skipped int      `json:"skipped"` // earlier choices, past the limit
}

// Choice is one of the person's moves, beside that of the highest value.
type Choice struct {
	Frame  int    `json:"frame"` // the position in which it was made
	Round  int    `json:"round"`
	Prompt string `json:"prompt"`
	Played Option `json:"played"`
	Better Option `json:"better"`
	// Rank is 1 for the move that cost most, then 2 and 3. Otherwise it is 0, as it
	// is for any move whose loss is within its margin.
	Rank int `json:"rank"`
}

// Review judges the person's choices in a finished game.
func (m *Match) Review(ctx context.Context) (Review, error) {
	if !m.Over() {
		return Review{}, fmt.Errorf("%w: the review comes after the game", ErrRefused)
	}
	moves := m.game.moves
	if m.stoodIn >= 0 {
		moves = moves[:m.stoodIn]
	}
	review, left := Review{Adviser: m.setup.Names[m.setup.Person], Choices: []Choice{}}, 0
	for _, move := range moves {
		if move.chosen {
			left++
		}
	}
	review.Skipped = max(left-maxReviewed, 0)
	g := m.start(m.game.script.Races, nil)
	for _, move := range moves {
		if move.chosen {
			left--
		}
		if move.chosen && left < maxReviewed {
			hint, err := m.hint(ctx, g)
			if err != nil {
				return Review{}, err
			}
			review.Choices = append(review.Choices, Choice{
				Frame: move.frame, Round: g.Round, Prompt: g.renderer.Ask().Prompt,
				Played: hint.Options[slices.Index(g.Env.Legal(), move.Action)],
				Better: slices.MaxFunc(hint.Options, func(a, b Option) int { return cmp.Compare(a.Value, b.Value) }),
			})
		}
		_ = g.step(move.Step) // it has been played once already
	}
	rank(review.Choices)
	return review, nil
}

// rank marks the choices that cost most.
func rank(choices []Choice) {
	var costly []*Choice
	for i, choice := range choices {
		if choice.Played.Loss > choice.Played.LossMargin {
			costly = append(costly, &choices[i])
		}
	}
	slices.SortStableFunc(costly, func(a, b *Choice) int { return cmp.Compare(b.Played.Loss, a.Played.Loss) })
	for i, choice := range costly[:min(len(costly), maxMarked)] {
		choice.Rank = i + 1
	}
}
