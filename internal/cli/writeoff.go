package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"reckon/internal/cli/output"
	"reckon/internal/repair/writeoff"
	"reckon/internal/store/books"
)

type shownWriteOffs struct {
	DryRun    bool             `json:"dry_run"`
	WriteOffs []books.WriteOff `json:"write_offs"`
	Mendable  int64            `json:"mendable"`
}

func writeOffCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "write-off --reason TEXT",
		Short: "Accept a loss that no replay can mend, so that the books balance again",
		Long: "Takes the messages that `reckon reconcile` finds lost or altered out of the books,\n" +
			"and seals again the rows that `reckon verify` finds changed. " +
			"It deletes nothing, cannot be undone,\n" +
			"and shows in every report on that time. A range takes the whole batches and minutes that it touches.",
	}
	var request writeoff.Request
	cmd.Flags().BoolVar(&request.Results, "facts", false,
		"also messages whose facts or dead letters were dropped, although a replay could rebuild them")
	cmd.Flags().StringVar(&request.ColdFile, "cold-file", "",
		"give up only this `FILE` of cold storage, which is missing or altered and has no backup")
	cmd.Flags().BoolVar(&request.DryRun, "dry-run", false, "say what would be written off, and write nothing")
	check := checking(func() error {
		if a.given("cold-file") && (request.ColdFile == "" || request.Results || a.given("from") || a.given("to")) {
			return errors.New("--cold-file takes the name of one file, and no --from, --to or --facts")
		}
		if request.DryRun {
			return nil
		}
		return a.requireReason()
	})
	shared := options{withJSON, withSignature, {addFlags: addStreamFlag}, check, withDatabase, withRange}
	return a.command(cmd, shared, func() error {
		known, err := a.reportedStreams("")
		if err != nil {
			return err
		}
		// Books can fail for any stream that has had rows, even one with an empty name.
		if !a.given("stream") || !slices.Contains(known, a.stream) {
			if err := a.resolveStream(); err != nil {
				return err
			}
		}
		request.Stream, request.Window, request.Signature = a.stream, a.window, a.signature()
		shown := shownWriteOffs{DryRun: request.DryRun}
		if shown.WriteOffs, shown.Mendable, err = writeoff.Run(a.ctx, a.db, request); err == nil {
			a.printWriteOffs(shown)
		}
		return err
	})
}

func (a *app) printWriteOffs(shown shownWriteOffs) {
	a.out.JSON(shown)
	verb := "Wrote off"
	if shown.DryRun {
		verb = "Would write off"
	}
	for _, off := range shown.WriteOffs {
		a.out.Linef("%s %s.", verb, a.describeWriteOff(off))
	}
	if len(shown.WriteOffs) == 0 {
		a.out.Linef("Nothing to write off.")
	}
	if shown.Mendable > 0 {
		a.out.Linef("`reckon replay` can rebuild the facts of %s, unless those are gone too. "+
			"If they were dropped on purpose, add --facts.",
			output.Count(shown.Mendable, "message"))
	}
}

func (a *app) describeWriteOff(off books.WriteOff) string {
	return fmt.Sprintf("%s %s, from the minutes %s to %s", output.Count(off.Messages, "message"), writeoff.Words(off.Kind),
		a.out.Time(off.FirstMinute), a.out.Time(off.LastMinute))
}
