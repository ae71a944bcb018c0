package commands

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/settings"
	"github.com/rlcard/rlcard/models/pretrained"
	"github.com/rlcard/rlcard/train/eval"
)

func (a *app) modelsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "models",
		Short: "List the built-in models",
		Long: `List the built-in models. Given a table, list those that fit it. --json adds the
command that trained each, and all the scores that it printed.

The agent "pretrained" is the one that was trained for that table, or else the game's
general model, or else the nearest.
"pretrained:NAME" is one of them by name, and "pretrained:v1" is the first release's.`,
		Example: `  rlcard models
  rlcard eval --agent pretrained --against heuristic --players 6`,
		Args: noArgs,
	}
	table := settings.BindTable(command.Flags())
	command.RunE = func(*cobra.Command, []string) error { return a.models(table) }
	return command
}

func (a *app) models(table *settings.Table) error {
	all, err := pretrained.List()
	if err != nil {
		return err
	}
	game, err := gameFor(table)
	if err != nil {
		return err
	}
	if table.Given() {
		all = slices.DeleteFunc(all, func(m pretrained.Model) bool {
			network, err := m.Load()
			return err != nil || agents.Fit(network, game) != nil
		})
	}
	if len(all) == 0 {
		a.say("No built-in model fits %v.", game.Spec().Table)
	}
	var p page
	p.line("model\tversion\tscore against heuristic\ttable")
	for _, m := range all {
		table, results := env.Table{Game: m.Game}, map[string]eval.Result{}
		if err := errors.Join(json.Unmarshal(m.Options, &table.Options), json.Unmarshal(m.Eval, &results)); err != nil {
			return err
		}
		score, fits := "-", table.String()
		if result, scored := results["heuristic"]; scored {
			score = formatScore(result.Score)
		}
		if m.General {
			fits = "any of " + m.Game + ", scored at" + strings.TrimPrefix(fits, m.Game)
		}
		p.line("%s\t%d\t%s\t%s", m.Name, m.Version, score, fits)
	}
	return a.print(all, func(out *page) {
		if len(all) > 0 {
			*out = p
		}
	})
}
