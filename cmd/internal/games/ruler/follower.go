package ruler

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/rlcard/rlcard/cmd/internal/games"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler"
	"github.com/rlcard/rlcard/internal/words"
)

// follower puts a ruler.Tracker into words.
type follower struct {
	*ruler.Tracker
	game env.Game
	spec env.Spec
}

func follow(p *games.Position, game env.Game) (games.Follower, error) {
	position, err := positionOf(p)
	if err != nil {
		return nil, err
	}
	tracker, err := position.Track(game)
	if err == nil && p.History == nil && position.Hand.Len() > 0 {
		err = tracker.Deal(position.Hand)
	}
	return &follower{tracker, game, game.Spec()}, err
}

func (f *follower) Choice() env.View {
	if f.Need() != ruler.NeedMove || f.Mover() != 0 || len(f.View().Legal()) == 1 {
		return nil
	}
	return f.View()
}

func (f *follower) Ask() (prompt string, answers []string) {
	switch f.Need() {
	case ruler.NeedHand:
		return fmt.Sprintf("Round %d. Which cards were you dealt?", f.Round()), nil
	case ruler.NeedLeader:
		return fmt.Sprintf("Who leads? Type 0 for you, 1 for the player on your left, and so on to %d.", f.spec.Players-1), nil
	case ruler.NeedTrade:
		size, partner := f.Trade()
		return fmt.Sprintf("Which %s did player %d give you?", words.Plural(size, "card"), partner), nil
	case ruler.NeedNothing:
		return "The game is over. Type new for another, or quit.", nil
	}
	view := f.View()
	who, task := fmt.Sprintf("Player %d (%s)", f.Mover(), words.Plural(view.CardsLeft(f.Mover()), "card")), "to lead"
	if f.Mover() == 0 {
		who, answers = fmt.Sprintf("You (%s)", view.PlainOrder().Show(view.Hand())), env.Names(f.game, view.Legal())
	}
	switch top, _ := view.Top(); {
	case view.Trading():
		task = "to give a card back"
	case top != ruler.Pass && len(answers) == 1:
		task = "must pass on " + f.game.ActionName(top)
	case top != ruler.Pass:
		task = "to beat " + f.game.ActionName(top)
	}
	return who + " " + task + ":", answers
}

func (f *follower) Enter(line string) (told string, err error) {
	switch f.Need() {
	case ruler.NeedLeader:
		return f.lead(line)
	case ruler.NeedMove:
		return f.move(line)
	case ruler.NeedTrade:
		got, err := f.readCards(line)
		if err == nil {
			err = f.Receive(got)
		}
		return "", err
	case ruler.NeedHand:
		told, err = f.deal(line)
	default:
		err = errors.New("the game is over")
	}
	if err != nil && f.Mover() != env.Nobody { // the round that the person has left may go on
		if told, err := f.move(line); err == nil {
			return told, nil
		}
	}
	return told, err
}

func (f *follower) readCards(line string) (cards.Counts, error) {
	var typed games.Cards
	if err := typed.Set(line); err != nil {
		return cards.Counts{}, err
	}
	return typed.Counts, games.CheckSuits(f.spec.Table.Options.Int("decks"), &typed)
}

func (f *follower) deal(line string) (string, error) {
	hand, err := f.readCards(line)
	if err == nil {
		err = f.Deal(hand)
	}
	if err != nil || f.Need() == ruler.NeedLeader {
		return "", err
	}
	return f.seating(), nil
}

func (f *follower) lead(line string) (string, error) {
	player, known := map[string]int{"me": 0, "i": 0, "you": 0, "left": 1, "right": f.spec.Players - 1}[line]
	if !known {
		var err error
		if player, err = strconv.Atoi(strings.TrimSpace(strings.TrimPrefix(line, "player"))); err != nil {
			return "", fmt.Errorf("%.20q is not a player: say first who leads", line)
		}
	}
	if err := f.Lead(player); err != nil {
		return "", err
	}
	return f.seating(), nil
}

// seating tells of the titles and the tribute of a round that has just begun.
func (f *follower) seating() (told string) {
	view := f.View()
	if f.Round() > 1 {
		told = fmt.Sprintf("You are %s, and the others count from your left in the new seats.", f.spec.Titles[view.Seat(0)])
	}
	if _, partner := f.Trade(); view.Gave() != (cards.Counts{}) {
		told += fmt.Sprintf(" Give %s to player %d.", view.PlainOrder().Show(view.Gave()), partner)
	}
	return told
}

func (f *follower) move(line string) (string, error) {
	view, mover, wasOut := f.View(), f.Mover(), f.Place() >= 0
	giving, reversed := view.Trading(), view.Reversed()
	if giving {
		line = strings.TrimLeft(strings.TrimPrefix(line, "give"), ": ")
	}
	action, err := readMove(line)
	if rank, count := ruler.Cards(action); giving && count == 1 {
		action = ruler.Play(rank, 0)
	} else if giving {
		return "", errors.New("you must give a card back: type one card a line")
	}
	if err == nil {
		err = f.Move(action)
	}
	if err != nil {
		return "", err
	}
	told := []string{games.Numbered(mover) + " " + f.game.Describe(action) + "."}
	if verb, what, _ := strings.Cut(f.game.Describe(action), " "); mover == 0 {
		told[0] = strings.TrimSpace("You "+map[string]string{"passes": "pass", "plays": "play", "gives": "give"}[verb]+" "+what) + "."
	}
	if view.Reversed() != reversed {
		told = append(told, "The order of the ranks turns round.")
	}
	if skipped := view.Effect().Skipped; skipped == 0 {
		told = append(told, "You are skipped.")
	} else if skipped != env.Nobody {
		told = append(told, games.Numbered(skipped)+" is skipped.")
	}
	if mover != 0 && view.CardsLeft(mover) == 0 {
		told = append(told, games.Numbered(mover)+" is out.")
	}
	if place := f.Place(); place >= 0 && !wasOut {
		told = append(told, fmt.Sprintf("You finish as %s: %s.", f.spec.Titles[place], games.Points(view.Points(place))))
	}
	return strings.Join(told, " "), nil
}
