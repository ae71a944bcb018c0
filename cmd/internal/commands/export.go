package commands

import (
	"github.com/spf13/cobra"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/internal/settings"
	"github.com/rlcard/rlcard/internal/store"
	"github.com/rlcard/rlcard/models/onnx"
)

type exportResult struct {
	ONNX        string `json:"onnx"`
	Game        string `json:"game"`
	Observation int    `json:"observation_size"`
	Actions     int    `json:"actions"`
	Features    int    `json:"feature_size"`
}

func (a *app) exportCommand() *cobra.Command {
	var path string
	var table *settings.Table
	command := &cobra.Command{
		Use:   "export MODEL --onnx FILE",
		Short: "Write a model as ONNX, for other tools",
		Long: `Write a model file, the model of a run's folder, or pretrained as an ONNX graph.
It takes a batch of observations, action features and masks, as the Python
environments and simulate --npz provide them, and gives probabilities and values.`,
		Example: `  rlcard export runs/mine --onnx mine.onnx
  rlcard export pretrained --game ruler --onnx ruler.onnx`,
		Args: oneArg("a model"),
		RunE: func(_ *cobra.Command, args []string) error { return a.export(args[0], path, table) },
	}
	command.Flags().StringVar(&path, "onnx", "", "the file to write")
	table = settings.BindTable(command.Flags())
	return command
}

func (a *app) export(model, path string, table *settings.Table) error {
	if path == "" || path == "-" {
		return usagef("name the file to write, as in: %s", commandLine("export", model, "--onnx", "model.onnx"))
	}
	game, err := gameFor(table, model)
	if err != nil {
		return err
	}
	if notice := agents.ParseName(model).Ambiguity(); notice != "" {
		a.catalog.Notice(notice)
	}
	network, err := agents.Model(model, game)
	if err != nil {
		return err
	}
	if err := store.WriteFile(path, onnx.Marshal(network)); err != nil {
		return err
	}
	shape, actions := network.Shape(), game.Spec().Actions
	return a.print(exportResult{path, network.Label.Game, shape.Inputs, actions, shape.Features}, func(p *page) {
		p.line("Wrote %s, for %s\n", path, network.Label.Game)
		p.line("in\tobservation\tfloat32\t[batch, %d]", shape.Inputs)
		p.line("in\taction_features\tfloat32\t[batch, %d, %d]", actions, shape.Features)
		p.line("in\taction_mask\tbool\t[batch, %d]", actions)
		p.line("out\tprobabilities\tfloat32\t[batch, %d]", actions)
		p.line("out\tvalues\tfloat32\t[batch]")
	})
}
