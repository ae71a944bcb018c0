package ruler

import (
	_ "embed"
	"fmt"
	"slices"

	"github.com/rlcard/rlcard/cmd/internal/games"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler"
)

//go:embed rules.tmpl
var rulesTemplate string

// explain words the rules from the table's own order of ranks, titles and house rules.
func explain(game env.Game) games.Rulebook {
	spec, view := game.Spec(), game.New().View(0).(*ruler.View)
	ranks := make([]string, spec.Table.Options.Int("ranks"))
	for strength := range ranks {
		ranks[strength] = view.PlainOrder().Rank(strength).String()
	}
	middle, highest := (len(ranks)-1)/2, ranks[len(ranks)-1]
	twosHigh := "The 3 is the lowest card, and the 2 is the highest."
	if len(ranks) < cards.Ranks {
		twosHigh = "The 3 is the lowest card, and this deck has no 2."
	}
	return games.Rulebook{
		Text: games.Fill(rulesTemplate, struct {
			Order, Lowest, Top, Higher, Highest                  string
			SameSize, TopClears, EqualSkips, ReEnter, Revolution bool
			Vices, Commoners                                     bool
			Rounds                                               int
		}{
			games.List(ranks, "and"), ranks[0], ranks[middle], ranks[middle+1], games.RankWord(highest),
			view.Has(ruler.SameSize), view.Has(ruler.TopClears), view.Has(ruler.EqualSkips), view.Has(ruler.ReEnter), view.Has(ruler.Revolution),
			slices.Contains(spec.Titles, "Vice Ruler"), slices.Contains(spec.Titles, "Commoner"),
			spec.Rounds,
		}),
		Heading: "House rules",
		Variants: []games.Variant{
			{Choice: "twos-high", Name: "Twos high", Meaning: twosHigh},
			{Choice: "same-size", Name: "Same size", Meaning: "Play just as many cards as are on top."},
			{Choice: "top-clears", Name: "Top clears", Meaning: fmt.Sprintf("The highest card, the %s, ends the trick.", games.RankWord(highest))},
			{Choice: "equal-skips", Name: "Equal skips", Meaning: "Match the top cards to skip the next player."},
			{Choice: "re-enter", Name: "Re-enter", Meaning: "You may play again after a pass."},
			{Choice: "revolution", Name: "Revolution", Meaning: "Four cards that match make low beat high."},
			{
				Choice: "president", Name: "President", Meaning: "Twos high, Same size, Top clears and Equal skips.",
				Parts: []string{"twos-high", "same-size", "top-clears", "equal-skips"},
			},
		},
	}
}
