package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"reckon/internal/config"
	"reckon/internal/store"
)

type streamStatus struct {
	store.Standing
	store.Counts
	// Backlog is the messages that have no outcome yet.
	Backlog int64 `json:"backlog"`
	// Balanced goes by each batch's latest recount.
	Balanced bool `json:"balanced"`
}

type status struct {
	Streams []streamStatus `json:"streams"`
}

func statusCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show each stream's last arrival, backlog, books, gaps and alerts",
		Long:  "Reads the tallies, so it is quick at any size. `reckon reconcile` recounts from the rows.",
		Args:  cobra.NoArgs,
	}
	asJSON := jsonFlag(cmd)
	only := cmd.Flags().String("stream", "", "show only the stream with this `NAME`")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ctx := cmd.Context()
		return a.withDatabase(ctx, func(cfg *config.Config, db *store.DB) error {
			names, err := reportedStreams(ctx, cfg, db, *only)
			if err != nil {
				return err
			}
			result, fine := status{Streams: []streamStatus{}}, true
			for _, name := range names {
				var s streamStatus
				if s.Standing, err = db.Books().Standing(ctx, name); err != nil {
					return err
				}
				if s.Counts, err = db.Books().Tally(ctx, name, store.Window{}); err != nil {
					return err
				}
				s.Backlog, s.Balanced = s.Pending+s.InFlight, s.UnbalancedBatches == 0
				result.Streams, fine = append(result.Streams, s), fine && s.Balanced
			}
			if *asJSON {
				err = printJSON(a.stdout, result)
			} else {
				err = printStatus(a.stdout, cfg, result)
			}
			if err == nil && !fine {
				return errBadAnswer
			}
			return err
		})
	}
	return cmd
}

func printStatus(w io.Writer, cfg *config.Config, result status) error {
	for i, s := range result.Streams {
		if i > 0 {
			fmt.Fprintln(w)
		}
		fmt.Fprintln(w, printable(s.Stream))
		t := newTable(w)
		if s.Configured {
			t.row("  Rules", fmt.Sprintf("version %d", s.RulesVersion))
		} else {
			t.row("  Rules", "none, so its messages wait; start a worker that has this stream in its config")
		}
		t.row("  Last arrival", describeArrival(cfg, s))
		t.row("  Backlog", describeBacklog(cfg, s))
		t.row("  Books", fmt.Sprintf("%d received: %d stored, %d partial, %d dead, %d ignored, %d duplicate; %s",
			s.Received, s.Stored, s.Partial, s.Dead, s.Ignored, s.Duplicate, plural(s.Facts, "fact")))
		if !s.Balanced {
			t.row("", fmt.Sprintf("NOT BALANCED in %d of the batches; see `reckon reconcile`", s.UnbalancedBatches))
		}
		t.row("  Dead letters", orNone(s.OpenDeadLetters,
			fmt.Sprintf("%d open, in %s; see `reckon dead-letters`", s.OpenDeadLetters, plural(s.OpenProblems, "problem"))))
		t.row("  Gaps", orNone(s.Gaps, fmt.Sprintf("%d, where messages may never have reached Reckon; see the view reckon.gaps", s.Gaps)))
		if err := t.flush(); err != nil {
			return err
		}
	}
	return nil
}

func describeArrival(cfg *config.Config, s streamStatus) string {
	if s.LastArrival == nil {
		return "never"
	}
	return moment(cfg, *s.LastArrival, s.Now)
}

func describeBacklog(cfg *config.Config, s streamStatus) string {
	text := fmt.Sprintf("%d pending, %d in flight", s.Pending, s.InFlight)
	if s.WaitingSince != nil {
		text += ", the oldest since " + moment(cfg, *s.WaitingSince, s.Now)
	}
	return orNone(s.Backlog, text)
}

func orNone(count int64, text string) string {
	if count == 0 {
		return "none"
	}
	return text
}
