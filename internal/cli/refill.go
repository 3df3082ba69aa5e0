package cli

import (
	"cmp"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"reckon/internal/cli/output"
	"reckon/internal/repair/refill"
)

func refillCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "refill",
		Short: "Fill an empty database from the files in cold storage",
		Long: "Run it before any worker has run on the database. The messages stay in their files, and the current rules " +
			"make their facts again.\nAn interrupted run resumes.",
		Example: "  reckon migrate && reckon apply && reckon refill",
	}
	return a.command(cmd, options{withJSON, withSignature, withDatabase, withConfiguredStreams}, func() error {
		by := a.signature()
		by.Reason = cmp.Or(by.Reason, "Filled from cold storage.")
		if err := by.Check(); err != nil {
			return err
		}
		results := make([]refill.Result, len(a.streams))
		for i, name := range a.streams {
			meter := output.NewReplayMeter(a.stderr)
			r, err := refill.Run(a.ctx, a.db, name, by, meter.Show)
			if meter.Clear(); err != nil {
				return err
			}
			results[i] = r
			a.out.Linef("%s: %s in %s, of which this run took in %d.",
				name, output.Count(r.Messages, "message"), output.Count(r.Files, "cold file"), r.Added)
			for _, span := range r.Missing {
				a.out.Linef("  No file holds seq %d to %d.", span.FirstSeq, span.LastSeq)
			}
		}
		if !slices.ContainsFunc(results, func(r refill.Result) bool { return r.Files > 0 }) {
			return errors.New("cold storage has no file of these streams; check their names, and cold_storage.url")
		}
		a.out.JSON(struct {
			Streams []refill.Result `json:"streams"`
		}{results})
		return nil
	})
}
