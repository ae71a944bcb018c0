package games_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/cmd/internal/games"
	_ "github.com/rlcard/rlcard/cmd/internal/games/ladder"
	_ "github.com/rlcard/rlcard/cmd/internal/games/ruler"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/ruler"
)

// forEveryMix visits each table that a game's variants allow.
func forEveryMix(name string, options env.Options, visit func(env.Game, games.Rulebook)) {
	rules, _ := env.Lookup(name)
	choices := rules.Options[len(rules.Options)-1].Choices
	for mix := range 1 << len(choices) {
		variants := []string{}
		for i, choice := range choices {
			if mix>>i&1 == 1 {
				variants = append(variants, choice)
			}
		}
		options["variants"] = variants
		if game, err := rules.Make(options); err == nil {
			visit(game, games.Rules(game.Spec().Table))
		}
	}
}

func TestEveryMixNamesItsVariantsAndFitsATerminal(t *testing.T) {
	t.Parallel()
	for name, mixes := range map[string]int{"ruler": 64, "ladder": 1536} {
		texts := map[string]bool{}
		forEveryMix(name, env.Options{}, func(game env.Game, book games.Rulebook) {
			texts[book.Text] = true
			table := game.Spec().Table
			inForce, _, _ := strings.Cut(book.Text, "Suits do not matter")
			for _, v := range book.Variants {
				if on := slices.Contains(table.Options.List("variants"), v.Choice); v.On != on || strings.Contains(inForce, "  "+v.Name+"  ") != on {
					t.Fatalf("%v: %+v, in\n%s", table, v, book.Text)
				}
			}
			for line := range strings.Lines(book.Text) {
				if len([]rune(line)) > 81 {
					t.Fatalf("%v: too long: %s", table, line)
				}
			}
		})
		if len(texts) != mixes {
			t.Errorf("%s has %d texts for %d mixes", name, len(texts), mixes)
		}
	}
}

func TestRulersExampleIsJudgedAsTheGameJudgesIt(t *testing.T) {
	t.Parallel()
	example, refusal := regexp.MustCompile(`(?m)^  (\S+[♠♥♦♣](?: \S+)?)  +(.*)$`), regexp.MustCompile(`cannot|does not`)
	for _, ranks := range []int{3, 13} {
		forEveryMix("ruler", env.Options{"ranks": ranks}, func(game env.Game, book games.Rulebook) {
			rows, view := example.FindAllStringSubmatch(book.Text, -1), game.New().View(0).(*ruler.View)
			play := func(row int) env.Action {
				var typed games.Cards
				if err := typed.Set(rows[row][1]); err != nil {
					t.Fatal(err)
				}
				return ruler.Play(typed.OneRank())
			}
			for row := 1; row < 4; row++ {
				if view.Beats(play(row), play(0)) == refusal.MatchString(rows[row][2]) {
					t.Fatalf("%v: %q after %q", game.Spec().Table, rows[row][0], rows[0][0])
				}
			}
		})
	}
}

func TestTheRulesDescribeTheTableThatIsPlayed(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		game, variants string
		options        env.Options
		says, omits    string
	}{
		{"ruler", "", env.Options{}, "they are 2, 3, 4, 5, 6, 7, 8, 9, 10, J, Q, K and A.", "Commoner"},
		{"ruler", "president", env.Options{}, "K, A and 2. .* plays the 2 wins", "more cards that match|President"},
		{"ruler", "president revolution", env.Options{"ranks": 5}, "has no 2.* 3, 4, 5, 6 and 7. .* plays the 7 wins.* it is the 3 that", "2 is the highest"},
		{"ruler", "re-enter", env.Options{"players": 3, "rounds": 1}, "asked again.*Commoner", "sit out|Vice|next round"},
		{"ladder", "down ace-high", env.Options{}, "From the ace down to the 2 .* It goes A, K, Q, J, 10,.* ace of spades", "up to|king down"},
		{"ladder", "down", env.Options{}, "king of spades.*Ace high Build from the ace down to the 2", "up to"},
		{"ladder", "jacob down wise-men", env.Options{}, "down from heaven.* It goes God, Mary, Jesus, 10,.* three God cards wins", "kings|up to"},
		{"ladder", "old-maid crazy", env.Options{}, "keep drawing.* all the others win", "first player with no cards|Scored|first to play|draw one"},
		{"ladder", "", env.Options{"hand": 13}, "gets 13 cards. ", "pile"},
	} {
		c.options["variants"] = strings.Fields(c.variants)
		text := strings.Join(strings.Fields(games.Rules(env.Table{Game: c.game, Options: c.options}).Text), " ")
		if !regexp.MustCompile(c.says).MatchString(text) || regexp.MustCompile(c.omits).MatchString(text) {
			t.Errorf("%v should say %q and not %q:\n%s", c.options, c.says, c.omits, text)
		}
	}
}
