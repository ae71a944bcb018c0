package ruler

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/cmd/internal/games"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler"
	"github.com/rlcard/rlcard/internal/words"
)

// renderer shows a round of Peasant to Ruler. It keeps its own account, because
// the step that ends a round also deals the next.
type renderer struct {
	*games.Narrator
	seats     []int          // the players, clockwise from the dealer's left
	hands     []games.Hand   // by seat
	status    map[int]string // in this trick, by player
	trick     []games.Pile
	passed    []int // the players who have passed in this trick, and not played since
	finished  []int // players
	reversed  bool
	missed    bool // the person has been skipped since their last move
	repaid    bool // the Ruler has given a card back
	gave, got []games.Card
}

func (r *renderer) view(player int) *ruler.View { return r.Env.View(player).(*ruler.View) }

func (r *renderer) partner(seat int) int { return len(r.seats) - 1 - seat }

// faces shows cards, weakest first by the plain order.
func (r *renderer) faces(h games.Hand) []games.Card {
	order, faces := r.view(r.Person).PlainOrder(), make([]games.Card, len(h))
	for i, card := range slices.SortedFunc(slices.Values(h), func(a, b cards.Card) int {
		return cmp.Or(cmp.Compare(order.Strength(a.Rank()), order.Strength(b.Rank())), cmp.Compare(a, b))
	}) {
		faces[i] = games.Face(card, card.Rank().String())
	}
	return faces
}

func (r *renderer) Deal(deck []cards.Card) {
	*r = renderer{Narrator: r.Narrator, seats: r.view(r.Person).Seats(), hands: games.DealOut(deck, r.Spec.Players), status: map[int]string{}}
	r.Tell(games.Event{Kind: games.Deal, Player: env.Nobody, Text: fmt.Sprintf("Round %d is dealt.", r.Round)})
	for seat := len(r.seats) - 1; seat > r.partner(seat); seat-- {
		var dealt cards.Counts
		for _, card := range r.hands[seat] {
			dealt[card.Rank()]++
		}
		if tribute := dealt.Minus(r.view(r.seats[seat]).Hand()).List(); len(tribute) > 0 {
			r.give(seat, tribute, "")
		}
	}
}

// give hands cards to a seat's trading partner. Only those two see them.
func (r *renderer) give(seat int, ranks []cards.Rank, preferred string) {
	var gift games.Hand
	for _, rank := range ranks {
		gift = append(gift, r.hands[seat].Take(rank, 1, preferred)...)
	}
	r.hands[r.partner(seat)] = append(r.hands[r.partner(seat)], gift...)
	event, what := games.Event{Kind: games.Give, Player: r.seats[seat], To: r.seats[r.partner(seat)]}, words.Plural(len(gift), "card")
	if event.Player == r.Person || event.To == r.Person {
		event.Cards = r.faces(gift)
		what = games.Spell(event.Cards)
	} else if seat == 0 && r.repaid {
		what = "1 more card"
	}
	r.repaid = r.repaid || seat == 0
	switch r.Person {
	case event.Player:
		r.gave = append(r.gave, event.Cards...)
	case event.To:
		r.got = append(r.got, event.Cards...)
	}
	event.Text = fmt.Sprintf("%s %s to %s.", r.Says(event.Player, "give", "gives"), what, r.Object(event.To))
	r.Tell(event)
}

func (r *renderer) Step(s games.Step) {
	r.missed = r.missed && s.Player != r.Person
	seat := slices.Index(r.seats, s.Player)
	switch rank, count := ruler.Cards(s.Action); {
	case s.Action == ruler.Pass:
		r.status[s.Player], r.passed = "passed", append(r.passed, s.Player)
		r.Tell(games.Event{Kind: games.Pass, Player: s.Player, Text: r.Says(s.Player, "pass", "passes") + "."})
	case count == 0:
		r.give(seat, []cards.Rank{rank}, s.Card)
		return
	default:
		r.play(seat, r.hands[seat].Take(rank, count, s.Card))
	}
	if s.RoundOver {
		clear(r.status)
		r.finish(slices.Index(r.Env.Places(), r.Spec.Players-1))
	} else {
		r.tellEffects(s.Player)
	}
}

func (r *renderer) play(seat int, played games.Hand) {
	player, faces := r.seats[seat], r.faces(played)
	for other, status := range r.status {
		if status == "skipped" || r.view(r.Person).Has(ruler.ReEnter) {
			delete(r.status, other)
		}
	}
	r.trick = append(r.trick, games.Pile{Name: r.Name(player), Cards: faces})
	if slices.Contains(r.passed, player) {
		r.passed = slices.DeleteFunc(r.passed, func(other int) bool { return other == player })
		r.TellPlay(player, faces, ", re-entering after a pass")
	} else {
		r.TellPlay(player, faces, "")
	}
	if len(r.hands[seat]) == 0 {
		r.finish(player)
	}
}

// tellEffects tells what a player's play or pass did to the trick.
func (r *renderer) tellEffects(player int) {
	view := r.view(r.Person)
	effect := view.Effect()
	if r.reversed != view.Reversed() {
		r.reversed = !r.reversed
		text := "Another revolution! High cards beat low cards again."
		if r.reversed {
			text = "Revolution! Now low cards beat high cards."
		}
		r.Tell(games.Event{Kind: games.Reverse, Player: player, Text: text})
	}
	if skipped := effect.Skipped; skipped != env.Nobody {
		r.status[skipped], r.missed = "skipped", r.missed || skipped == r.Person
		r.Tell(games.Event{Kind: games.Skip, Player: skipped, Text: r.Says(skipped, "are", "is") + " skipped, because that play matched the one before."})
	}
	if top, _ := view.Top(); top == ruler.Pass {
		leader := r.Env.Player()
		text := r.Says(leader, "lead", "leads") + " the next trick."
		if effect.Cleared {
			text = fmt.Sprintf("%s clears the trick, as the strongest card. %s", r.trick[len(r.trick)-1].Cards[0], text)
		}
		r.trick, r.passed = nil, nil
		clear(r.status)
		r.Tell(games.Event{Kind: games.Clear, Player: leader, Text: text})
	}
}

