package export_test

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/agents/protocol"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/export"
)

// checkVectors works each line out again from its request alone, and returns the lines.
func checkVectors(t *testing.T, file []byte, model string) (lines [][]byte) {
	t.Helper()
	near := func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-4 }
	var agent agents.Agent
	for line := range bytes.Lines(file) {
		lines = append(lines, line)
		var v struct {
			Format                             int
			Encoder                            string
			Actions                            []env.Action
			Features                           [][]float32
			Observation, Scores, Probabilities []float32
		}
		game, view, err := protocol.Parse(line)
		if err != nil || json.Unmarshal(line, &v) != nil || v.Format != 1 {
			t.Fatalf("%v in %s", err, line)
		}
		if agent == nil {
			agent, _ = agents.New(model, game, agents.Options{})
		}
		encoder, _ := env.MakeEncoder(v.Encoder, game)
		observation := make([]float32, encoder.Encoding().Observation)
		features := make([]float32, len(view.Legal())*encoder.Encoding().Features)
		encoder.Observe(observation, view)
		encoder.Features(features, view)
		want, _ := agent.(agents.Policy).Probabilities(t.Context(), []env.View{view})
		best := slices.Index(v.Scores, slices.Max(v.Scores))
		if !slices.Equal(v.Actions, view.Legal()) || !slices.EqualFunc(v.Observation, observation, near) ||
			!slices.EqualFunc(slices.Concat(v.Features...), features, near) ||
			!slices.EqualFunc(v.Probabilities, want[0], near) || !near(want[0][best], slices.Max(want[0])) {
			t.Fatalf("line %d is not what its request gives: %s", len(lines), line)
		}
	}
	return lines
}

func TestEachVectorFollowsFromItsRequest(t *testing.T) {
	for _, table := range []env.Table{
		{Game: "ruler"},
		{Game: "ruler", Options: env.Options{"players": 5, "variants": []string{"president"}}},
		{Game: "ladder"},
	} {
		game, _ := env.Make(table.Game, table.Options)
		network, err := agents.Model("pretrained", game)
		if err != nil {
			t.Fatal(err)
		}
		path := filepath.Join(t.TempDir(), "vectors.jsonl")
		if err := export.SaveVectors(t.Context(), path, network, game, 200, 1); err != nil {
			t.Fatal(err)
		}
		file, _ := os.ReadFile(path)
		if lines := checkVectors(t, file, "pretrained"); len(lines) != 200 {
			t.Errorf("%v: %d lines", table, len(lines))
		}
		if table.Game == "ruler" && !bytes.Contains(file, []byte(`"legal":["give:`)) {
			t.Errorf("%v: no vector is of a trade", table)
		}
	}
}

func TestVectorsOfFormat1StillHold(t *testing.T) {
	file, err := os.ReadFile("testdata/vectors1.jsonl")
	if err != nil || len(checkVectors(t, file, "pretrained:v1")) != 3 {
		t.Errorf("the file should have three vectors (%v)", err)
	}
}
