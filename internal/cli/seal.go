package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"reckon/internal/cli/output"
	"reckon/internal/repair/seal"
	"reckon/internal/store/seals"
)

func sealCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "seal",
		Short: "Seal all that is finished, and print a short text to keep outside the database",
		Long: "A seal covers the messages, facts, names and acts of every stream. Keep it where the database's " +
			"administrators cannot reach,\nand give it to `reckon verify --seal` later. A copy goes to any cold storage.",
		Example: "  reckon seal > seal-2026-03.txt",
	}
	// Scripts give --stream to every command. It is checked, and the seal is the same.
	cmd.Flags().StringVar(&a.stream, "stream", "", "a stream's `NAME`; the seal covers all streams even so")
	return a.command(cmd, options{withJSON, withDatabase, {prepare: withStreams.prepare}}, func() error {
		made, err := seal.All(a.ctx, a.db)
		if err != nil {
			return err
		}
		if err := seal.Deposit(a.ctx, a.db, made); err != nil {
			a.notes.Linef("warning: %v", err)
		}
		for _, stream := range a.streams {
			if waiting, err := a.db.Timeline(stream).Backlog(a.ctx); err == nil && waiting > 0 {
				a.notes.Linef("The seal leaves out %s that stream %s has yet to process.",
					output.Count(waiting, "message"), output.StreamLabel(stream))
			}
		}
		a.out.JSON(struct {
			seals.Seal
			Text string `json:"text"`
		}{made, made.Text()})
		for line := range strings.Lines(made.Text()) {
			a.out.Linef("%s", strings.TrimSpace(line))
		}
		return nil
	})
}