func (r *renderer) finish(player int) {
	title := r.Spec.Titles[len(r.finished)]
	r.finished = append(r.finished, player)
	r.Tell(games.Event{Kind: games.Result, Player: player, Text: fmt.Sprintf("%s as %s.", r.Says(player, "finish", "finishes"), title)})
}

func (r *renderer) Ending() string {
	switch first := r.finished[0]; {
	case r.Spec.Rounds == 1:
		return r.Says(first, "were", "was") + " the first to run out of cards."
	case !slices.Contains(r.Leaders(), first):
		return fmt.Sprintf("%s Ruler in the last round, but all %d rounds count. %s", r.Says(first, "were", "was"), r.Spec.Rounds, r.Standing())
	}
	return fmt.Sprintf("All %d rounds are added up. %s", r.Spec.Rounds, r.Standing())
}

func (r *renderer) Scene() games.Scene {
	scene := games.Scene{Heading: fmt.Sprintf("Round %d of %d", r.Round, r.Spec.Rounds), Trick: slices.Clone(r.trick), Note: r.note()}
	if r.reversed {
		scene.Banner = "Revolution: low cards beat high cards"
	}
	for at, player := range r.seats {
		seat := games.Seat{Player: player, Cards: len(r.hands[at]), Score: games.Points(r.Scores[player]), Status: r.status[player]}
		if place := slices.Index(r.finished, player); place >= 0 {
			seat.Title, seat.Status = r.Spec.Titles[place], "finished"
		} else if r.Round > 1 {
			seat.Title, seat.Former = r.Spec.Titles[at], true
		}
		if player == r.Person {
			scene.Hand = r.faces(r.hands[at])
		}
		scene.Seats = append(scene.Seats, seat)
	}
	return scene
}

func (r *renderer) note() string {
	if r.missed {
		return "You were skipped."
	}
	var trade []string
	if r.gave != nil {
		trade = append(trade, "gave "+games.Spell(r.gave))
	}
	if r.got != nil {
		trade = append(trade, "got "+games.Spell(r.got))
	}
	if trade == nil {
		return ""
	}
	return "You " + strings.Join(trade, " and ") + "."
}

func (r *renderer) Ask() games.Ask {
	view := r.view(r.Person)
	ask := games.Ask{Prompt: r.prompt(view)}
	for _, a := range view.Legal() {
		move := games.Move{Action: r.Game.ActionName(a), Label: "Pass"}
		if rank, count := ruler.Cards(a); count > 0 {
			move.Label, move.Rank, move.Count = "Play"+strings.Repeat(" "+rank.String(), count), rank.String(), count
		} else if a != ruler.Pass {
			move.Label, move.Rank, move.Count = "Give "+rank.String(), rank.String(), 1
		}
		ask.Moves = append(ask.Moves, move)
	}
	ask.Bar(r.faces(r.hands[view.Seat(r.Person)]), func(card games.Card) string { return r.whyNot(view, card) })
	return ask
}

// whyNot says why a card cannot follow the top play. At a lead or a trade, any card will do.
func (r *renderer) whyNot(view *ruler.View, card games.Card) string {
	top, _ := view.Top()
	topRank, size := ruler.Cards(top)
	rank, _ := cards.ParseRank(card.Rank)
	held, name, other := int(view.Hand()[rank]), games.RankWord(card.Rank), games.RankWord(topRank.String())
	if held < size {
		return fmt.Sprintf("You need %s that match, and you have only %s.", games.Several(size, "card"), games.Several(held, name))
	}
	why := fmt.Sprintf("The %s is lower than the %s.", name, other)
	if rank == topRank {
		why = fmt.Sprintf("The %s only matches the top card, and does not beat it.", name)
	} else if view.Reversed() {
		why = fmt.Sprintf("The %s is higher than the %s, and low cards win now.", name, other)
	}
	if !view.Has(ruler.SameSize) {
		return fmt.Sprintf("%s You would need %s.", why, games.Several(size+1, name))
	} else if held > size {
		return why + " With Same size, more cards do not help."
	}
	return why
}

func (r *renderer) prompt(view *ruler.View) string {
	partner := r.Name(r.seats[r.partner(view.Seat(r.Person))])
	switch {
	case view.Trading() && r.gave == nil:
		return fmt.Sprintf("Give %s back to %s. You choose which.", words.Plural(len(r.got), "card"), partner)
	case view.Trading():
		return fmt.Sprintf("Give 1 more card to %s.", partner)
	case r.trick == nil:
		return "Your lead: play one card, or several that match."
	}
	top := r.trick[len(r.trick)-1].Cards
	task, again := "beat "+games.Spell(top), ""
	if view.Has(ruler.EqualSkips) {
		task = "match or " + task
	}
	if view.Has(ruler.SameSize) {
		task += " with exactly " + games.Several(len(top), "card")
	}
	if slices.Contains(r.passed, r.Person) {
		again = "You may re-enter after your pass. "
	}
	switch {
	case len(view.Legal()) > 1:
		return fmt.Sprintf("%s%s%s, or pass.", again, strings.ToUpper(task[:1]), task[1:])
	case again != "":
		return fmt.Sprintf("Re-enter asks you again, but you cannot %s, so pass.", task)
	}
	return fmt.Sprintf("You cannot %s, so pass.", task)
}
