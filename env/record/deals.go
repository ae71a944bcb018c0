package record

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
)

// Deals is the shuffled deck of each round of one game, top card first.
type Deals [][]cards.Card

// Chance returns, for one Env.Start, the Chance that follows these deals. All else is
// left to the seed: a race depends on how the game is played. With no deals it is env.Seeded.
func (d Deals) Chance(seed uint64) env.Chance {
	if d == nil {
		return env.Seeded(seed)
	}
	return d.follow(new(env.Script), seed)
}

func (d Deals) follow(script *env.Script, seed uint64) env.Chance {
	chance := script.Record(seed)
	script.Deals = slices.Clip(d)
	return chance
}

// ReadDeals returns the table and the deals of a file's records, which must all be of one
// table. It does not look at their moves, so a record may leave out "moves" and "returns".
func ReadDeals(r io.Reader) (game env.Game, all []Deals, err error) {
	var sample Deals
	add := func(record *Record) error {
		here, err := env.Make(record.Game, record.Options)
		if err != nil {
			return err
		}
		if game == nil {
			game, sample = here, sampleDeals(here)
		} else if table, first := here.Spec().Table, game.Spec().Table; table.String() != first.String() {
			return fmt.Errorf("the table is %v, and that of the first record is %v: keep a file for each table", table, first)
		}
		script, err := record.script()
		if err != nil {
			return err
		}
		all = append(all, script.Deals)
		return Deals(script.Deals).check(sample)
	}
	for line, err := range Read(r) {
		if err != nil {
			return nil, nil, err
		}
		if err := add(line.Record); err != nil {
			return nil, nil, fmt.Errorf("line %d: %w", line.Number, err)
		}
	}
	if game == nil {
		return nil, nil, errors.New("it holds no games")
	}
	return game, all, nil
}

// Distinct drops the repeats from a list, in place. They would count as independent samples, and narrow an interval falsely.
func Distinct(all []Deals) []Deals {
	seen := map[string]bool{}
	return slices.DeleteFunc(all, func(deals Deals) bool {
		key := fmt.Sprint(deals)
		repeat := seen[key]
		seen[key] = true
		return repeat
	})
}

// ParseDeals reads the decks of a game's first rounds, spelled as in a record, and checks
// that each is the table's own. [Deals.Chance] shuffles for any later rounds.
func ParseDeals(game env.Game, decks [][]string) (Deals, error) {
	script, err := (&Record{Deals: decks}).script()
	if err != nil || len(decks) == 0 {
		return nil, err
	}
	sample := sampleDeals(game)
	return script.Deals, Deals(script.Deals).check(sample[:min(len(decks), len(sample))])
}

// sampleDeals plays a game, to learn how many deals the table takes, and of which cards.
func sampleDeals(game env.Game) Deals {
	var script env.Script
	e := game.New()
	for e.Start(script.Record(0)); e.Player() != env.Nobody; {
		if _, err := e.Step(e.View(e.Player()).Greedy()); err != nil {
			break
		}
	}
	return script.Deals
}

// check refuses deals that are not the sample's cards in another order.
func (d Deals) check(sample Deals) error {
	if len(sample) == 0 {
		return errors.New("this game deals no cards")
	}
	if len(d) != len(sample) {
		return fmt.Errorf(`"deals" needs a deck for each round: it has %d, and this table takes %d`, len(d), len(sample))
	}
	for i, deck := range d {
		spare := slices.Clone(sample[i])
		for _, card := range deck {
			at := slices.Index(spare, card)
			if at < 0 {
				return fmt.Errorf("deal %d has a %v too many for this table's deck", i+1, card)
			}
			spare = slices.Delete(spare, at, at+1)
		}
		if len(spare) > 0 {
			return fmt.Errorf("deal %d has %d of the deck's %d cards: it lacks %v, for one", i+1, len(deck), len(sample[i]), spare[0])
		}
	}
	return nil
}
