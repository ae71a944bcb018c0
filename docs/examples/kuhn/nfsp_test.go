package kuhn_test

import (
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/docs/examples/kuhn"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train"
)

func TestNFSPGrowsHarderToExploit(t *testing.T) {
	t.Parallel()
	c, dir := train.Defaults(), t.TempDir()
	c.Table, c.Algo, c.Workers, c.EvalGames = env.Table{Game: "kuhn"}, "nfsp:replay=20k", 1, 0
	c.Steps, c.SnapshotEvery, c.Hidden, c.Tables, c.Rollout, c.Minibatch = 800_000, 200_000, []int{64}, 16, 2048, 512
	if _, err := train.Run(t.Context(), dir, c, train.Options{}); err != nil {
		t.Fatal(err)
	}
	roots := deals(t)
	var gaps []float64
	for _, snapshot := range train.Snapshots(dir) {
		agent, err := agents.New(snapshot, newGame(t), agents.Options{})
		if err != nil {
			t.Fatal(err)
		}
		gaps = append(gaps, nashConv(roots, tabulate(roots, func(view env.View) float64 {
			chances, err := agent.(agents.Policy).Probabilities(t.Context(), []env.View{view})
			if err != nil {
				t.Fatal(err)
			}
			return float64(chances[0][kuhn.Bet])
		})))
	}
	t.Logf("NashConv every 200k decisions: %.3f", gaps)
	if first, early, last := gaps[0], gaps[1], gaps[len(gaps)-1]; first < 0.8 || last >= early || last > 0.2 {
		t.Errorf("NashConv went %.3f", gaps)
	}
}
