// Command fitbelief fits the table of Ruler's belief, and writes it to env/ruler/belief.bin.
// Run it from the top of the repository, with "make belief".
package main

import (
	"context"
	"flag"
	"log"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/ruler"
	"github.com/rlcard/rlcard/internal/arena"
	"github.com/rlcard/rlcard/internal/store"
)

// players are drawn for each seat, by their shares. They are all agents that never change. expert and
// the sparring network are left out, so that the belief and search can be measured on strangers.
var players = []struct {
	name     string
	mistakes float64 // the share of its moves that are made at random, as a person's may be
	share    float32
}{
	{"pretrained:v2", 0, 0.3}, {"pretrained:v2?sample", 0, 0.35}, {"pretrained:v2", 0.15, 0.05},
	{"heuristic", 0, 0.17}, {"heuristic", 0.15, 0.05}, {"greedy", 0, 0.07}, {"random", 0, 0.01},
}

const gamesPerStep = 48

func main() {
	games, out := flag.Int("games", 100_000, "games to fit on"), flag.String("out", "env/ruler/belief.bin", "the file to write")
	flag.Parse()
	fit, rng, steps := ruler.NewBeliefFit(), env.NewRand(env.Stream(1, "belief")), *games/gamesPerStep
	loss, counts := 0.0, 0
	for step := range steps {
		game := drawTable(&rng)
		lost, scored, err := learn(fit, game, &rng)
		if err != nil {
			log.Fatal(err)
		}
		fit.Step(0.25 * (1 - float64(step)/float64(steps)))
		if game.Spec().Players == 4 && game.Spec().Encoding == 1 {
			loss, counts = loss+lost, counts+scored
		}
		if (step+1)%max(steps/5, 1) == 0 {
			log.Printf("%d games: the log loss on new deals of four players is %.4f", (step+1)*gamesPerStep, loss/float64(counts))
			loss, counts = 0, 0
		}
	}
	if err := store.WriteFile(*out, fit.File()); err != nil {
		log.Fatal(err)
	}
}

// drawTable favours the tables that people play most.
func drawTable(rng *env.Rand) env.Game {
	for {
		options := env.Options{"players": []int{3, 3, 4, 4, 4, 4, 4, 4, 5, 5, 6, 6, 7, 8}[rng.IntN(14)]}
		switch rules := ruler.Rules().Options; rng.IntN(10) {
		case 0:
			options["variants"] = []string{"president"}
		case 1:
			variants := rules[len(rules)-1].Choices
			env.Shuffle(variants, rng)
			options["variants"] = variants[:1+rng.IntN(4)]
		case 2:
			options["players"], options["decks"], options["ranks"] = 3+rng.IntN(1+rng.IntN(18)), 1+rng.IntN(1+rng.IntN(4)), min(4+rng.IntN(20), 13)
		}
		if game, err := ruler.Rules().Make(options); err == nil { // else there are too few cards
			return game
		}
	}
}

// learn plays some games at a table, and adds their gradient.
func learn(fit *ruler.BeliefFit, game env.Game, rng *env.Rand) (loss float64, counts int, err error) {
	var a arena.Arena
	var shares []float32
	for _, p := range players {
		agent, err := agents.New(p.name, game, agents.Options{})
		if err != nil {
			return 0, 0, err
		}
		a.Add(arena.Agent[agents.Func](fallible{agent, p.mistakes}))
		shares = append(shares, p.share)
	}
	size, seed := game.Spec().Players, rng.Uint64()
	tables := make([]*arena.Table, gamesPerStep*4/size)
	for i := range tables {
		tables[i] = arena.NewTable(i, game.New(), size)
		tables[i].Deal(env.Nth(seed, i))
		tables[i].SeedAgents(rng.Uint64())
		for player := range size {
			tables[i].Seats[player] = rng.Pick(shares)
		}
	}
	if err := a.Play(context.Background(), tables); err != nil {
		return 0, 0, err
	}
	for i, t := range tables {
		t.Env.Reset(env.Nth(seed, i))
		lost, scored, err := fit.Add(t.Env, t.Moves, 1/float64(size), rng)
		if err != nil {
			return 0, 0, err
		}
		loss, counts = loss+lost, counts+scored
	}
	return loss, counts, nil
}

// fallible is an agent that makes a share of its moves at random.
type fallible struct {
	agents.Agent
	mistakes float64
}

func (f fallible) Act(ctx context.Context, dst []env.Action, turns []agents.Turn) error {
	err := f.Agent.Act(ctx, dst, turns)
	for i, turn := range turns {
		if legal := turn.View.Legal(); turn.Rand.Float64() < f.mistakes {
			dst[i] = legal[turn.Rand.IntN(len(legal))]
		}
	}
	return err
}
