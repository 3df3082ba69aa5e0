package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"reckon/internal/cli/output"
)

// noArguments takes a stray word for a misspelt command, where there are commands to choose from.
func noArguments(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if !cmd.HasSubCommands() {
		return fmt.Errorf("`%s` takes only flags, not %q; see `%[1]s --help`", cmd.CommandPath(), args[0])
	}
	cmd.SuggestionsMinimumDistance = 2
	if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
		return fmt.Errorf("there is no command %q; did you mean %q?", args[0], near[0])
	}
	return fmt.Errorf("there is no command %q; see `%s --help`", args[0], cmd.CommandPath())
}

// arguments answers a wrong number of them with the command's form.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if least <= len(args) && len(args) <= most {
			return nil
		}
		return fmt.Errorf("%s got %s; write it as `%s %s`",
			cmd.Name(), output.Count(len(args), "argument"), cmd.Parent().CommandPath(), cmd.Use)
	}
}

// leadHelpWithSummary puts each command's Short before its Long, which cobra would show alone.
func leadHelpWithSummary(parent *cobra.Command) {
	for _, cmd := range parent.Commands() {
		cmd.Long = strings.TrimSpace(cmd.Short + ".\n\n" + cmd.Long)
		leadHelpWithSummary(cmd)
	}
}

// refuseUnknownShell mends cobra's command completion, which answers a misspelt shell with its help and exit 0.
func refuseUnknownShell(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		completion.Args, completion.RunE = noArguments, root.RunE
	}
}
