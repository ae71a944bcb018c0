package train

import (
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/models/pretrained"
)

func TestAMixKeepsItsVersionThoughItsFirstTablesModelIsStillTheNewest(t *testing.T) {
	game, err := env.Make("ladder", nil)
	if err != nil {
		t.Fatal(err)
	}
	for newest, want := range map[int]string{1: "pretrained:v1", pretrained.Version(): "pretrained"} {
		r := roster{pinnedAt: game, pins: map[string]string{"pretrained": agents.Digest("pretrained", game)}, newest: newest}
		if got := r.asBegun("pretrained"); got != want {
			t.Errorf("begun at version %d, it plays %s", newest, got)
		}
	}
}
