package match

import (
	"fmt"
	"slices"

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
	settled int         // so many moves can no longer be undone
	totals  [][]float64 // the scores after each round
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

// step makes a move, and fills in who made it and whether it ended the round.
func (g *gameInProgress) step(s games.Step) error {
	s.Player = g.Env.Player()
	chosen := s.Player == g.Person && len(g.Env.Legal()) > 1
	result, err := g.Env.Step(s.Action)
	if err != nil {
		return err
	}
	s.RoundOver, g.StandIn = result.RoundOver, s.StandIn
	g.moves = append(g.moves, move{s, chosen, len(g.events) - 1})
	for player, reward := range result.Rewards {
		g.Scores[player] += reward
	}
	if result.RoundOver || !g.undoable {
		g.settled = len(g.moves)
	}
	g.renderer.Step(s)
	if result.RoundOver || result.Done {
		g.endRound(result.Done)
	}
	return nil
}

func (g *gameInProgress) endRound(last bool) {
	g.totals = append(g.totals, slices.Clone(g.Scores))
	result := games.Event{Kind: games.Result, Player: env.Nobody, Sheet: g.sheet()}
	if !last {
		result.Text = fmt.Sprintf("Round %d is over. %s", g.Round, g.Standing())
		g.tell(result)
		g.deal()
		return
	}
	g.tell(games.Event{Kind: games.Result, Player: env.Nobody, Text: g.renderer.Ending()})
	g.verdict = g.judge()
	result.Text = g.verdict
	g.tell(result)
}

// judge says who won.
func (g *gameInProgress) judge() string {
	switch winners := len(g.Leaders()); {
	case g.Tied():
		return "It is a tie!"
	case winners > 2 && winners == g.Spec.Players-1:
		return fmt.Sprintf("Everybody but %s wins!", g.Object(slices.Index(g.Scores, slices.Min(g.Scores))))
	}
	return g.LeadersSay("win", "wins") + "!"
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

func (g *gameInProgress) latest() games.Event { return g.events[len(g.events)-1] }

// scene returns the table, with the turn's ring around one player or env.Nobody.
func (g *gameInProgress) scene(ringed int) games.Scene {
	scene := g.renderer.Scene()
	scene.Verdict, scene.Sheet = g.verdict, g.latest().Sheet
	at := slices.IndexFunc(scene.Seats, func(s games.Seat) bool { return s.Player == g.Person })
	scene.Seats = slices.Concat(scene.Seats[at:], scene.Seats[:at])
	for i := range scene.Seats {
		seat := &scene.Seats[i]
		seat.Name, seat.Turn = g.Name(seat.Player), seat.Player == ringed
		if seat.Player != g.Person {
			seat.Agent = g.agents[seat.Player]
		}
		if g.verdict != "" {
			seat.Winner, seat.Status = g.leads(seat.Player), ""
		}
		if seat.Winner {
			seat.Status = "winner"
		}
	}
	return scene
}

// leads reports whether a player has the most points, and somebody has fewer.
func (g *gameInProgress) leads(player int) bool {
	return !g.Tied() && g.Scores[player] == slices.Max(g.Scores)
}
