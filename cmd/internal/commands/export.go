package commands

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/internal/settings"
	"github.com/rlcard/rlcard/internal/store"
	"github.com/rlcard/rlcard/internal/words"
	"github.com/rlcard/rlcard/models/nn"
	"github.com/rlcard/rlcard/models/onnx"
	"github.com/rlcard/rlcard/train/export"
)

type exportResult struct {
	ONNX        string `json:"onnx,omitempty"`
	Vectors     string `json:"vectors,omitempty"`
	Game        string `json:"game"`
	Encoder     string `json:"encoder,omitempty"`
	Observation int    `json:"observation_size"`
	Actions     int    `json:"actions"`
	Features    int    `json:"feature_size"`
}

type exportOptions struct {
	table                       *settings.Table
	onnx, vectors, npz, encoder string
	count                       int
}

func (a *app) exportCommand() *cobra.Command {
	o := exportOptions{count: 500}
	command := &cobra.Command{
		Use:   "export (MODEL --onnx FILE | MODEL --vectors FILE | RECORDS --npz FILE)",
		Short: "Write a model as ONNX or test vectors, or records as a data set",
		Long: `Write a model file, the model of a run's folder, or pretrained as an ONNX graph.
It takes a batch of observations, action features and masks, as the Python
environments and data sets provide them, and gives probabilities and values.

With --vectors, write requests of the bot protocol with the observation, features
and scores that each must give, to test an encoder that you write yourself.

With --npz, turn a file of game records (or - for standard input) into NumPy
arrays, with a row for each decision.`,
		Example: `  rlcard export runs/mine --onnx mine.onnx
  rlcard export pretrained --game ruler --onnx ruler.onnx --vectors ruler.jsonl
  rlcard export games.jsonl --npz games.npz`,
		Args: oneArg("a model or a file of records"),
	}
	flags := command.Flags()
	flags.StringVar(&o.onnx, "onnx", "", "write the model to this `file`")
	flags.StringVar(&o.vectors, "vectors", "", "write the model's test vectors to this `file`")
	flags.Var(settings.Count(&o.count), "count", "how many test vectors to write")
	flags.StringVar(&o.npz, "npz", "", "write the records' decisions to this `file`")
	flags.StringVar(&o.encoder, "encoder", "", encoderHelp)
	o.table = settings.BindTable(flags)
	command.RunE = func(command *cobra.Command, args []string) error {
		switch {
		case o.npz != "" && o.onnx+o.vectors != "":
			return usagef("--onnx and --vectors are for a model, and --npz is for records: export one or the other")
		case flags.Changed("count") && (o.vectors == "" || o.count < 1):
			return usagef("--count goes with --vectors, and must be at least 1")
		case o.npz != "":
			return a.exportRecords(command.Context(), args[0], o.npz, o.encoder, o.table)
		case o.encoder != "":
			return usagef("--encoder goes with --npz: a model names its own")
		case o.onnx+o.vectors == "" || o.onnx == "-" || o.vectors == "-":
			return usagef("name the file to write, as in: %s (or, for records, --npz games.npz)", commandLine("export", args[0], "--onnx", "model.onnx"))
		case o.onnx != "" && sameFile(o.onnx, o.vectors):
			return usagef("--onnx and --vectors need a file each")
		}
		return a.exportModel(command.Context(), args[0], o)
	}
	return command
}

func (a *app) exportModel(ctx context.Context, model string, o exportOptions) error {
	game, err := gameFor(o.table, model)
	if err != nil {
		return err
	}
	name := agents.ParseName(model)
	if notice := name.Ambiguity(); notice != "" {
		a.catalog.Notice(notice)
	}
	if path, ok := name.Path(); ok && agents.StillTraining(path) {
		a.catalog.Notice(model + " is still training, so this is its model as it was last saved")
	}
	network, err := agents.Model(model, game)
	if err != nil {
		return err
	}
	if o.onnx != "" {
		if err := onnx.Check(network); err != nil {
			return err
		}
		if err := store.WriteFile(o.onnx, onnx.Marshal(network)); err != nil {
			return err
		}
	}
	if o.vectors != "" {
		if err := export.SaveVectors(ctx, o.vectors, network, game, o.count, a.seed); err != nil {
			return err
		}
	}
	shape, actions := network.Shape(), game.Spec().Actions
	return a.print(exportResult{o.onnx, o.vectors, network.Label.Game, network.Label.Encoder, shape.Inputs, actions, shape.Features}, func(p *page) {
		if o.vectors != "" {
			p.line("Wrote %s: %s, for %v", o.vectors, words.Plural(o.count, "test vector"), game.Spec().Table)
		}
		if o.onnx != "" {
			describeGraph(p, o.onnx, network, actions)
		}
	})
}

func describeGraph(p *page, path string, network *nn.Network, actions int) {
	p.line("Wrote %s, for %s\n", path, network.Label.Game)
	if network.Label.Encoder != "" {
		p.line("Its inputs come from the encoder %s: in Python, pass encoder=%[1]q.\n", network.Label.Encoder)
	}
	shape, width := network.Shape(), strconv.Itoa(actions)
	if shape.Actions == 0 { // a network without logits takes any number
		width = "actions"
	}
	p.line("in\tobservation\tfloat32\t[batch, %d]", shape.Inputs)
	p.line("in\taction_features\tfloat32\t[batch, %s, %d]", width, shape.Features)
	p.line("in\taction_mask\tbool\t[batch, %s]", width)
	p.line("out\tprobabilities\tfloat32\t[batch, %s]", width)
	p.line("out\tvalues\tfloat32\t[batch]")
}
