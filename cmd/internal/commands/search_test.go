package commands_test

import (
	"strings"
	"testing"
)

func TestSearchTakesAModelAndRepeats(t *testing.T) {
	run := t.TempDir()
	mustRun(t, "train", "--players", "3", "--ranks", "4", "--steps", "2k", "--hidden", "16", "--eval-games", "0", "--out", run)
	agent := "Search:playouts=32, horizon=1k,model=" + run
	play := func(workers string) string {
		return mustRun(t, "eval", "--agent", agent, "--against", "greedy", "--games", "24", "--workers", workers)
	}
	if one, two := play("1"), play("2"); one != two || !strings.Contains(one, "players 3, decks 1, ranks 4") {
		t.Errorf("one worker gave\n%s\nand two gave\n%s", one, two)
	}
	var a adviceJSON
	runJSON(t, &a, "advise", "--agent", agent, "--cards", "5 5", "--top", "3", "--deals", "20")
	if names := a.names(t); len(names) != 3 {
		t.Errorf("got %+v", a)
	}
}

func TestSearchRefusesBadSettings(t *testing.T) {
	for agent, want := range map[string]string{
		"search:playouts=1":   "from 32 to 10000",
		"search:playouts=NaN": "whole number",
		"search:depth=3":      "model=pretrained,playouts=600",
		"search:model=greedy": "a model file",
	} {
		if r := rlcard(t, "eval", "--agent", agent); r.code != 2 || !strings.Contains(r.err, want) {
			t.Errorf("%s: %+v", agent, r)
		}
	}
}
