package match_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/cmd/internal/games"
	_ "github.com/rlcard/rlcard/cmd/internal/games/ladder"
	_ "github.com/rlcard/rlcard/cmd/internal/games/ruler"
	"github.com/rlcard/rlcard/cmd/internal/match"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/record"
)

var tables = []env.Table{
	{Game: "ruler"},
	{Game: "ruler", Options: env.Options{"players": 2, "ranks": 4}},
	{Game: "ruler", Options: env.Options{"players": 7, "ranks": 5, "rounds": 2}},
	{Game: "ruler", Options: env.Options{"decks": 2, "ranks": 4, "rounds": 2, "variants": []string{"president", "re-enter", "revolution"}}},
	{Game: "ladder"},
	{Game: "ladder", Options: env.Options{"variants": []string{"speed", "adjustable", "multi", "old-maid"}}},
	{Game: "ladder", Options: env.Options{"variants": []string{"speed", "crazy", "jacob", "down", "scored", "wise-men", "double-jeopardy"}}},
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func setup(table env.Table, deal int) match.Setup {
	game := must(env.Make(table.Game, table.Options))
	n := game.Spec().Players
	return match.Setup{
		Game: game, Person: deal % n, Seed: 1, Deal: deal, Clock: deal%2 == 0,
		Agents: slices.Repeat([]agents.Agent{agents.Random()}, n), Names: slices.Repeat([]string{"random"}, n),
	}
}

// playOut makes random moves to the end, and calls before, if given, ahead of each.
func playOut(t *testing.T, s match.Setup, before func(*match.Match, games.Move)) *match.Match {
	t.Helper()
	m, rng := must(match.New(t.Context(), s)), env.NewRand(uint64(s.Deal))
	for !m.Over() {
		moves := m.Ask().Moves
		move := moves[rng.IntN(len(moves))]
		if before != nil {
			before(m, move)
		}
		if err := m.Play(t.Context(), move.Action, ""); err != nil {
			t.Fatal(err)
		}
	}
	return m
}

func everything(m *match.Match) string {
	return string(must(json.Marshal([]any{m.Events(), m.Scene(), m.Ask(), m.CanUndo()})))
}

type seen struct {
	Player int
	Action string
}

type view struct {
	Hand, Gave, Got []string
	CardsLeft       []int `json:"cards_left"`
	History         []seen
}

func viewOf(e env.Env, player int) (v view) {
	if err := json.Unmarshal(must(e.View(player).MarshalJSON()), &v); err != nil {
		panic(err)
	}
	return v
}

func ranks(cards []games.Card) []string {
	names := []string{}
	for _, card := range cards {
		names = append(names, card.Rank)
	}
	return names
}

func TestGamesSaveAsRecordsThatShowWhatThePersonWasShown(t *testing.T) {
	for _, table := range tables {
		for deal := range 6 {
			s := setup(table, deal)
			var shown []games.Scene
			m := playOut(t, s, func(m *match.Match, _ games.Move) { shown = append(shown, m.Scene()) })
			var file bytes.Buffer
			if err := must(m.Record()).Write(&file); err != nil {
				t.Fatal(err)
			}
			for line, err := range record.Read(&file) {
				err = errors.Join(err, line.Replay(func(step record.Step) {
					if step.Env.Player() != s.Person {
						return
					}
					want, scene := viewOf(step.Env, s.Person), shown[0]
					if shown = shown[1:]; !slices.Equal(ranks(scene.Hand), want.Hand) {
						t.Fatalf("%v: the hand shown is %v, not %v", table, scene.Hand, want.Hand)
					}
					for _, seat := range scene.Seats {
						if seat.Cards != want.CardsLeft[seat.Player] {
							t.Fatalf("%v: seat %+v, but cards_left is %v", table, seat, want.CardsLeft)
						}
					}
				}))
				if err != nil || len(shown) > 0 {
					t.Fatalf("%v, deal %d: %d turns are not in the record; %v", table, deal, len(shown), err)
				}
				opened := must(match.Open(line.Record, match.PersonIn(line.Record)))
				if !reflect.DeepEqual(opened.Frames(0, 1e4), m.Frames(0, 1e4)) {
					t.Errorf("%v, deal %d: the opened record tells another story", table, deal)
				}
			}
		}
	}
}

func TestLadderTellsThePersonsHistoryAndNoHiddenPass(t *testing.T) {
	hidden := 0
	for _, table := range tables[4:] {
		for deal := range 10 {
			s := setup(table, deal)
			m := playOut(t, s, nil)
			played := must(m.Record())
			var want, got []seen
			if err := played.Replay(func(step record.Step) {
				if step.Result.Done {
					want = viewOf(step.Env, s.Person).History
				}
			}); err != nil {
				t.Fatal(err)
			}
			hidden += len(played.Moves) - len(want)
			for _, event := range m.Events() {
				switch {
				case event.Kind == games.Play:
					got = append(got, seen{event.Player, "play:" + event.Cards[0].Rank})
				case event.Kind == games.Draw && event.Player != s.Person && event.Cards != nil:
					t.Fatalf("%v: another's draw is shown: %+v", table, event)
				case event.Kind == games.Draw, event.Kind == games.Pass:
					got = append(got, seen{event.Player, string(event.Kind)})
				case strings.Contains(event.Text, "claim"):
					got = append(got, seen{event.Player, "claim"})
				}
			}
			if !slices.Equal(got, want) {
				t.Fatalf("%v, deal %d: told\n%v\nbut the history is\n%v", table, deal, got, want)
			}
		}
	}
	if hidden == 0 {
		t.Error("no game had a hidden pass")
	}
}

func TestOnlyThoseWhoTradeSeeTheCards(t *testing.T) {
	s, gifts := setup(tables[0], 0), map[bool]int{}
	for _, event := range playOut(t, s, nil).Events() {
		if party := event.Player == s.Person || event.To == s.Person; event.Kind == games.Give {
			if gifts[party]++; party != (event.Cards != nil) || party != strings.ContainsAny(event.Text, "♠♥♦♣") {
				t.Errorf("player %d is told %+v", s.Person, event)
			}
		}
	}
	if gifts[true] == 0 || gifts[true]+gifts[false] != 10 {
		t.Errorf("two trades of 5 gifts each were told as %v", gifts)
	}
}

func TestUndoReturnsToTheChoiceAndTheSameMoveGetsTheSameReplies(t *testing.T) {
	for _, table := range slices.Delete(slices.Clone(tables), 4, 5) { // plain Ladder has too few choices
		m, undone := must(match.New(t.Context(), setup(table, 2))), 0
		for !m.Over() {
			before, moves := everything(m), m.Ask().Moves
			action := moves[len(moves)-1].Action
			if err := m.Play(t.Context(), action, ""); err != nil {
				t.Fatal(err)
			}
			if after := everything(m); len(moves) > 1 && m.CanUndo() {
				if undone++; m.Undo() != nil || everything(m) != before {
					t.Fatalf("%v: undo led elsewhere", table)
				}
				if m.Play(t.Context(), action, "") != nil || everything(m) != after {
					t.Fatalf("%v: the same move got other replies", table)
				}
			}
		}
		if err := must(m.Record()).Replay(nil); err != nil || undone == 0 {
			t.Errorf("%v: %d moves undone, and the record: %v", table, undone, err)
		}
	}
}

func TestUndoNeverTakesBackCardsThatWereDealtOrDrawn(t *testing.T) {
	for _, table := range tables {
		s := setup(table, 0)
		m := playOut(t, s, nil)
		if err := m.Undo(); !errors.Is(err, match.ErrRefused) {
			t.Errorf("%v: undo after the end: %v", table, err)
		}
		var actions []string
		playOut(t, s, func(_ *match.Match, move games.Move) { actions = append(actions, move.Action) })
		for n := 0; n < len(actions); n += 3 {
			m = must(match.New(t.Context(), s))
			for _, action := range actions[:n] {
				_ = m.Play(t.Context(), action, "")
			}
			events := m.Events()
			for m.Undo() == nil {
			}
			for _, event := range events[len(m.Events()):] {
				if event.Kind == games.Deal || event.Kind == games.Draw && event.Player == s.Person {
					t.Fatalf("%v: undo took back %q", table, event.Text)
				}
			}
		}
	}
}

func TestWithAClockThePersonLeadsEachOfTheirRaces(t *testing.T) {
	s := setup(tables[5], 2)
	races := 0
	for _, race := range must(playOut(t, s, nil).Record()).Races {
		if at := slices.Index(race, s.Person); at > 0 {
			t.Errorf("player %d is not first in %v", s.Person, race)
		} else if at == 0 {
			races++
		}
	}
	if races == 0 {
		t.Error("the person never raced")
	}
}

type broken struct{}

func (broken) Act(context.Context, []env.Action, []agents.Turn) error { return errors.New("it broke") }

func TestAFailureChangesNothing(t *testing.T) {
	s := setup(tables[0], 0)
	s.Agents[2], s.Agents[3] = broken{}, broken{}
	m := must(match.New(t.Context(), s))
	before := everything(m)
	for action, want := range map[string]string{"pass": "illegal", "7x9": "not an action", m.Ask().Moves[0].Action: "it broke"} {
		if err := m.Play(t.Context(), action, ""); err == nil || !strings.Contains(err.Error(), want) || everything(m) != before {
			t.Errorf("%s: got %v, want %q and no change", action, err, want)
		}
	}
	if err := m.Finish(t.Context()); err == nil || everything(m) != before {
		t.Errorf("finishing: got %v, want an error and no change", err)
	}
}

func TestAnUnfinishedGameHasNoRecordOrReviewUntilAStandInFinishesIt(t *testing.T) {
	m := must(match.New(t.Context(), setup(tables[5], 2)))
	_, recordErr := m.Record()
	_, reviewErr := m.Review(t.Context(), 0)
	if !errors.Is(recordErr, match.ErrRefused) || !errors.Is(reviewErr, match.ErrRefused) {
		t.Fatalf("got %v and %v", recordErr, reviewErr)
	}
	if err := m.Finish(t.Context()); err != nil {
		t.Fatal(err)
	}
	played := must(m.Record())
	if err := played.Replay(nil); err != nil || played.Agents[2] != "person, then random" {
		t.Errorf("agents %q: %v", played.Agents, err)
	}
	if review := must(m.Review(t.Context(), 0)); len(review.Choices) > 0 {
		t.Errorf("the stand-in's moves were reviewed: %+v", review)
	}
}

func TestThePreferredCardIsPlayed(t *testing.T) {
	hand := must(match.New(t.Context(), setup(tables[1], 0))).Scene().Hand
	for _, card := range hand {
		m := must(match.New(t.Context(), setup(tables[1], 0)))
		if err := m.Play(t.Context(), card.Rank+"x1", card.Rank+card.Suit); err != nil || m.Events()[1].Cards[0] != card {
			t.Errorf("asked for %v, and %s %v", card, m.Events()[1].Text, err)
		}
	}
}

// With two players the values are exact, so a marked move threw away a won round.
func TestTheReviewMarksAMoveThatLostAWonRound(t *testing.T) {
	marked := 0
	for deal := range 4 {
		m := playOut(t, setup(tables[1], deal), nil)
		for _, choice := range must(m.Review(t.Context(), 0)).Choices {
			if choice.Rank == 0 {
				continue
			}
			if marked++; choice.Played.Value != -1 || choice.Better.Value != 1 || choice.Rank > 3 {
				t.Errorf("marked: %+v", choice)
			}
			if frames := m.Frames(choice.Frame, 2); !frames[1].Scene.Seats[0].Turn || frames[1].Event.Player != deal%2 {
				t.Errorf("frame %d is not just before the person's move", choice.Frame)
			}
		}
	}
	if marked == 0 {
		t.Error("random play made no mistake")
	}
}
