package export_test

import (
	"archive/zip"
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/eval"
	"github.com/rlcard/rlcard/train/export"
)

func ExampleDataset() {
	dir, err := os.MkdirTemp("", "example")
	check(err)
	defer func() { check(os.RemoveAll(dir)) }()
	game, err := env.Make("ruler", nil)
	check(err)

	ctx, path := context.Background(), filepath.Join(dir, "games.npz")
	data, err := export.NewDataset(path, game, env.OwnEncoder(game))
	check(err)
	defer data.Close()
	everyoneGreedy := func(_ []int, game int) int { return game }
	check(eval.Play(ctx, game, eval.Schedule{Agents: []agents.Agent{agents.Greedy()}, Games: 2, Seat: everyoneGreedy}, data.Add))
	check(data.Save(ctx, nil))

	archive, err := zip.OpenReader(path)
	check(err)
	fmt.Println(data.Games(), "games in", len(archive.File), "arrays")
	check(archive.Close())
	// Output: 2 games in 11 arrays
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
