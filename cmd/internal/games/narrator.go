package games

import (
	"fmt"
	"math"
	"slices"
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
	// StandIn reports that a bot now plays for the person, who is not to be credited with its moves.
	StandIn bool
}

// Monkeys names the players, by number, as far as the largest built-in table.
var Monkeys = strings.Fields(`Capuchin Gibbon Lemur Baboon Tamarin Macaque Howler Mandrill Langur Vervet
	Marmoset Colobus Gelada Saki Uakari Patas Douc Guenon Drill Muriqui`)

// Name names a player at the start of a sentence.
func (n *Narrator) Name(player int) string {
	switch {
	case player != n.Person:
		return Monkeys[player%len(Monkeys)]
	case n.StandIn:
		return "Your bot"
	}
	return "You"
}

// Object names a player after a verb.
func (n *Narrator) Object(player int) string {
	if player == n.Person {
		return strings.ToLower(n.Name(player))
	}
	return n.Name(player)
}

// Verb returns whichever verb agrees with a player.
func (n *Narrator) Verb(player int, you, other string) string {
	if player == n.Person && !n.StandIn {
		return you
	}
	return other
}

// Says begins a sentence with a player, and whichever verb agrees.
func (n *Narrator) Says(player int, you, other string) string {
	return n.Name(player) + " " + n.Verb(player, you, other)
}

// Leaders lists the players who have the most points, clockwise from the person.
func (n *Narrator) Leaders() (leaders []int) {
	most := slices.Max(n.Scores)
	for i := range n.Spec.Players {
		if player := (n.Person + i) % n.Spec.Players; n.Scores[player] == most {
			leaders = append(leaders, player)
		}
	}
	return leaders
}

// Tied reports whether everybody has the same points.
func (n *Narrator) Tied() bool { return len(n.Leaders()) == n.Spec.Players }

// LeadersSay begins a sentence with the leaders, and whichever verb agrees.
func (n *Narrator) LeadersSay(they, other string) string {
	leaders := n.Leaders()
	if len(leaders) == 1 {
		return n.Says(leaders[0], they, other)
	}
	names := make([]string, len(leaders))
	for i, leader := range leaders {
		names[i] = n.Name(leader)
	}
	return List(names, "and") + " " + they
}

// List joins names as a sentence does: "A, 2 or 4".
func List(names []string, conjunction string) string {
	last := len(names) - 1
	if last < 1 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:last], ", ") + " " + conjunction + " " + names[last]
}

// Standing says who has the most points.
func (n *Narrator) Standing() string {
	if n.Tied() {
		return "Everybody has the same points."
	}
	return fmt.Sprintf("%s the most points: %s.", n.LeadersSay("have", "has"), Signed(slices.Max(n.Scores)))
}

// TellPlay tells of cards put on the table, with any remark before the full stop.
func (n *Narrator) TellPlay(player int, played []Card, remark string) {
	n.Tell(Event{Kind: Play, Player: player, Cards: played, Text: fmt.Sprintf("%s %s%s.", n.Says(player, "play", "plays"), Spell(played), remark)})
}

// Signed writes a number of points, to two decimals at most: "+1.5".
func Signed(points float64) string {
	if points = math.Round(100*points) / 100; points == 0 {
		return "0"
	}
	return fmt.Sprintf("%+g", points)
}

// Points words a score: "+1.5 points".
func Points(score float64) string {
	if score == 1 || score == -1 {
		return Signed(score) + " point"
	}
	return Signed(score) + " points"
}
