package match

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/agents/advice"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/record"
)

// Setup says who plays what.
type Setup struct {
	Game   env.Game
	Person int            // the person's player number
	Agents []agents.Agent // by player; the person's gives hints, and stands in for them
	Names  []string       // of the agents
	Seed   uint64
	Deal   int // which of the seed's games this is, from 0
	// Deals, if there are any, has the cards of each game in place of the seed's. Deal must be one of them.
	Deals []record.Deals

	// Clock makes the person first in each of their races. The caller runs the
	// clock, and passes for them when they are too slow.
	Clock bool
}

// Seating returns Setup.Names. The opponents sit clockwise from the person's left,
// and one serves for all. The table's default agent takes any name that is left empty. But where
// that is no built-in model, the adviser is the first model that an opponent plays.
func Seating(game env.Game, person int, adviser string, opponents []string) ([]string, error) {
	players := game.Spec().Players
	if err := checkPerson(players, person); err != nil {
		return nil, err
	}
	if len(opponents) == 0 {
		opponents = []string{""}
	}
	if len(opponents) != 1 && len(opponents) != players-1 {
		return nil, fmt.Errorf("%d opponents for a table of %d: name %d, or one for all", len(opponents), players, players-1)
	}
	_, usual := advice.Default(game)
	playsModel := func(name string) bool { return agents.ParseName(name).Model != "" }
	if at := slices.IndexFunc(opponents, playsModel); at >= 0 && !playsModel(usual) {
		adviser = cmp.Or(adviser, agents.ParseName(opponents[at]).Model)
	}
	names := make([]string, players)
	names[person] = cmp.Or(adviser, usual)
	for i := range players - 1 {
		names[(person+1+i)%players] = cmp.Or(opponents[i%len(opponents)], usual)
	}
	return names, nil
}

func checkPerson(players, person int) error {
	if person < 0 || person >= players {
		return fmt.Errorf("your player number must be from 0 to %d, not %d", players-1, person)
	}
	return nil
}
