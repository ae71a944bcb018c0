package cli

import (
	"encoding/json"
	"errors"

	"github.com/spf13/cobra"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/models/pretrained"
	"github.com/rlcard/rlcard/train/eval"
)

func (a *app) modelsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "models",
		Short: "List the built-in models",
		Long: `List the built-in models, with the command that trained each and the scores that it
printed. The agent "pretrained" is the one that fits the table and was trained nearest to it.`,
		Example: `  rlcard models
  rlcard eval --agent pretrained --against heuristic --players 6`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return a.models() },
	}
}

func (a *app) models() error {
	all, err := pretrained.List()
	if err != nil {
		return err
	}
	var p page
	for _, m := range all {
		table, results := env.Table{Game: m.Game}, map[string]eval.Result{}
		if err := errors.Join(json.Unmarshal(m.Options, &table.Options), json.Unmarshal(m.Eval, &results)); err != nil {
			return err
		}
		p.line("%s: %v\n%s", m.Name, table, m.Command)
		showBaselines(&p, results)
		p.line("")
	}
	return a.print(all, func(out *page) { *out = p })
}
