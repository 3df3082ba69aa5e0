package activities

import (
	"context"
	"errors"
	"time"

	"reckon/internal/flow"
	"reckon/internal/repair/erase"
	"reckon/internal/repair/retention"
	"reckon/internal/repair/seal"
)

// dropFactsFor bounds one run, and the next carries on.
const dropFactsFor = 20 * time.Minute

// expire tries every stream, even if one of them fails.
func (d Deps) expire(ctx context.Context, _ struct{}) (flow.RetentionReport, error) {
	report := flow.RetentionReport{Held: map[string]string{}}
	// Facts are dropped only once the rollups have them.
	_, err := d.rollUp(ctx, struct{}{})
	errs := []error{err}
	for _, stream := range d.Pipeline.Streams() {
		// Each run reads one cold file, which finds damage that has left no trace in a listing.
		_, err := d.DB.Cold().Audit(ctx, stream, 1)
		errs = append(errs, err)
		// A fault of cold storage has its own alert.
		if err := erase.Finish(ctx, d.DB, stream); !errors.As(err, new(erase.UnfinishedError)) {
			errs = append(errs, err)
		}
		age, err := d.Pipeline.Retention(ctx, stream)
		if errs = append(errs, err); age == 0 {
			continue
		}
		expiry, err := retention.Run(ctx, d.DB, stream, age)
		errs = append(errs, err)
		report.Segments, report.Messages = report.Segments+expiry.Segments, report.Messages+expiry.Messages
		if expiry.Messages > 0 {
			d.Log.Info("archived messages have expired", "stream", stream, "messages", expiry.Messages)
		}
		if expiry.Held != "" {
			report.Held[stream] = expiry.Held
			d.Log.Warn("retention keeps messages that are old enough to expire", "stream", stream, "reason", expiry.Held)
		}
	}
	errs = append(errs, d.dropFacts(ctx, &report))
	d.depositSeal(ctx)
	return report, errors.Join(errs...)
}

// depositSeal follows retention, so that cold storage holds a seal that covers its files.
func (d Deps) depositSeal(ctx context.Context) {
	made, err := seal.Acts(ctx, d.DB)
	if err == nil {
		err = seal.Deposit(ctx, d.DB, made)
	}
	if err != nil && ctx.Err() == nil {
		d.Log.Warn("the latest seal is not in cold storage; the next run tries again", "error", err)
	}
}

// dropFacts does not fail for one stream, since retries would keep the archive's retention from running.
func (d Deps) dropFacts(ctx context.Context, report *flow.RetentionReport) error {
	ages, err := d.Pipeline.FactRetention(ctx)
	if err != nil {
		return err
	}
	expiry, err := retention.DropFacts(ctx, d.DB, ages, dropFactsFor)
	if err != nil && ctx.Err() == nil {
		d.Log.Warn("old facts could not be dropped; the next run of retention tries again", "error", err)
	}
	report.FactChunks, report.FactsDeleted, report.FactsHeld = expiry.Chunks, expiry.Deleted, expiry.Held
	if expiry.Chunks > 0 || expiry.Deleted > 0 {
		d.Log.Info("old facts were dropped", "chunks", expiry.Chunks, "rows_deleted", expiry.Deleted)
	}
	for stream, reason := range expiry.Held {
		d.Log.Warn("retention keeps facts that are old enough to drop", "stream", stream, "reason", reason)
	}
	return ctx.Err()
}
