package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"reckon/internal/config"
	"reckon/internal/store"
)

type appliedRules struct {
	Stream  string `json:"stream"`
	Version int    `json:"version"`
	Changed bool   `json:"changed"`
}

func (r appliedRules) sentence() string {
	switch {
	case !r.Changed:
		return fmt.Sprintf("%s: unchanged, at version %d.", r.Stream, r.Version)
	case r.Version == 1:
		return r.Stream + ": the rules are now version 1. The stream is new, so start or restart the workers with this file."
	}
	return fmt.Sprintf("%s: the rules are now version %d, from the next batch on.", r.Stream, r.Version)
}

func applyCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "apply",
		Short: "Make the file's rules the current ones",
		Long:  "Every worker uses them from its next batch. Facts that are already stored stay as they are until `reckon replay`.",
		Args:  noArguments,
	}
	asJSON := jsonFlag(cmd)
	only := onlyStreamFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return a.withDatabase(cmd.Context(), func(cfg *config.Config, db *store.DB) error {
			names := cfg.StreamNames()
			if *only != "" {
				if _, err := cfg.ResolveStream(*only); err != nil {
					return err
				}
				names = []string{*only}
			}
			results := []appliedRules{}
			for _, name := range names {
				applied, err := db.Rules().Apply(cmd.Context(), name, cfg.Streams[name].Rules, operator())
				if err != nil {
					return err
				}
				results = append(results, appliedRules{name, applied.Version, applied.Changed})
				if !*asJSON {
					fmt.Fprintln(a.stdout, results[len(results)-1].sentence())
				}
			}
			if *asJSON {
				return printJSON(a.stdout, map[string][]appliedRules{"streams": results})
			}
			return nil
		})
	}
	return cmd
}
