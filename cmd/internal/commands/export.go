package commands

import (
	"strconv"

	"github.com/spf13/cobra"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/internal/settings"
	"github.com/rlcard/rlcard/internal/store"
	"github.com/rlcard/rlcard/models/onnx"
)

type exportResult struct {
	ONNX        string `json:"onnx"`
	Game        string `json:"game"`
	Encoder     string `json:"encoder,omitempty"`
	Observation int    `json:"observation_size"`
	Actions     int    `json:"actions"`
	Features    int    `json:"feature_size"`
}

func (a *app) exportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "export (MODEL --onnx FILE | RECORDS --npz FILE)",
		Short: "Write a model as ONNX, or records as a data set",
		Long: `Write a model file, the model of a run's folder, or pretrained as an ONNX graph.
It takes a batch of observations, action features and masks, as the Python
environments and data sets provide them, and gives probabilities and values.

With --npz, turn a file of game records (or - for standard input) into NumPy
arrays, with a row for each decision.`,
		Example: `  rlcard export runs/mine --onnx mine.onnx
  rlcard export pretrained --game ruler --onnx ruler.onnx
  rlcard export games.jsonl --npz games.npz`,
		Args: oneArg("a model or a file of records"),
	}
	flags := command.Flags()
	graph := flags.String("onnx", "", "write the model to this file")
	npz := flags.String("npz", "", "write the records' decisions to this file")
	encoder, table := flags.String("encoder", "", encoderHelp), settings.BindTable(flags)
	command.RunE = func(command *cobra.Command, args []string) error {
		switch {
		case *npz != "" && *graph != "":
			return usagef("--onnx is for a model and --npz for records: give one of them")
		case *npz != "":
			return a.exportRecords(command.Context(), args[0], *npz, *encoder, table)
		case *encoder != "":
			return usagef("--encoder goes with --npz: a model names its own")
		}
		return a.export(args[0], *graph, table)
	}
	return command
}

func (a *app) export(model, path string, table *settings.Table) error {
	if path == "" || path == "-" {
		return usagef("name the file to write, as in: %s (or, for records, --npz games.npz)", commandLine("export", model, "--onnx", "model.onnx"))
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
	return a.print(exportResult{path, network.Label.Game, network.Label.Encoder, shape.Inputs, actions, shape.Features}, func(p *page) {
		p.line("Wrote %s, for %s\n", path, network.Label.Game)
		if network.Label.Encoder != "" {
			p.line("Its inputs come from the encoder %s: in Python, pass encoder=%[1]q.\n", network.Label.Encoder)
		}
		width := strconv.Itoa(actions)
		if shape.Actions == 0 { // a network without logits takes any number
			width = "actions"
		}
		p.line("in\tobservation\tfloat32\t[batch, %d]", shape.Inputs)
		p.line("in\taction_features\tfloat32\t[batch, %s, %d]", width, shape.Features)
		p.line("in\taction_mask\tbool\t[batch, %s]", width)
		p.line("out\tprobabilities\tfloat32\t[batch, %s]", width)
		p.line("out\tvalues\tfloat32\t[batch]")
	})
}
