package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"reckon/internal/cli/output"
	"reckon/internal/repair/seal"
	"reckon/internal/store/seals"
)

func verifyCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Check messages, cold files, facts, names and acts against the seals",
		Long: "A range is taken in whole hours. It means arrival time for messages, and their own time for facts.\n" +
			"With --seal it also checks the seals against that text, and lists what has since changed what it covered.\n" +
			"Exits 1 if anything differs.",
		Example: "  reckon verify --seal seal-2026-03.txt --from 2026-03-01 --to 2026-04-01",
	}
	file := cmd.Flags().String("seal", "", "a `FILE` that holds a kept seal, or - for standard input")
	var request seal.Request
	readSeal := checking(func() (err error) {
		if a.given("seal") {
			if request.Kept, err = a.readSeals(*file); err != nil {
				err = fmt.Errorf("--seal %s: %w", *file, err)
			}
		}
		return err
	})
	return a.command(cmd, options{withJSON, readSeal, withDatabase, withRange, withStreams}, func() error {
		request.Streams, request.Every, request.Window = a.streams, a.stream == "", a.window
		result, err := seal.Verify(a.ctx, a.db, request)
		if err != nil {
			return err
		}
		// An auditor's role may only read, and still gets the answer.
		_ = result.Record(a.ctx, a.db)
		a.printVerification(result)
		return answer(result.Verified)
	})
}

func (a *app) readSeals(path string) ([]seals.Seal, error) {
	source := a.stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		source = file
	}
	return seal.ReadKept(source)
}

func (a *app) printVerification(r seal.Result) {
	a.out.JSON(r)
	if !r.From.IsZero() || !r.To.IsZero() {
		a.out.Linef("In whole hours, from %s up to %s.", a.rangeEnd(r.From, "the start"), a.rangeEnd(r.To, "the end"))
	}
	for _, d := range r.Of("") {
		a.out.Linef("! %s", d.Text)
	}
	for _, c := range r.Streams {
		found, verdict := r.Of(c.Stream), "as sealed"
		if len(found) > 0 {
			verdict = "NOT AS SEALED"
		} else if c.Messages+c.Facts == 0 {
			verdict = "no sealed rows to check"
		}
		a.out.Linef("%s: %s.", output.StreamLabel(c.Stream), verdict)
		for _, sentence := range c.Sentences() {
			a.out.Linef("  %s", sentence)
		}
		for _, d := range found {
			if d.Stream != "" {
				a.out.Linef("  ! %s", d.Text)
			}
		}
	}
	a.out.Linef("%s", r.AboutKept())
	if len(r.Changes) > 0 {
		a.out.Linef("Changes on record:")
		t := a.out.Table("AT", "STREAM", "KIND", "BY", "REASON", "WHAT", "CONCERNS")
		for _, c := range r.Changes {
			t.Row(a.out.Time(c.At), c.Stream, c.Kind, c.By, c.Reason, c.Detail, c.Concerns(a.out.Time))
		}
		t.End()
	}
}
