package match_test

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/agents/advice"
	"github.com/rlcard/rlcard/cmd/internal/games"
	"github.com/rlcard/rlcard/cmd/internal/match"
	"github.com/rlcard/rlcard/env"
)

func TestWhoeverFollowsEveryHintGetsACleanReviewAlsoFromTheRecord(t *testing.T) {
	t.Parallel()
	overruled := 0
	for deal := range 4 {
		s := setup(env.Table{Game: "ruler", Options: env.Options{"players": 3, "ranks": 4, "rounds": 1}}, deal)
		if s.Agents[s.Person] = agents.Greedy(); deal == 0 {
			s.Agents[s.Person], _ = advice.Default(s.Game) // which is the adviser of an opened record
		}
		m := must(match.New(t.Context(), s))
		for !m.Over() {
			hint := must(m.Hint(t.Context()))
			if hint.Best().Probability < 0.5 {
				overruled++
			}
			if hint.Best().Loss > 0 && !strings.Contains(hint.Note, "may be luck") {
				t.Errorf("deal %d: no word on why the hint is not the highest: %+v", deal, hint)
			}
			if err := m.Play(t.Context(), hint.Best().Name, ""); err != nil {
				t.Fatal(err)
			}
		}
		if deal == 0 {
			m = must(match.Open(must(m.Record()), s.Person))
		}
		for _, choice := range must(m.Review(t.Context(), 0)).Choices {
			if choice.Rank > 0 || !choice.Played.Best {
				t.Errorf("deal %d: %+v", deal, choice)
			}
		}
	}
	if overruled == 0 {
		t.Error("no hint differed from its adviser's move")
	}
}

func TestAReviewInPartsIsTheWholeReview(t *testing.T) {
	t.Parallel()
	s := setup(tables[1], 1)
	whole, m := must(playOut(t, s, nil).Review(t.Context(), 0)), playOut(t, s, nil)
	part := must(m.Review(t.Context(), time.Nanosecond))
	if len(part.Choices) == 0 || part.Left != len(whole.Choices)-len(part.Choices) {
		t.Errorf("the first part has %d choices and leaves %d, of %d", len(part.Choices), part.Left, len(whole.Choices))
	}
	for part.Left > 0 {
		part = must(m.Review(t.Context(), time.Nanosecond))
	}
	if !reflect.DeepEqual(part, whole) {
		t.Errorf("in parts: %+v\nwhole: %+v", part, whole)
	}
}

func TestThePointsOfTheRoundsAddUpToTheReturns(t *testing.T) {
	t.Parallel()
	m := playOut(t, setup(env.Table{Game: "ruler", Options: env.Options{"ranks": 3, "rounds": 8}}, 0), nil)
	sheet, returns := m.Scene().Sheet, must(m.Record()).Returns
	if want := []string{"1–4", "5", "6", "7", "8"}; !slices.Equal(sheet.Rounds, want) {
		t.Errorf("the columns are %q", sheet.Rounds)
	}
	for _, row := range sheet.Rows {
		sum, want := 0.0, returns[max(slices.Index(games.Monkeys, row.Name), 0)]
		for _, points := range row.Points {
			sum += must(strconv.ParseFloat(points, 64))
		}
		if sum != want || row.Total != games.Signed(want) || row.Leads != (want == slices.Max(returns)) {
			t.Errorf("%+v, for a return of %v", row, want)
		}
	}
}

func TestEachEndingOfLadderIsExplained(t *testing.T) {
	t.Parallel()
	for variants, want := range map[string]string{
		"down":                  "the first to run out of cards.",
		"old-maid":              "the Old Maid, left with the last",
		"scored":                "finished the most ladders: ",
		"wise-men":              "three kings, and that wins",
		"double-jeopardy jacob": "two God cards, and that wins",
	} {
		found := false
		for deal := 0; deal < 100 && !found; deal++ {
			m := playOut(t, setup(env.Table{Game: "ladder", Options: env.Options{"variants": strings.Fields(variants)}}, deal), nil)
			reason, returns := m.Events()[len(m.Events())-2].Text, must(m.Record()).Returns
			if found = strings.Contains(reason, want); !found {
				continue
			}
			for _, seat := range m.Scene().Seats {
				named := (returns[seat.Player] > 0) != (variants == "old-maid")
				if seat.Winner != (returns[seat.Player] > 0) || named && !strings.Contains(reason, seat.Name) {
					t.Errorf("%s: %q, with %+v and returns %v", variants, reason, seat, returns)
				}
			}
		}
		if !found {
			t.Errorf("%s: no game ended with %q", variants, want)
		}
	}
}

