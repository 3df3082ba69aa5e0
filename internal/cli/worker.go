package cli

import (
	"github.com/spf13/cobra"

	"reckon/internal/config"
	"reckon/worker"
)

func workerCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "worker",
		Short: "Run the service: intake, processing and HTTP",
		Long: "Migrates the database and runs until SIGTERM. Any number of workers may share one database.\n" +
			"The file's rules become the current ones only if they were never stored before; `reckon apply` always makes them so.",
		Args: cobra.NoArgs,
	}
	roles := cmd.Flags().StringSlice("roles", []string{"intake", "process", "http"}, "what this process does")
	noMigrate := cmd.Flags().Bool("no-migrate", false, "refuse an old schema instead of migrating it")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		cfg, err := a.config(config.NeedAll)
		if err != nil {
			return err
		}
		return worker.Run(cmd.Context(), worker.Options{Config: cfg, Logger: a.log, Roles: *roles, NoMigrate: *noMigrate})
	}
	return cmd
}
