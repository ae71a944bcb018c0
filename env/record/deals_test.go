package record_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/record"
)

func TestReadDeals(t *testing.T) {
	const table = `{"format":1,"game":"ruler","options":{"players":2,"ranks":2,"rounds":1},"deals":`
	const good = table + `[["3s","2s","3h","2h","3d","2d","3c","2c"]]}` + "\n"
	game, deals, err := record.ReadDeals(strings.NewReader(good + "\n" + good))
	if err != nil || len(deals) != 2 {
		t.Fatalf("got %v, %v", deals, err)
	}
	e := game.New()
	e.Start(deals[1].Chance(7))
	if got := env.Names(game, e.Legal()); !slices.Equal(got, []string{"3x1", "3x2", "3x3", "3x4"}) {
		t.Errorf("the leader, who was dealt the 3s, may play %v", got)
	}
	played, err := (&record.Played{Seed: 7, Deals: deals[0], Moves: e.Legal()[3:]}).Record(game)
	if err != nil || played.Replay(nil) != nil || played.Deals[0][1] != "2S" || played.Returns[0] != 1 {
		t.Errorf("got %+v, %v", played, err)
	}

	for text, want := range map[string]string{
		"":            "no games",
		table + `[]}`: "line 1: \"deals\" needs a deck for each round",
		good + strings.Replace(good, "2h", "2s", 1):             "line 2: deal 1 has a 2S too many",
		strings.Replace(good, `"2h",`, "", 1):                   "lacks 2H",
		strings.Replace(good, "2h", "1x", 1):                    "line 1: deal 1: ",
		good + strings.Replace(good, `ranks":2`, `ranks":3`, 1): "a file for each table",
	} {
		if _, _, err := record.ReadDeals(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
