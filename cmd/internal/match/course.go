package match

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
)

// picture shows one game to the person. It follows the cards themselves, since an
// env.Env knows only their ranks.
type picture interface {
	// deal tells of a new round.
	deal(deck []cards.Card)
	// step makes the move with course.apply, and tells what the person saw of it.
	step(move) (env.Result, error)
	draw() Scene
	// ask describes the person's choice. They are to move.
	ask() Ask
}

var pictures = map[string]func(*course) picture{"ruler": newRulerPicture, "ladder": newLadderPicture}

// move is a step of the game, seen or not.
type move struct {
	action env.Action
	card   string // the person's preference, if any

	// Filled in once it is made.
	player int
	chosen bool // by the person, from two or more
	frame  int  // the latest before it
}

// course is a game so far, and its story.
type course struct {
	Setup
	spec    env.Spec
	env     env.Env
	script  env.Script
	picture picture
	watch   func(*course)

	moves   []move
	settled int // so many moves can no longer be undone
	round   int // from 1
	scores  []float64
	verdict string
	events  []Event
}

func newCourse(setup Setup, seed uint64, deals [][]cards.Card, races [][]int, watch func(*course)) *course {
	c := &course{Setup: setup, spec: setup.Game.Spec(), env: setup.Game.New(), watch: watch}
	c.scores, c.picture = make([]float64, c.spec.Players), pictures[c.spec.Table.Game](c)
	chance := c.script.Record(seed)
	c.script.Deals, c.script.Races = slices.Clip(deals), slices.Clip(races)
	c.env.Start(chance)
	c.deal()
	return c
}

func (c *course) deal() {
	c.round++
	c.picture.deal(c.script.Deals[c.round-1])
}

func (c *course) step(m move) error {
	m.player, m.frame = c.env.Player(), len(c.events)-1
	m.chosen = m.player == c.Person && len(c.env.Legal()) > 1
	result, err := c.picture.step(m)
	switch {
	case err != nil || !result.RoundOver:
		return err
	case result.Done:
		c.verdict = c.judge()
		c.tell(Event{Kind: Result, Player: env.Nobody, Text: c.verdict})
	default:
		c.deal()
	}
	c.settled = len(c.moves)
	return nil
}

// apply makes a move, and tells nothing.
func (c *course) apply(m move) (env.Result, error) {
	result, err := c.env.Step(m.action)
	if err != nil {
		return result, err
	}
	c.moves = append(c.moves, m)
	for player, reward := range result.Rewards {
		c.scores[player] += reward
	}
	return result, nil
}

func (c *course) tell(event Event) {
	c.events = append(c.events, event)
	if c.watch != nil {
		c.watch(c)
	}
}

func (c *course) scene() Scene {
	scene := c.picture.draw()
	scene.Verdict = c.verdict
	at := slices.IndexFunc(scene.Seats, func(s Seat) bool { return s.Player == c.Person })
	scene.Seats = slices.Concat(scene.Seats[at:], scene.Seats[:at])
	for i := range scene.Seats {
		seat := &scene.Seats[i]
		seat.Name, seat.Winner = c.name(seat.Player), c.verdict != "" && c.wins(seat.Player)
		if seat.Player != c.Person {
			seat.Agent = c.Names[seat.Player]
		}
	}
	return scene
}

func (c *course) wins(player int) bool { return c.scores[player] == slices.Max(c.scores) }

// judge says who won.
func (c *course) judge() string {
	var winners []string
	for i := range c.spec.Players {
		if player := (c.Person + i) % c.spec.Players; c.wins(player) {
			winners = append(winners, c.name(player))
		}
	}
	switch last := len(winners) - 1; {
	case len(winners) == c.spec.Players:
		return "It is a tie!"
	case last > 0:
		return fmt.Sprintf("%s and %s win!", strings.Join(winners[:last], ", "), winners[last])
	}
	return c.says(slices.Index(c.scores, slices.Max(c.scores)), "win", "wins") + "!"
}

// monkeys has a name for each player of the largest table.
var monkeys = strings.Fields(`Capuchin Gibbon Lemur Baboon Tamarin Macaque Howler Mandrill Langur Vervet
	Marmoset Colobus Gelada Saki Uakari Patas Douc Guenon Drill Muriqui`)

func (c *course) name(player int) string {
	if player == c.Person {
		return "You"
	}
	return monkeys[player%len(monkeys)]
}

// object names a player after a verb.
func (c *course) object(player int) string {
	if player == c.Person {
		return "you"
	}
	return c.name(player)
}

// says begins a sentence with a player, and whichever verb agrees.
func (c *course) says(player int, you, other string) string {
	if player == c.Person {
		return "You " + you
	}
	return c.name(player) + " " + other
}
