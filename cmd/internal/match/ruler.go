package match

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler"
	"github.com/rlcard/rlcard/internal/words"
)

// rulerPicture shows a round of Peasant to Ruler. It keeps its own account, because
// the step that ends a round also deals the next.
type rulerPicture struct {
	*course
	order     []int  // the players, by seat
	hands     []hand // by seat
	trick     []Pile
	passed    []int // players
	finished  []int // players
	turn      int
	gave, got []Card
}

func newRulerPicture(c *course) picture { return &rulerPicture{course: c} }

func (p *rulerPicture) view(player int) *ruler.View { return p.env.View(player).(*ruler.View) }

func (p *rulerPicture) partner(seat int) int { return len(p.order) - 1 - seat }

func (p *rulerPicture) faces(h hand) []Card {
	faces := make([]Card, len(h))
	for i, card := range slices.Sorted(slices.Values(h)) {
		faces[i] = face(card, card.Rank().String())
	}
	return faces
}

func (p *rulerPicture) deal(deck []cards.Card) {
	players := p.spec.Players
	*p = rulerPicture{course: p.course, order: make([]int, players), hands: dealOut(deck, players), turn: p.env.Player()}
	for player := range players {
		p.order[p.view(p.Person).Seat(player)] = player
	}
	p.tell(Event{Kind: Deal, Player: env.Nobody, Text: fmt.Sprintf("Round %d is dealt.", p.round)})
	for seat := players - 1; seat > p.partner(seat); seat-- {
		var dealt cards.Counts
		for _, card := range p.hands[seat] {
			dealt[card.Rank()]++
		}
		if tribute := dealt.Minus(p.view(p.order[seat]).Hand()).List(); len(tribute) > 0 {
			p.give(seat, tribute, "")
		}
	}
}

// give hands cards to a seat's trading partner. Only those two see them.
func (p *rulerPicture) give(seat int, ranks []cards.Rank, preferred string) {
	var gift hand
	for _, rank := range ranks {
		gift = append(gift, p.hands[seat].take(rank, 1, preferred)...)
	}
	p.hands[p.partner(seat)] = append(p.hands[p.partner(seat)], gift...)
	event, what := Event{Kind: Give, Player: p.order[seat], To: p.order[p.partner(seat)]}, words.Plural(len(gift), "card")
	if event.Player == p.Person || event.To == p.Person {
		event.Cards = p.faces(gift)
		what = Spell(event.Cards)
	}
	switch p.Person {
	case event.Player:
		p.gave = append(p.gave, event.Cards...)
	case event.To:
		p.got = append(p.got, event.Cards...)
	}
	event.Text = fmt.Sprintf("%s %s to %s.", p.says(event.Player, "give", "gives"), what, p.object(event.To))
	p.tell(event)
}

func (p *rulerPicture) step(m move) (env.Result, error) {
	result, err := p.apply(m)
	if err != nil {
		return result, err
	}
	p.turn = p.env.Player()
	if result.RoundOver {
		p.turn = env.Nobody
	}
	seat := slices.Index(p.order, m.player)
	switch rank, count := ruler.Cards(m.action); {
	case m.action == ruler.Pass:
		p.passed = append(p.passed, m.player)
		p.tell(Event{Kind: Pass, Player: m.player, Text: p.says(m.player, "pass", "passes") + "."})
	case count == 0:
		p.give(seat, []cards.Rank{rank}, m.card)
	default:
		p.play(seat, p.hands[seat].take(rank, count, m.card))
	}
	if result.RoundOver {
		p.passed = nil
		p.finish(slices.Index(p.env.Places(), p.spec.Players-1))
	} else if top, _ := p.view(p.Person).Top(); top == ruler.Pass && p.trick != nil {
		p.trick, p.passed = nil, nil
		p.tell(Event{Kind: Clear, Player: p.turn, Text: p.says(p.turn, "lead", "leads") + " the next trick."})
	}
	return result, nil
}

func (p *rulerPicture) play(seat int, played hand) {
	player, faces := p.order[seat], p.faces(played)
	p.trick = append(p.trick, Pile{p.name(player), faces})
	p.tell(Event{Kind: Play, Player: player, Cards: faces, Text: fmt.Sprintf("%s %s.", p.says(player, "play", "plays"), Spell(faces))})
	if len(p.hands[seat]) == 0 {
		p.finish(player)
	}
}

func (p *rulerPicture) finish(player int) {
	title := p.spec.Titles[len(p.finished)]
	p.finished = append(p.finished, player)
	p.tell(Event{Kind: Result, Player: player, Text: fmt.Sprintf("%s as %s.", p.says(player, "finish", "finishes"), title)})
}

func (p *rulerPicture) draw() Scene {
	scene := Scene{Heading: fmt.Sprintf("Round %d of %d", p.round, p.spec.Rounds), Trick: slices.Clone(p.trick)}
	for at, player := range p.order {
		seat := Seat{Player: player, Cards: len(p.hands[at]), Turn: player == p.turn, Score: points(p.scores[player])}
		if place := slices.Index(p.finished, player); place >= 0 {
			seat.Title, seat.Status = p.spec.Titles[place], "finished"
		} else if p.round > 1 {
			seat.Title = p.spec.Titles[at]
		}
		if slices.Contains(p.passed, player) {
			seat.Status = "passed"
		}
		if player == p.Person {
			scene.Hand = p.faces(p.hands[at])
		}
		scene.Seats = append(scene.Seats, seat)
	}
	var trade []string
	if p.gave != nil {
		trade = append(trade, "gave "+Spell(p.gave))
	}
	if p.got != nil {
		trade = append(trade, "got "+Spell(p.got))
	}
	if trade != nil {
		scene.Note = "You " + strings.Join(trade, " and ") + "."
	}
	return scene
}

func points(score float64) string {
	switch score {
	case 0:
		return "0 points"
	case 1, -1:
		return fmt.Sprintf("%+g point", score)
	}
	return fmt.Sprintf("%+g points", score)
}

func (p *rulerPicture) ask() (ask Ask) {
	view := p.view(p.Person)
	for _, a := range view.Legal() {
		move := Move{Action: p.Game.ActionName(a), Label: "Pass"}
		if rank, count := ruler.Cards(a); count > 0 {
			move.Label, move.Rank, move.Count = "Play"+strings.Repeat(" "+rank.String(), count), rank.String(), count
		} else if a != ruler.Pass {
			move.Label, move.Rank, move.Count = "Give "+rank.String(), rank.String(), 1
		}
		ask.Moves = append(ask.Moves, move)
	}
	switch {
	case view.Trading():
		ask.Prompt = fmt.Sprintf("Give %s any card.", p.name(p.order[p.partner(view.Seat(p.Person))]))
	case p.trick == nil:
		ask.Prompt = "Your lead: play any cards of one rank."
	case len(ask.Moves) == 1:
		ask.Prompt = fmt.Sprintf("You cannot beat %s, so pass.", Spell(p.trick[len(p.trick)-1].Cards))
	default:
		ask.Prompt = fmt.Sprintf("Beat %s, or pass.", Spell(p.trick[len(p.trick)-1].Cards))
	}
	return ask
}
