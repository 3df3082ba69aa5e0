package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"reckon/internal/config"
	"reckon/worker"
)

func workerCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "worker",
		Short: "Run the service: intake, processing and HTTP",
		Long: "Migrates the database and runs until SIGTERM. Any number of workers may share one database.\n" +
			"The file's rules and settings take effect only if they were never stored before, and while another worker\n" +
			"runs, only the settings that widen do. `reckon apply` always makes them the current ones.",
	}
	roles := cmd.Flags().StringSlice("roles", []string{"intake", "process", "http"},
		"the `ROLES` of this process, joined by commas")
	noMigrate := cmd.Flags().Bool("no-migrate", false, "refuse an old schema instead of migrating it")
	return a.command(cmd, options{}, func() error {
		if len(*roles) == 0 {
			return errors.New("--roles is empty; name some of intake, process and http, or leave it out for all three")
		}
		if err := a.loadConfig(needOfRoles(*roles)); err != nil {
			return err
		}
		return worker.Run(a.ctx, worker.Options{Config: a.cfg, Logger: a.log, Roles: *roles, NoMigrate: *noMigrate})
	})
}

// needOfRoles spares a worker the secrets of the roles that it does not have. Every role sends alerts.
func needOfRoles(roles []string) config.Need {
	needs := map[string]config.Need{
		"intake":  config.NeedMQTT,
		"process": config.NeedTemporal,
		"http":    config.NeedHTTP | config.NeedTemporal,
	}
	need := config.NeedDatabase | config.NeedAlerts
	for _, role := range roles {
		need |= needs[role]
	}
	return need
}
