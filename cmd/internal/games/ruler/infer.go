package ruler

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler"
)

const (
	inferenceDeals = 400  // on which a claim's chance is counted
	likely         = 0.65 // the least chance of a claim that is made
	leastNews      = 0.25 // how much a claim must tell, in nats
	maxClaims      = 2
)

// claim is something that may be said of a hand.
type claim struct {
	text  string // follows the player's name
	holds func(hand *cards.Counts) bool
	bonus float64 // in nats, for one that points to its evidence
}

// infer says what is most worth knowing of the other hands: the claims that are likely under the
// belief, and that most exceed their chance in a blind deal of the same cards.
func infer(views []env.View, name func(player int) string) string {
	view := views[0].(*ruler.View)
	believed, blind := sampleHands(views)
	type finding struct {
		sentence string
		news     float64
	}
	var findings []finding
	differs := func(other env.View) bool { return other.(*ruler.View).Unseen() != view.Unseen() }
	for player := range view.Players() {
		if player == view.Player() || view.CardsLeft(player) == 0 {
			continue
		}
		if unseen := view.Unseen(); unseen.Len() == view.CardsLeft(player) && !slices.ContainsFunc(views, differs) {
			return fmt.Sprintf("%s holds all the cards that you cannot see: %s.", name(player), view.PlainOrder().Show(unseen))
		}
		best := finding{news: leastNews}
		for _, c := range claimsAbout(view, player) {
			p := c.chance(believed[player])
			news := p * math.Log(p/max(c.chance(blind[player]), 1.0/inferenceDeals))
			if p >= likely && news >= leastNews && news+c.bonus > best.news {
				best = finding{fmt.Sprintf("%s %s (%s).", name(player), c.text, roughly(p)), news + c.bonus}
			}
		}
		if best.sentence != "" {
			findings = append(findings, best)
		}
	}
	if findings == nil {
		return "Little can be told of the other hands yet."
	}
	slices.SortStableFunc(findings, func(a, b finding) int { return cmp.Compare(b.news, a.news) })
	var sentences []string
	for _, f := range findings[:min(len(findings), maxClaims)] {
		sentences = append(sentences, f.sentence)
	}
	return strings.Join(sentences, " ")
}

// roughly words a chance no more finely than the samples know it.
func roughly(p float64) string {
	if p > 0.95 {
		return "over 95%"
	}
	return fmt.Sprintf("about %.0f%%", 5*math.Round(20*p))
}

func (c claim) chance(hands []cards.Counts) (p float64) {
	for i := range hands {
		if c.holds(&hands[i]) {
			p++
		}
	}
	return p / float64(len(hands))
}

// sampleHands returns hands for each player: some from the belief, and as many dealt with no regard to it.
func sampleHands(views []env.View) (believed, blind [][]cards.Counts) {
	rng, players := env.NewRand(0), views[0].(*ruler.View).Players()
	believed, blind = make([][]cards.Counts, players), make([][]cards.Counts, players)
	var beliefs []env.Belief
	for i := range inferenceDeals {
		view := views[i%len(views)].(*ruler.View)
		if i < len(views) {
			beliefs = append(beliefs, env.Believe(view))
		}
		deal, unseen := beliefs[i%len(views)].Sample(&rng), view.Unseen().List()
		env.Shuffle(unseen, &rng)
		for player := range players {
			if player == view.Player() {
				continue
			}
			var hand cards.Counts
			for range view.CardsLeft(player) {
				hand[unseen[0]]++
				unseen = unseen[1:]
			}
			believed[player], blind[player] = append(believed[player], deal.View(player).(*ruler.View).Hand()), append(blind[player], hand)
		}
	}
	return believed, blind
}

// claimsAbout lists what might be said of a player's hand. Of claims that come to the same, the first is the plainest.
func claimsAbout(view *ruler.View, player int) (claims []claim) {
	order, unseen := view.PlainOrder(), view.Unseen()
	// lacks tests that a hand has no set of a size in a range of strengths.
	lacks := func(size, from, to int) func(*cards.Counts) bool {
		return func(hand *cards.Counts) bool {
			sorted := order.Sort(*hand)
			return !slices.ContainsFunc(sorted[from:to], func(n uint8) bool { return int(n) >= size })
		}
	}
	top := ruler.Pass
	for _, move := range view.History() {
		if move.Action != ruler.Pass {
			top = move.Action
		} else if rank, size := ruler.Cards(top); move.Player == player && size <= 2 && !view.Reversed() {
			text := fmt.Sprintf("passed on %s, and probably has %s", set(rank, size), []string{1: "nothing above it", 2: "no higher pair"}[size])
			claims = append(claims, claim{text, lacks(size, order.Strength(rank)+1, cards.Ranks), 0.2})
		}
	}
	for strength := range cards.Ranks {
		rank := order.Rank(strength)
		if unseen[rank] == 0 {
			continue
		}
		for size := int(unseen[rank]); size > 0; size-- {
			claims = append(claims, claim{text: "probably holds " + set(rank, size), holds: func(hand *cards.Counts) bool { return int(hand[rank]) >= size }})
		}
		claims = append(claims,
			claim{text: "probably has nothing above " + set(rank, 1), holds: lacks(1, strength+1, cards.Ranks)},
			claim{text: "probably has nothing below " + set(rank, 1), holds: lacks(1, 0, strength)})
	}
	return claims
}

// set words cards of one rank: "an 8", "a pair of queens", "three 5s".
func set(rank cards.Rank, size int) string {
	name := rank.String()
	name = cmp.Or(map[string]string{"J": "jack", "Q": "queen", "K": "king", "A": "ace"}[name], name)
	switch {
	case size > 4:
		return fmt.Sprintf("%d of the %ss", size, name)
	case size > 1:
		return fmt.Sprintf("%s %ss", []string{2: "a pair of", "three", "four"}[size], name)
	case name == "8" || name == "ace":
		return "an " + name
	}
	return "a " + name
}
