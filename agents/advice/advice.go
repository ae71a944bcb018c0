// Package advice says what an agent would do in a position, how much it favours
// each action, and what each is worth. docs/advice.md explains the figures.
package advice

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
)

// Advice is an agent's opinion of a position.
type Advice struct {
	Best string     `json:"best"` // what the agent would play, which may not have the highest value
	Move env.Action `json:"-"`    // the same
	// Better is the action of the highest value, if it beats Best by more than the margin. Otherwise it is "".
	Better  string   `json:"better,omitempty"`
	Actions []Action `json:"actions"`
	// Exact reports that nothing is hidden, and the values are those of perfect play.
	Exact bool `json:"exact"`
	// Beliefs has one entry for each other player, by number, in a game whose belief gives odds.
	Beliefs []Belief `json:"beliefs,omitempty"`
}

// Action is one legal action. Advice lists them in the order of View.Legal.
type Action struct {
	Name        string     `json:"action"`
	Move        env.Action `json:"-"`
	Probability float64    `json:"probability"`
	// Value is the mean score of the round after this action, and Low to High its 95% interval.
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
	// Loss is how far Value is below the highest, give or take LossMargin.
	Loss       float64 `json:"loss"`
	LossMargin float64 `json:"loss_margin"`
}

// Adviser gives one agent's advice at one table. It is safe for concurrent use.
type Adviser struct {
	// Deals is how many sampled deals a value rests on, from 2 to
	// playout.MaxDeals. 0 means playout.DefaultDeals.
	Deals int
	// Player plays every seat of the playouts. New sets it to the agent's model or, if it has none, to [Default].
	Player agents.Agent

	game   env.Game
	agent  agents.Agent
	solver agents.Endgame
}

// searcher is an agent that improves on a quicker policy, at a cost too high for playouts.
type searcher interface {
	Base() agents.Policy
	// Consider returns a probability for each legal action. The agent plays the likeliest.
	Consider(context.Context, agents.Turn) ([]float32, error)
}

// Default returns the strongest quick agent that the table has, and its name:
// pretrained, or else expert, or else greedy. It need not be closed.
func Default(game env.Game) (agents.Agent, string) {
	for _, name := range []string{"pretrained", "expert"} {
		if agent, err := agents.New(name, game, agents.Options{}); err == nil {
			return agent, name
		}
	}
	return agents.Greedy(), "greedy"
}

// New returns an Adviser that speaks for an agent, or for [Default] if that is nil.
// The agent stays the caller's to close.
func New(game env.Game, agent agents.Agent) *Adviser {
	if agent == nil {
		agent, _ = Default(game)
	}
	a := &Adviser{game: game, agent: agent, solver: agents.NewEndgame(game, solverBudget)}
	switch agent := agent.(type) {
	case searcher:
		a.Player = agent.Base()
	case agents.Policy:
		a.Player = agent
	default:
		a.Player, _ = Default(game)
	}
	return a
}

// Advise judges the position of a player who is to move. The same seed gives the same advice.
func (a *Adviser) Advise(ctx context.Context, view env.View, seed uint64) (Advice, error) {
	return a.AdviseAmong(ctx, []env.View{view}, seed)
}

// AdviseAmong judges a position that is only partly known, from equally likely views that it
// may be. They must have the same player and legal actions. The playouts take the views in turn,
// so with a view for each of [Adviser.Deals] the intervals cover what is not known.
func (a *Adviser) AdviseAmong(ctx context.Context, views []env.View, seed uint64) (Advice, error) {
	if len(views) == 0 || len(views[0].Legal()) == 0 {
		return Advice{}, errors.New("the player is not to move")
	}
	legal, rng := views[0].Legal(), env.NewRand(env.Stream(seed, "advice"))
	if slices.ContainsFunc(views, func(v env.View) bool { return v.Player() != views[0].Player() || !slices.Equal(v.Legal(), legal) }) {
		return Advice{}, errors.New("the views differ in their player or their legal actions")
	}
	probabilities, err := a.probabilities(ctx, views, &rng)
	if err != nil {
		return Advice{}, err
	}
	best := slices.Index(probabilities, slices.Max(probabilities))
	advice := Advice{Best: a.game.ActionName(legal[best]), Move: legal[best], Actions: make([]Action, len(legal))}
	advice.Beliefs = beliefs(views, a.game.Spec().Players)
	for i, move := range legal {
		advice.Actions[i] = Action{Name: a.game.ActionName(move), Move: move, Probability: round(probabilities[i])}
	}
	if advice.Exact = a.solve(ctx, advice.Actions, views); !advice.Exact {
		err = a.playOut(ctx, advice.Actions, views, env.Stream(seed, "playouts"))
	}
	if chosen := advice.Actions[best]; chosen.Loss > chosen.LossMargin {
		advice.Better = slices.MaxFunc(advice.Actions, func(x, y Action) int { return cmp.Compare(x.Value, y.Value) }).Name
	}
	return advice, err
}
