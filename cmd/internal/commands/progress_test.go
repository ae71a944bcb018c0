package commands

import "testing"

func TestTheBarsLineFitsTheTerminal(t *testing.T) {
	const line = "9s left, 190k decisions/s, +0.80 ±0.02 vs greedy"
	for columns, want := range map[int]string{0: line, 59: line, 58: "9s left, 190k decisions/s", 20: "9s left", 10: ""} {
		if got := fitLine(line, columns); got != want {
			t.Errorf("%d columns gave %q, want %q", columns, got, want)
		}
	}
}
