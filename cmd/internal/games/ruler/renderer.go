package ruler

import (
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
	order     []int        // the players, by seat
	hands     []games.Hand // by seat
	trick     []games.Pile
	passed    []int // players
	finished  []int // players
	turn      int
	gave, got []games.Card
}

func (r *renderer) view(player int) *ruler.View { return r.Env.View(player).(*ruler.View) }

func (r *renderer) partner(seat int) int { return len(r.order) - 1 - seat }

func (r *renderer) faces(h games.Hand) []games.Card {
	faces := make([]games.Card, len(h))
	for i, card := range slices.Sorted(slices.Values(h)) {
		faces[i] = games.Face(card, card.Rank().String())
	}
	return faces
}

func (r *renderer) Deal(deck []cards.Card) {
	players := r.Spec.Players
	*r = renderer{Narrator: r.Narrator, order: r.view(r.Person).Seats(), hands: games.DealOut(deck, players), turn: r.Env.Player()}
	r.Tell(games.Event{Kind: games.Deal, Player: env.Nobody, Text: fmt.Sprintf("Round %d is dealt.", r.Round)})
	for seat := players - 1; seat > r.partner(seat); seat-- {
		var dealt cards.Counts
		for _, card := range r.hands[seat] {
			dealt[card.Rank()]++
		}
		if tribute := dealt.Minus(r.view(r.order[seat]).Hand()).List(); len(tribute) > 0 {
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
	event, what := games.Event{Kind: games.Give, Player: r.order[seat], To: r.order[r.partner(seat)]}, words.Plural(len(gift), "card")
	if event.Player == r.Person || event.To == r.Person {
		event.Cards = r.faces(gift)
		what = games.Spell(event.Cards)
	}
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
	r.turn = r.Env.Player()
	if s.RoundOver {
		r.turn = env.Nobody
	}
	seat := slices.Index(r.order, s.Player)
	switch rank, count := ruler.Cards(s.Action); {
	case s.Action == ruler.Pass:
		r.passed = append(r.passed, s.Player)
		r.Tell(games.Event{Kind: games.Pass, Player: s.Player, Text: r.Says(s.Player, "pass", "passes") + "."})
	case count == 0:
		r.give(seat, []cards.Rank{rank}, s.Card)
	default:
		r.play(seat, r.hands[seat].Take(rank, count, s.Card))
	}
	if s.RoundOver {
		r.passed = nil
		r.finish(slices.Index(r.Env.Places(), r.Spec.Players-1))
	} else if top, _ := r.view(r.Person).Top(); top == ruler.Pass && r.trick != nil {
		r.trick, r.passed = nil, nil
		r.Tell(games.Event{Kind: games.Clear, Player: r.turn, Text: r.Says(r.turn, "lead", "leads") + " the next trick."})
	}
}

func (r *renderer) play(seat int, played games.Hand) {
	player, faces := r.order[seat], r.faces(played)
	r.trick = append(r.trick, games.Pile{Name: r.Name(player), Cards: faces})
	r.TellPlay(player, faces)
	if len(r.hands[seat]) == 0 {
		r.finish(player)
	}
}

func (r *renderer) finish(player int) {
	title := r.Spec.Titles[len(r.finished)]
	r.finished = append(r.finished, player)
	r.Tell(games.Event{Kind: games.Result, Player: player, Text: fmt.Sprintf("%s as %s.", r.Says(player, "finish", "finishes"), title)})
}

func (r *renderer) Scene() games.Scene {
	scene := games.Scene{Heading: fmt.Sprintf("Round %d of %d", r.Round, r.Spec.Rounds), Trick: slices.Clone(r.trick)}
	for at, player := range r.order {
		seat := games.Seat{Player: player, Cards: len(r.hands[at]), Turn: player == r.turn, Score: games.Points(r.Scores[player])}
		if place := slices.Index(r.finished, player); place >= 0 {
			seat.Title, seat.Status = r.Spec.Titles[place], "finished"
		} else if r.Round > 1 {
			seat.Title = r.Spec.Titles[at]
		}
		if slices.Contains(r.passed, player) {
			seat.Status = "passed"
		}
		if player == r.Person {
			scene.Hand = r.faces(r.hands[at])
		}
		scene.Seats = append(scene.Seats, seat)
	}
	var trade []string
	if r.gave != nil {
		trade = append(trade, "gave "+games.Spell(r.gave))
	}
	if r.got != nil {
		trade = append(trade, "got "+games.Spell(r.got))
	}
	if trade != nil {
		scene.Note = "You " + strings.Join(trade, " and ") + "."
	}
	return scene
}

func (r *renderer) Ask() (ask games.Ask) {
	view := r.view(r.Person)
	for _, a := range view.Legal() {
		move := games.Move{Action: r.Game.ActionName(a), Label: "Pass"}
		if rank, count := ruler.Cards(a); count > 0 {
			move.Label, move.Rank, move.Count = "Play"+strings.Repeat(" "+rank.String(), count), rank.String(), count
		} else if a != ruler.Pass {
			move.Label, move.Rank, move.Count = "Give "+rank.String(), rank.String(), 1
		}
		ask.Moves = append(ask.Moves, move)
	}
	switch {
	case view.Trading():
		ask.Prompt = fmt.Sprintf("Give %s any card.", r.Name(r.order[r.partner(view.Seat(r.Person))]))
	case r.trick == nil:
		ask.Prompt = "Your lead: play any cards of one rank."
	case len(ask.Moves) == 1:
		ask.Prompt = fmt.Sprintf("You cannot beat %s, so pass.", games.Spell(r.trick[len(r.trick)-1].Cards))
	default:
		ask.Prompt = fmt.Sprintf("Beat %s, or pass.", games.Spell(r.trick[len(r.trick)-1].Cards))
	}
	return ask
}
