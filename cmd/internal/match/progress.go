package match

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/cmd/internal/games"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
)

// move is a step of the game, seen or not.
type move struct {
	games.Step
	chosen bool // by the person, from two or more
	frame  int  // the latest before it
}

// gameInProgress is a game so far, and all that its person has been told of it.
type gameInProgress struct {
	games.Narrator
	agents   []string // their names
	script   env.Script
	renderer games.Renderer
	undoable bool
	watch    func(*gameInProgress) // is shown each event, unless it is nil

	moves   []move
	settled int // so many moves can no longer be undone
	verdict string
	events  []games.Event
}

// start deals the match's game afresh, with the races that have been drawn so far.
func (m *Match) start(races [][]int, watch func(*gameInProgress)) *gameInProgress {
	game, spec := m.setup.Game, m.setup.Game.Spec()
	presenter := games.Lookup(spec.Table.Game)
	g := &gameInProgress{agents: m.setup.Names, undoable: presenter.Undoable, watch: watch}
	g.Narrator = games.Narrator{Game: game, Spec: spec, Env: game.New(), Person: m.setup.Person, Scores: make([]float64, spec.Players), Tell: g.tell}
	g.renderer = presenter.NewRenderer(&g.Narrator)
	chance := g.script.Record(m.seed)
	g.script.Deals, g.script.Races = slices.Clip(m.deals), slices.Clip(races)
	g.Env.Start(chance)
	g.deal()
	return g
}

func (g *gameInProgress) deal() {
	var deck []cards.Card
	if g.Round < len(g.script.Deals) { // an outside game need not shuffle for each round
		deck = g.script.Deals[g.Round]
	}
	g.Round++
	g.renderer.Deal(deck)
}

// step makes a move, of which only the action and the card are given.
func (g *gameInProgress) step(s games.Step) error {
	s.Player = g.Env.Player()
	chosen := s.Player == g.Person && len(g.Env.Legal()) > 1
	result, err := g.Env.Step(s.Action)
	if err != nil {
		return err
	}
	s.RoundOver = result.RoundOver
	g.moves = append(g.moves, move{s, chosen, len(g.events) - 1})
	for player, reward := range result.Rewards {
		g.Scores[player] += reward
	}
	if result.RoundOver || !g.undoable {
		g.settled = len(g.moves)
	}
	g.renderer.Step(s)
	if result.Done {
		g.verdict = g.judge()
		g.tell(games.Event{Kind: games.Result, Player: env.Nobody, Text: g.verdict})
	} else if result.RoundOver {
		g.deal()
	}
	return nil
}

func (g *gameInProgress) tell(event games.Event) {
	g.events = append(g.events, event)
	if event.Kind == games.Draw && event.Player == g.Person {
		g.settled = len(g.moves)
	}
	if g.watch != nil {
		g.watch(g)
	}
}

func (g *gameInProgress) scene() games.Scene {
	scene := g.renderer.Scene()
	scene.Verdict = g.verdict
	at := slices.IndexFunc(scene.Seats, func(s games.Seat) bool { return s.Player == g.Person })
	scene.Seats = slices.Concat(scene.Seats[at:], scene.Seats[:at])
	for i := range scene.Seats {
		seat := &scene.Seats[i]
		seat.Name, seat.Winner = g.Name(seat.Player), g.verdict != "" && g.wins(seat.Player)
		if seat.Player != g.Person {
			seat.Agent = g.agents[seat.Player]
		}
	}
	return scene
}

func (g *gameInProgress) wins(player int) bool { return g.Scores[player] == slices.Max(g.Scores) }

// judge says who won.
func (g *gameInProgress) judge() string {
	var winners []string
	for i := range g.Spec.Players {
		if player := (g.Person + i) % g.Spec.Players; g.wins(player) {
			winners = append(winners, g.Name(player))
		}
	}
	switch last := len(winners) - 1; {
	case len(winners) == g.Spec.Players:
		return "It is a tie!"
	case last > 0:
		return fmt.Sprintf("%s and %s win!", strings.Join(winners[:last], ", "), winners[last])
	}
	return g.Says(slices.Index(g.Scores, slices.Max(g.Scores)), "win", "wins") + "!"
}
