package record

import (
	"iter"
	"slices"

	"github.com/rlcard/rlcard/env"
)

// Played is a finished game in its shortest form, from which it can be played again.
// Its moves are legal: it comes from a game just played, or from [Record.Played].
type Played struct {
	Seed    uint64 // decides whatever Deals and Races leave open
	Deals   Deals
	Races   [][]int
	Moves   []env.Action
	Returns []float64 // by player
}

// Decision is a move that was not forced. It is valid until the replay goes on.
type Decision struct {
	View    env.View // the mover's, before the move
	Action  env.Action
	Move    int       // its index in Moves
	Round   int       // from 0
	Returns []float64 // each player's rewards so far
}

// Replay plays the game again in e, and yields each decision before it is made.
func (p *Played) Replay(e env.Env) iter.Seq[Decision] {
	return func(yield func(Decision) bool) {
		if p.Deals == nil && p.Races == nil {
			e.Reset(p.Seed) // with no script, e may be cloned
		} else {
			p.start(e, new(env.Script))
		}
		d := Decision{Returns: make([]float64, len(p.Returns))}
		for d.Move, d.Action = range p.Moves {
			if d.View = e.View(e.Player()); len(e.Legal()) > 1 && !yield(d) {
				return
			}
			result, _ := e.Step(d.Action) // it is legal
			for player := range min(len(result.Rewards), len(d.Returns)) {
				d.Returns[player] += result.Rewards[player]
			}
			if result.RoundOver {
				d.Round++
			}
		}
	}
}

// start deals the game in e, whose random events are then written to the script.
func (p *Played) start(e env.Env, script *env.Script) {
	chance := p.Deals.follow(script, p.Seed)
	script.Races = slices.Clip(p.Races)
	e.Start(chance)
}

// Played referees the record, and returns its table and its game.
func (r *Record) Played() (game env.Game, p *Played, err error) {
	p = &Played{Races: r.Races}
	if err := r.Replay(func(step Step) {
		if game = step.Game; step.Number == 0 {
			p.Returns = make([]float64, game.Spec().Players)
			return
		}
		p.Moves = append(p.Moves, step.Action)
		for player, reward := range step.Result.Rewards {
			p.Returns[player] += reward
		}
	}); err != nil {
		return nil, nil, err
	}
	script, err := r.script()
	if err != nil {
		return nil, nil, err
	}
	p.Deals = script.Deals
	return game, p, nil
}
