package commands_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/agents/solver"
	"github.com/rlcard/rlcard/train/eval"
)

var suitePath = filepath.Join("..", "..", "..", "docs", "examples", "positions.jsonl")

func TestTheSuitesSolvedPositionsAreRight(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile(filepath.Join(sourceDir, suitePath))
	if err != nil {
		t.Fatal(err)
	}
	positions, err := eval.ReadPositions(bytes.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	solved, perfect := 0, solver.New(solver.Options{})
	for _, p := range positions {
		position, solvable := solver.PositionOf(p.View)
		if solvable != strings.HasPrefix(p.Name, "solver:") {
			t.Errorf("line %d is labelled %q", p.Line, p.Name)
		} else if solvable {
			solved++
			if winning, err := perfect.Winning(t.Context(), position); err != nil || !slices.Equal(winning, p.Expect) {
				t.Errorf("line %d expects %v, and the solver says %v, %v", p.Line, p.Expect, winning, err)
			}
		}
	}
	if solved != 120 || len(positions) != 200 {
		t.Errorf("%d of %d positions are solved", solved, len(positions))
	}
}

func TestTheFixedAgentsPassWhatTheManualSays(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile(filepath.Join(sourceDir, suitePath, "..", "..", "heuristics.md"))
	if err != nil {
		t.Fatal(err)
	}
	for _, agent := range []string{"greedy", "heuristic"} {
		var r eval.PositionsResult
		runJSON(t, &r, "eval", "--agent", agent, "--positions", filepath.Join(sourceDir, suitePath))
		if row := fmt.Sprintf("| `%s` | %d |", agent, r.Passed); !bytes.Contains(page, []byte(row)) {
			t.Errorf("the manual has no row %s", row)
		}
	}
}
