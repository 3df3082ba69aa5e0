package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"reckon/internal/config/settings"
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
		Short: "Make the file's rules and settings the current ones",
		Long: "Every worker obeys them within seconds, also where they remove a stream or a topic, or shorten retention.\n" +
			"Facts that are already stored stay as they are until `reckon replay`.",
	}
	return a.command(cmd, options{withJSON, withSignature, withDatabase, withConfiguredStreams}, func() error {
		ctx, err := a.act().Because(a.ctx, a.reason)
		if err != nil {
			return err
		}
		results := make([]appliedRules, len(a.streams))
		for i, name := range a.streams {
			applied, err := a.db.Rules().Apply(ctx, name, a.cfg.Streams[name].Rules, a.act().Name)
			if err != nil {
				return err
			}
			results[i] = appliedRules{name, applied.Version, applied.Changed}
			a.out.Linef("%s", results[i].sentence())
		}
		outcome, err := settings.Apply(ctx, a.db, a.cfg, a.stream, a.act().Name)
		if err != nil {
			return err
		}
		if len(outcome.Changes) > 0 {
			a.out.Linef("The settings are now version %d:", outcome.Version)
		}
		for _, change := range outcome.Changes {
			a.out.Linef("  %s", change)
		}
		a.out.JSON(struct {
			Streams  []appliedRules   `json:"streams"`
			Settings settings.Outcome `json:"settings"`
		}{results, outcome})
		return nil
	})
}
