package protocol_test

import (
	"bytes"
	"testing"

	"github.com/rlcard/rlcard/agents/protocol"
	"github.com/rlcard/rlcard/env"
)

// FuzzParse starts from every request of a game of each kind, all of which must be read back.
func FuzzParse(f *testing.F) {
	for _, rules := range env.Games() {
		game, err := rules.Make(env.Options{"players": 3})
		if err != nil {
			f.Fatal(err)
		}
		for e := game.New(); e.Player() != env.Nobody; {
			view := e.View(e.Player())
			request, _ := protocol.Marshal(game, view)
			if again, err := rewrite(request); !bytes.Equal(again, request) {
				f.Fatalf("%s came back as %s, %v", request, again, err)
			}
			f.Add(request)
			if _, err := e.Step(view.Greedy()); err != nil {
				f.Fatal(err)
			}
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if once, err := rewrite(data); err == nil {
			if twice, err := rewrite(once); !bytes.Equal(once, twice) {
				t.Errorf("%s came back as %s, %v", once, twice, err)
			}
		}
	})
}

func rewrite(request []byte) ([]byte, error) {
	game, view, err := protocol.Parse(request)
	if err != nil {
		return nil, err
	}
	return protocol.Marshal(game, view)
}
