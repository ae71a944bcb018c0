package lookahead

import (
	"context"
	"math"

	"github.com/rlcard/rlcard/env"
)

// Playout is a guessed game being played to the end of its round.
type Playout struct {
	Game   env.Env
	Rand   env.Rand   // for whoever chooses its moves
	Next   env.Action // the move to make
	reward float64    // so far, of the player who made the first move
	over   bool
}

// Chooser sets the Next move of each playout.
type Chooser func(ctx context.Context, playouts []*Playout) error

// turn is agents.Turn, which this package cannot import.
type turn = struct {
	View env.View
	Rand *env.Rand
}

// Acting returns the Chooser that asks an agent's Act method.
func Acting[Turn ~turn](act func(context.Context, []env.Action, []Turn) error) Chooser {
	return func(ctx context.Context, playouts []*Playout) error {
		if len(playouts) == 0 {
			return nil
		}
		turns, moves := make([]Turn, len(playouts)), make([]env.Action, len(playouts))
		for i, p := range playouts {
			turns[i] = Turn(turn{p.Game.View(p.Game.Player()), &p.Rand})
		}
		err := act(ctx, moves, turns)
		for i, p := range playouts {
			p.Next = moves[i]
		}
		return err
	}
}

// batch is how many playouts run together: enough to fill a network's batches, and few enough to stay in the cache.
const batch = 192

// Play makes each action in each game, which it leaves unchanged, and plays the
// round out. It returns the mover's rewards, by action and then by game.
// All the playouts of one game draw the same random numbers.
func Play(ctx context.Context, games []env.Env, actions []env.Action, choose Chooser, rng *env.Rand) ([][]float64, error) {
	rewards := make([][]float64, len(actions))
	for a := range rewards {
		rewards[a] = make([]float64, len(games))
	}
	seed, total := rng.Uint64(), len(games)*len(actions)
	playouts := make([]Playout, min(batch, total))
	for first := 0; first < total; first += batch {
		playouts = playouts[:min(batch, total-first)]
		for i := range playouts {
			g, a := (first+i)/len(actions), (first+i)%len(actions)
			playouts[i] = Playout{Game: games[g].Clone(), Rand: env.NewRand(env.Nth(seed, g)), Next: actions[a]}
		}
		if err := finish(ctx, playouts, games[0].Player(), choose); err != nil {
			return nil, err
		}
		for i, p := range playouts {
			rewards[(first+i)%len(actions)][(first+i)/len(actions)] = p.reward
		}
	}
	return rewards, nil
}

func finish(ctx context.Context, playouts []Playout, player int, choose Chooser) error {
	waiting := make([]*Playout, 0, len(playouts))
	for {
		waiting = waiting[:0]
		for i := range playouts {
			p := &playouts[i]
			if err := p.advance(player); err != nil {
				return err
			}
			if !p.over {
				waiting = append(waiting, p)
			}
		}
		if err := ctx.Err(); err != nil || len(waiting) == 0 {
			return err
		}
		if err := choose(ctx, waiting); err != nil {
			return err
		}
	}
}

// advance makes the next move, and any forced ones after it.
func (p *Playout) advance(player int) error {
	for !p.over {
		result, err := p.Game.Step(p.Next)
		if err != nil {
			return err
		}
		p.reward += result.Rewards[player]
		if p.over = result.RoundOver; !p.over {
			legal := p.Game.Legal()
			if len(legal) > 1 {
				break
			}
			p.Next = legal[0]
		}
	}
	return nil
}

// Mean returns the weighted mean of each of values less its baseline, which may be
// nil, and the standard error of that mean. A single value has an infinite error.
func Mean(values, baseline, weights []float64) (mean, standardError float64) {
	at := func(i int) float64 {
		if baseline == nil {
			return values[i]
		}
		return values[i] - baseline[i]
	}
	var total, squares, residuals float64
	for i, w := range weights {
		mean, total, squares = mean+w*at(i), total+w, squares+w*w
	}
	mean /= total
	for i, w := range weights {
		residuals += w * w * (at(i) - mean) * (at(i) - mean)
	}
	if total*total <= squares {
		return mean, math.Inf(1)
	}
	return mean, math.Sqrt(residuals / (total*total - squares))
}
