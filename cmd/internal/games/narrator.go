package games

import (
	"fmt"
	"strings"

	"github.com/rlcard/rlcard/env"
)

// Narrator is a game in progress, with the words in which its person is told of it.
type Narrator struct {
	Game   env.Game
	Spec   env.Spec
	Env    env.Env
	Person int
	Round  int       // from 1
	Scores []float64 // each player's points so far
	Tell   func(Event)
}

// monkeys has a name for each player of the largest built-in table.
var monkeys = strings.Fields(`Capuchin Gibbon Lemur Baboon Tamarin Macaque Howler Mandrill Langur Vervet
	Marmoset Colobus Gelada Saki Uakari Patas Douc Guenon Drill Muriqui`)

// Name names a player at the start of a sentence.
func (n *Narrator) Name(player int) string {
	if player == n.Person {
		return "You"
	}
	return monkeys[player%len(monkeys)]
}

// Object names a player after a verb.
func (n *Narrator) Object(player int) string {
	if player == n.Person {
		return "you"
	}
	return n.Name(player)
}

// Says begins a sentence with a player, and whichever verb agrees.
func (n *Narrator) Says(player int, you, other string) string {
	if player == n.Person {
		return "You " + you
	}
	return n.Name(player) + " " + other
}

// TellPlay tells of cards put on the table.
func (n *Narrator) TellPlay(player int, played []Card) {
	n.Tell(Event{Kind: Play, Player: player, Cards: played, Text: fmt.Sprintf("%s %s.", n.Says(player, "play", "plays"), Spell(played))})
}
