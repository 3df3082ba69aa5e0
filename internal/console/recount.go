package console

import (
	"context"
	"math"
	"slices"
	"time"

	"reckon/internal/store"
)

// recheckedBatches bounds how many batches that were unbalanced before get a new verdict.
const recheckedBatches = 100

type recountResult struct {
	store.Recount
	At time.Time
}

func startRecount(v *visit) error {
	window := wholeMinutes(v.timeRange(defaultWindow).Window)
	if v.Complaint != "" {
		return refusal{v.Complaint}
	}
	db, stream := v.DB, v.Stream
	j, err := v.recounts.start(v.linkWithin(window, ""), func(ctx context.Context) (recountResult, error) {
		recount, err := db.Books().Recount(ctx, stream, window)
		if err == nil {
			err = recordVerdicts(ctx, db, recount)
		}
		return recountResult{recount, time.Now()}, err
	})
	if err != nil {
		return err
	}
	return v.redirect(v.Link("/", "from", v.Param("from"), "to", v.Param("to"), "recount", j.ID))
}

// recordVerdicts writes to the ledger what a recount found, so that everybody sees it and the alert follows.
func recordVerdicts(ctx context.Context, db *store.DB, recount store.Recount) error {
	before, err := db.Timeline(recount.Stream).Batches(ctx, store.BatchFilter{Start: math.MaxInt64, Unbalanced: true, Limit: recheckedBatches})
	if err != nil {
		return err
	}
	var ids []int64
	for _, batch := range before {
		ids = append(ids, batch.ID)
	}
	for _, d := range recount.Discrepancies {
		if d.Batch != nil && !slices.Contains(ids, *d.Batch) {
			ids = append(ids, *d.Batch)
		}
	}
	for _, id := range ids {
		if _, err := db.Ledger().Audit(ctx, recount.Stream, id); err != nil {
			return err
		}
	}
	return nil
}
