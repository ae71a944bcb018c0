package commands

import (
	"strings"

	"github.com/spf13/cobra"
)

// addHelp adds Cobra's help and completion commands, and has them refuse a word that they do not know.
func addHelp(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, command := range root.Commands() {
		switch command.Name() {
		case "help":
			command.Args = func(_ *cobra.Command, topic []string) error {
				_, _, err := root.Find(topic)
				return err
			}
		case "completion": // Cobra checks the arguments only of a command that can run
			command.RunE = func(command *cobra.Command, _ []string) error { return command.Help() }
		}
	}
}

// oneLine words an error of Cobra's, which lists the commands that it suggests below it.
func oneLine(err error) string {
	text, suggestions, _ := strings.Cut(err.Error(), "Did you mean this?")
	text = strings.Join(strings.Fields(text), " ")
	if suggestions != "" {
		text += ": did you mean " + strings.Join(strings.Fields(suggestions), " or ") + "?"
	}
	return text
}
