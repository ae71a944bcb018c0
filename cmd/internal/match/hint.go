package match

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/rlcard/rlcard/agents/advice"
	"github.com/rlcard/rlcard/cmd/internal/games"
	"github.com/rlcard/rlcard/env"
)

// Hint is the move to make, and the figures behind it.
type Hint struct {
	Adviser string   `json:"adviser"`
	Exact   bool     `json:"exact"` // the values are those of perfect play
	Options []Option `json:"options"`
	Note    string   `json:"note,omitempty"` // why the hint is not the adviser's own move, or not that of the highest value

	Reading *games.Reading `json:"reading,omitempty"` // what the others probably hold, in a game that has a belief
	beliefs []advice.Belief
}

// Option is a legal move, and what the adviser makes of it.
type Option struct {
	advice.Action
	Label string `json:"label"`
	Best  bool   `json:"best"`  // it is the hint
	Grade string `json:"grade"` // the hint's word for it, which the review keeps to
}

// costly reports whether the playouts clearly prefer another move. The hint never
// names such a move, and the review blames no other.
func (o Option) costly() bool { return o.Loss > o.LossMargin }

// Best returns the move to make.
func (h Hint) Best() Option {
	return h.Options[slices.IndexFunc(h.Options, func(o Option) bool { return o.Best })]
}

// highest returns the move of the highest value, and the hint itself among equals.
func (h Hint) highest() Option {
	return slices.MinFunc(slices.Concat([]Option{h.Best()}, h.Options), func(a, b Option) int { return cmp.Compare(a.Loss, b.Loss) })
}

// Hint weighs the person's moves, from their view alone.
func (m *Match) Hint(ctx context.Context) (Hint, error) {
	if m.Over() {
		return Hint{}, errOver
	}
	g := m.game
	hint, err := m.hint(ctx, g)
	hint.Reading = games.Read(g.Game, []env.View{g.Env.View(g.Person)}, hint.beliefs, g.Name)
	return hint, err
}

// hint names the adviser's own move, unless that is costly. A position always gets the same
// seed, in play, in the review and in the game's record.
func (m *Match) hint(ctx context.Context, g *gameInProgress) (Hint, error) {
	hint := Hint{Adviser: m.setup.Names[g.Person]}
	opinion, err := advice.New(g.Game, m.setup.Agents[g.Person]).Advise(ctx, g.Env.View(g.Person), env.Nth(env.Stream(m.setup.Seed, "hints"), len(g.events)))
	if err != nil {
		return Hint{}, fmt.Errorf("%s: %w", hint.Adviser, err)
	}
	hint.Exact, hint.beliefs = opinion.Exact, opinion.Beliefs
	labels := map[string]string{}
	for i, move := range g.renderer.Ask().Moves {
		o := Option{Action: opinion.Actions[i], Label: move.Label, Grade: "about as good"}
		if move.Action == cmp.Or(opinion.Better, opinion.Best) {
			o.Best, o.Grade = true, "the hint"
		} else if o.costly() {
			o.Grade = "worse"
		}
		hint.Options, labels[move.Action] = append(hint.Options, o), move.Label
	}
	if opinion.Better != "" {
		hint.Note = fmt.Sprintf("%s would choose “%s”, but “%s” does clearly better when the round is played out.",
			hint.Adviser, labels[opinion.Best], labels[opinion.Better])
	} else if highest := hint.highest(); !highest.Best {
		hint.Note = fmt.Sprintf("“%s” scored a little more, but that may be luck, so the hint is what %s would choose.", highest.Label, hint.Adviser)
	}
	return hint, nil
}
