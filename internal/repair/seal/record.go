package seal

import (
	"context"
	"fmt"
	"slices"
	"time"

	"reckon/internal/model"
	"reckon/internal/store"
	"reckon/internal/store/seals"
)

// Record keeps the result for status and the alerts. A kept seal that does not match is left out, since it may just
// be the wrong file. So is a cold file, which this machine may not reach, and which has an alert of its own.
// The whole result is also kept, for the console to show.
func (r *Result) Record(ctx context.Context, db *store.DB) error {
	const keptDifferences = 5
	err := r.recordVerdict(ctx, db)
	for i := 0; err == nil && i < len(r.Streams); i++ {
		c, found := r.Streams[i], r.Of(r.Streams[i].Stream)
		v := seals.Verification{
			At: time.Now(), From: r.From, To: r.To, Compared: c.Messages+c.Facts > 0,
			Notes: append(c.Sentences(), r.AboutKept()),
		}
		for _, d := range found[:min(len(found), keptDifferences)] {
			v.Differences = append(v.Differences, model.Excerpt(d.Text, 600))
		}
		err = seals.SaveVerification(ctx, db, c.Stream, v)
	}
	return err
}

// recordVerdict is Record for the schedule, whose small checks must not hide the result that somebody asked for.
func (r *Result) recordVerdict(ctx context.Context, db *store.DB) error {
	return r.record(ctx, db, seals.SpanOf(model.Window{From: r.From, To: r.To}))
}

// recordFailures is Record for a partial check, which must end no failure of rows.
func (r *Result) recordFailures(ctx context.Context, db *store.DB) error {
	return r.record(ctx, db, seals.Span{})
}

func (r *Result) record(ctx context.Context, db *store.DB, span seals.Span) error {
	for _, c := range r.Streams {
		var failure string
		found := r.Of(c.Stream)
		counts := func(d Difference) bool { return d.Subject != InSeal && d.Subject != InColdFile }
		if i := slices.IndexFunc(found, counts); i >= 0 {
			failure = model.Excerpt(found[i].Text, 600)
		}
		failed := seals.Hours(c.failed).With()
		if slices.ContainsFunc(r.Of(""), func(d Difference) bool { return d.Subject == InLog }) {
			// A run reads only the entries of its own hours, so only one that takes in these can find the log mended.
			failed = failed.With(seals.Hours{seals.SpanOf(model.Window{From: r.From, To: r.To})})
		}
		if err := seals.SaveVerdict(ctx, db.DB, c.Stream, span, failure, failed); err != nil {
			return fmt.Errorf("record the result of verify: %w", err)
		}
	}
	return nil
}
