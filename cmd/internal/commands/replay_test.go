package commands_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

func twoRecords(t *testing.T) string {
	return mustRun(t, strings.Fields("simulate --players 2 --ranks 2 --rounds 2 --games 2 --record -")...)
}

type replayedGame struct {
	Line  int
	Game  string
	Moves []struct {
		Player       int
		Action, Text string
		Legal        []string
		Rewards      []float64
	}
	Returns []float64
}

type replays struct {
	Games, Moves int
	Replays      []replayedGame
}

func TestReplayShowsEveryMoveInJSON(t *testing.T) {
	records := twoRecords(t)
	var got replays
	r := piped(t, strings.ReplaceAll(strings.ToUpper(records), "LEGAL", "other"), "replay", "-", "--json")
	if err := json.Unmarshal([]byte(r.out), &got); err != nil || got.Games != 2 || len(got.Replays) != 2 {
		t.Fatalf("%v in %+v", err, r)
	}
	for i, line := range slices.Collect(strings.Lines(records)) {
		var want replayedGame
		game, returns := got.Replays[i], make([]float64, 2)
		if err := json.Unmarshal([]byte(line), &want); err != nil || game.Line != i+1 || game.Game != "ruler" || len(game.Moves) != len(want.Moves) {
			t.Fatalf("%v: got %+v for %s", err, game, line)
		}
		for j, move := range game.Moves {
			if w := want.Moves[j]; move.Player != w.Player || move.Action != w.Action || !slices.Equal(move.Legal, w.Legal) || move.Text == "" {
				t.Errorf("got %+v, want %+v", move, w)
			}
			for player, reward := range move.Rewards {
				returns[player] += reward
			}
		}
		if !slices.Equal(returns, want.Returns) {
			t.Errorf("the rewards sum to %v, want %v", returns, want.Returns)
		}
	}
}

func TestReplayEndsItsJSONAtAFault(t *testing.T) {
	var got replays
	r := piped(t, twoRecords(t)+"{", "replay", "-", "--json")
	if err := json.Unmarshal([]byte(r.out), &got); err != nil || len(got.Replays) != 2 || r.code != 1 || !strings.Contains(r.err, "line 3") {
		t.Errorf("%v in %+v", err, r)
	}
}

func TestReplayHoldsRecordsToTheTablesFlags(t *testing.T) {
	records := twoRecords(t)
	for flags, want := range map[string]string{
		"--game Ruler":          "",
		"--players 2 --ranks 2": "",
		"--rounds 3":            "the flags are for ruler (players 2, decks 1, ranks 2, rounds 3)",
		"--game ladder":         "line 1: the table is ruler",
		"--hand 3":              "--hand is an option of ladder",
	} {
		r := piped(t, records, strings.Fields("replay - --check "+flags)...)
		if (r.code == 0) != (want == "") || !strings.Contains(r.err, want) {
			t.Errorf("%s: got %+v, want %q", flags, r, want)
		}
	}
}

func TestRecordsMayEndInCR(t *testing.T) {
	if r := piped(t, strings.ReplaceAll(twoRecords(t), "\n", "\r"), "replay", "-", "--check"); !strings.Contains(r.out, "2 games") {
		t.Errorf("got %+v", r)
	}
}

func TestInputMayBeUTF16(t *testing.T) {
	for args, text := range map[string]string{"replay -": twoRecords(t), "bot --agent greedy": openingRequest + "\n" + openingRequest} {
		var file []byte
		for _, unit := range utf16.Encode([]rune("\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"))) {
			file = append(file, byte(unit), byte(unit>>8))
		}
		if got, want := piped(t, string(file), strings.Fields(args)...), piped(t, text, strings.Fields(args)...); got != want || got.code != 0 {
			t.Errorf("%s: got %+v, want %+v", args, got, want)
		}
	}
}