func TestSkipsClearsAndRevolutionsAreToldWhenThePlaysCallForThem(t *testing.T) {
	t.Parallel()
	told := map[string]int{}
	for deal := range 20 {
		frames := playOut(t, setup(tables[3], deal), nil).Frames(0, 1e4)
		for i, frame := range frames {
			trick, kind := frames[max(i-1, 0)].Scene.Trick, string(frame.Event.Kind)
			top, right := len(trick)-1, true
			switch {
			case frame.Event.Kind == games.Skip:
				right = slices.Equal(ranks(trick[top].Cards), ranks(trick[top-1].Cards))
			case frame.Event.Kind == games.Reverse:
				right = len(trick[top].Cards) >= 4 && frame.Scene.Banner != frames[i-1].Scene.Banner
			case strings.Contains(frame.Event.Text, "clears"):
				kind, right = "clears", strings.Contains("3 6", trick[top].Cards[0].Rank)
			}
			if told[kind]++; !right {
				t.Errorf("%q after %v", frame.Event.Text, trick)
			}
		}
	}
	if told["skip"] == 0 || told["reverse"] == 0 || told["clears"] == 0 {
		t.Errorf("told %v", told)
	}
}

func TestARaceLostToTheClockIsNotReviewed(t *testing.T) {
	t.Parallel()
	m, late := must(match.New(t.Context(), setup(env.Table{Game: "ladder", Options: env.Options{"variants": []string{"speed"}}}, 0))), 0
	for !m.Over() {
		if m.TimeUp(t.Context()) == nil {
			late++
		} else if err := m.Play(t.Context(), m.Ask().Moves[0].Action, ""); err != nil {
			t.Fatal(err)
		}
	}
	raced := func(c match.Choice) bool { return strings.HasPrefix(c.Prompt, "Quick") }
	if review := must(m.Review(t.Context(), 0)); late == 0 || slices.ContainsFunc(review.Choices, raced) {
		t.Errorf("late %d times: %+v", late, review)
	}
}

func TestADrawnCardIsNotSaidNotToFitWhileItIsAskedFor(t *testing.T) {
	t.Parallel()
	fitted := 0
	for deal := range 10 {
		playOut(t, setup(env.Table{Game: "ladder"}, deal), func(m *match.Match, move games.Move) {
			if note := m.Scene().Note; move.Count > 0 && strings.HasPrefix(note, "You drew "+move.Rank) {
				if fitted++; !strings.HasSuffix(note, "now it fits.") {
					t.Errorf("%q stands beside %q", note, m.Ask().Prompt)
				}
			}
		})
	}
	if fitted == 0 {
		t.Error("no drawn card came to fit")
	}
}

func TestTheWinOfABotThatStoodInIsNotThePersons(t *testing.T) {
	t.Parallel()
	won := 0
	for deal := range 12 {
		m := must(match.New(t.Context(), setup(tables[deal%2*3+1], deal)))
		if err := m.Finish(t.Context()); err != nil {
			t.Fatal(err)
		}
		if scene := m.Scene(); scene.Seats[0].Winner {
			if won++; !strings.HasPrefix(scene.Verdict, "Your bot ") {
				t.Errorf("the verdict is %q", scene.Verdict)
			}
		}
	}
	if won == 0 {
		t.Error("the bot won no game")
	}
}

func TestATradeIsNeverToldInTheSameWordsTwice(t *testing.T) {
	t.Parallel()
	for deal := range 4 {
		events := playOut(t, setup(tables[0], deal), nil).Events()
		for i, event := range events[1:] {
			if event.Kind == games.Give && event.Text == events[i].Text {
				t.Errorf("%q is told twice", event.Text)
			}
		}
	}
}
