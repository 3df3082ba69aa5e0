package cli

import (
	"errors"

	"github.com/spf13/cobra"
)

func devCommand(*app) *cobra.Command {
	return &cobra.Command{
		Use: "dev", Hidden: true, DisableFlagParsing: true,
		RunE: func(*cobra.Command, []string) error {
			return errors.New("`reckon dev` needs Linux or macOS; run it in WSL, or use docker-compose.yml")
		},
	}
}
