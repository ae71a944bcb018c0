package terminal

import (
	"errors"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/cmd/internal/games"
	_ "github.com/rlcard/rlcard/cmd/internal/games/ladder"
	_ "github.com/rlcard/rlcard/cmd/internal/games/ruler"
	"github.com/rlcard/rlcard/cmd/internal/match"
	"github.com/rlcard/rlcard/env"
)

func makeGame(t *testing.T, name string, options env.Options) env.Game {
	t.Helper()
	game, err := env.Make(name, options)
	if err != nil {
		t.Fatal(err)
	}
	return game
}

func TestMovesAreReadAsPeopleTypeThem(t *testing.T) {
	ruler := &games.Ask{Moves: []games.Move{
		{Action: "pass", Label: "Pass"},
		{Action: "10x1", Label: "Play 10", Rank: "10", Count: 1},
		{Action: "Qx1", Label: "Play Q", Rank: "Q", Count: 1},
		{Action: "10x2", Label: "Play 10 10", Rank: "10", Count: 2},
	}}
	jacob := &games.Ask{Moves: []games.Move{{Action: "pass", Label: "Keep it"}, {Action: "play:Q", Label: "Play Mary", Rank: "Q", Count: 1}}}
	for _, c := range []struct {
		game env.Game
		ask  *games.Ask
		want map[string]string
	}{
		{makeGame(t, "ruler", nil), ruler, map[string]string{
			"p": "pass", "pass": "pass", "10": "10x1", "t": "10x1", "q": "Qx1", "qx1": "Qx1", "q♥": "Qx1 QH", "play q": "Qx1",
			"10 10": "10x2", "tt": "10x2", "tx2": "10x2", "10d, 10s": "10x2 10D", "": "", "10 q": "", "qq": "", "d": "", "play": "",
			"queen": "Qx1", "ten ten": "10x2", "10♦10♠": "10x2 10D",
		}},
		{makeGame(t, "ladder", env.Options{"variants": []string{"jacob"}}), jacob, map[string]string{
			"keep": "pass", "p": "pass", "mary": "play:Q", "play:mary": "play:Q", "q": "play:Q", "god": "",
		}},
	} {
		for text, want := range c.want {
			got := ""
			if move, card, ok := findMove(text, c.ask, c.game); ok {
				got = strings.TrimSpace(move.Action + " " + card)
			}
			if got != want {
				t.Errorf("%q reads as %q, want %q", text, got, want)
			}
		}
	}
}

func press(t *testing.T, keys string) (screen string, finished int, err error) {
	game := makeGame(t, "ruler", env.Options{"players": 2, "ranks": 5, "rounds": 1})
	setup := match.Setup{Game: game, Agents: []agents.Agent{agents.Greedy(), agents.Greedy()}, Names: []string{"greedy", "greedy"}, Seed: 1}
	var out strings.Builder
	err = Play(t.Context(), setup, Options{
		In: strings.NewReader(keys), Out: &out, Keys: true, Colour: true, Width: 30,
		Clean: strings.Clone, Finished: func(*match.Match) error { finished++; return nil },
	})
	return out.String(), finished, err
}

func TestKeysChooseHintUndoAndInterrupt(t *testing.T) {
	screen, _, err := press(t, "h"+"\x1b[C\x1b[C\x1b[D\r"+"u"+"zz\x7f\r"+"\x03")
	if !errors.Is(err, ErrInterrupted) {
		t.Errorf("Ctrl-C gave %v", err)
	}
	for _, want := range []string{"\x1b[" + redCard + "m", "Hint: Play ", "You play \x1b[", "You take it back.", "You cannot play “z” now"} {
		_, rest, found := strings.Cut(screen, want)
		if !found {
			t.Fatalf("no %q in\n%s", want, screen)
		}
		screen = rest
	}
}

func TestATerminalAsksBeforeItDropsAGame(t *testing.T) {
	screen, _, err := press(t, "new\r\r"+"new\ry\r"+"quit\r")
	if err != nil || !strings.Contains(screen, "Deal 1.") || strings.Contains(screen, "Deal 2.") {
		t.Errorf("%v; want one new deal in\n%s", err, screen)
	}
}

func TestATerminalOffersAnotherGame(t *testing.T) {
	if screen, finished, err := press(t, "finish\r\rfinish\rn\r"); err != nil || finished != 2 {
		t.Errorf("%d games, %v:\n%s", finished, err, screen)
	}
}
