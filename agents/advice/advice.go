// Package advice says what an agent would do in a position, how much it favours
// each action, and what each is worth. docs/playing.md explains the figures.
package advice

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/agents/internal/endgame"
	"github.com/rlcard/rlcard/env"
)

// Advice is an agent's opinion of a position.
type Advice struct {
	Best    string     `json:"best"` // what the agent would play, which may not have the highest value
	Move    env.Action `json:"-"`    // the same
	Actions []Action   `json:"actions"`
	// Exact reports that nothing is hidden, and the values are those of perfect play.
	Exact bool `json:"exact"`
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

	game          env.Game
	agent, player agents.Agent // the one that advises, and the one that plays the sampled deals out
	solver        endgame.Solver
}

// searcher is an agent that improves on a quicker policy, at a cost too high for playouts.
type searcher interface {
	Base() agents.Policy
	// Consider returns a probability for each legal action. The agent plays the likeliest.
	Consider(context.Context, agents.Turn) ([]float32, error)
}

// Default returns the strongest quick agent that the table has, and its name:
// pretrained, or else heuristic, or else greedy. It need not be closed.
func Default(game env.Game) (agents.Agent, string) {
	for _, name := range []string{"pretrained", "heuristic"} {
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
	a := &Adviser{game: game, agent: agent, solver: endgame.New(game, solverBudget)}
	switch agent := agent.(type) {
	case searcher:
		a.player = agent.Base()
	case agents.Policy:
		a.player = agent
	default:
		a.player, _ = Default(game)
	}
	return a
}

// Advise judges the position of a player who is to move. The same seed gives the same advice.
func (a *Adviser) Advise(ctx context.Context, view env.View, seed uint64) (Advice, error) {
	legal := view.Legal()
	if len(legal) == 0 {
		return Advice{}, errors.New("the player is not to move")
	}
	rng := env.NewRand(env.Stream(seed, "advice"))
	probabilities, err := a.probabilities(ctx, agents.Turn{View: view, Rand: &rng})
	if err != nil {
		return Advice{}, err
	}
	best := legal[slices.Index(probabilities, slices.Max(probabilities))]
	advice := Advice{Best: a.game.ActionName(best), Move: best, Actions: make([]Action, len(legal))}
	for i, move := range legal {
		advice.Actions[i] = Action{Name: a.game.ActionName(move), Move: move, Probability: round(float64(probabilities[i]))}
	}
	if advice.Exact = a.solve(ctx, advice.Actions, view); advice.Exact {
		return advice, nil
	}
	return advice, a.playOut(ctx, advice.Actions, view, env.Stream(seed, "playouts"))
}

// draws is how often an agent that chooses by chance is asked, to learn its probabilities.
const draws = 10_000

func (a *Adviser) probabilities(ctx context.Context, turn agents.Turn) ([]float32, error) {
	legal := turn.View.Legal()
	if len(legal) == 1 {
		return []float32{1}, nil
	}
	switch agent := a.agent.(type) {
	case searcher:
		return agent.Consider(ctx, turn)
	case agents.Policy:
		all, err := agent.Probabilities(ctx, []env.View{turn.View})
		if err != nil {
			return nil, err
		}
		return all[0], nil
	}
	shares, asked := make([]float32, len(legal)), float32(0)
	for unused := *turn.Rand; asked == 0 || asked < draws && *turn.Rand != unused; asked++ {
		var move [1]env.Action
		if err := a.agent.Act(ctx, move[:], []agents.Turn{turn}); err != nil {
			return nil, err
		}
		i := slices.Index(legal, move[0])
		if i < 0 {
			return nil, fmt.Errorf("the agent chose an %w, %s", env.ErrIllegal, a.game.ActionName(move[0]))
		}
		shares[i]++
	}
	for i := range shares {
		shares[i] /= asked
	}
	return shares, nil
}
