package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"reckon/internal/config"
	"reckon/internal/store"
)

func migrateCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{Use: "migrate", Short: "Create or upgrade the schema", Args: cobra.NoArgs}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		cfg, err := a.config(config.NeedDatabase)
		if err != nil {
			return err
		}
		db, err := store.Connect(cmd.Context(), string(cfg.Database), commandConnections)
		if err != nil {
			return err
		}
		defer db.Close()
		state, err := db.Schema().Migrate(cmd.Context())
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(a.stdout, state)
		}
		kind := "a plain table"
		if state.Hypertable {
			kind = "a TimescaleDB hypertable"
		}
		_, err = fmt.Fprintf(a.stdout, "Applied %s. The schema is at version %d, and facts is %s.\n", plural(state.Applied, "migration"), state.Version, kind)
		return err
	}
	return cmd
}
