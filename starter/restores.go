package starter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"reckon/internal/flow"
	"reckon/internal/store/acts"
	"reckon/internal/store/restores"
)

// saveCountsEvery is long because Temporal Cloud charges for each save, and recent workflows are evidence enough.
const saveCountsEvery = 5 * time.Minute

// restoreFinder looks for batches that Temporal remembers and the ledger lacks. It does so at the start and after each
// outage, and in between has Temporal remember how many there are.
type restoreFinder struct {
	Deps
	compared bool
	saved    map[string]flow.BatchCount
	savedAt  time.Time
}

func (f *restoreFinder) runOnce(ctx context.Context) (time.Duration, error) {
	err := f.DB.Ping(ctx)
	if err == nil && !f.compared {
		err = f.compare(ctx)
	}
	// A stop is no outage, whatever error it gives the call that it interrupts.
	if !errors.Is(ctx.Err(), context.Canceled) {
		f.compared = err == nil
	}
	if err == nil && time.Since(f.savedAt) > saveCountsEvery {
		err = f.save(ctx)
	}
	return time.Second, err
}

func (f *restoreFinder) compare(ctx context.Context) error {
	counts, err := f.Temporal.BatchCounts(ctx)
	if err != nil {
		return fmt.Errorf("read the counts of batches in Temporal: %w", err)
	}
	ends, err := f.DB.Restores().LedgerEnds(ctx)
	if err != nil {
		return err
	}
	droppedAt, err := f.drops(ctx)
	if err != nil {
		return err
	}
	remembered := map[string]flow.BatchCount{}
	for _, end := range ends {
		count := counts[end.Stream]
		if count.CutAt.Before(droppedAt[end.Stream]) {
			count = flow.BatchCount{}
		}
		if count.Batches <= end.NextBatch {
			cutAt, err := f.Temporal.BatchCutAt(ctx, flow.BatchRef{Stream: end.Stream, Batch: end.NextBatch})
			if err != nil {
				return fmt.Errorf("look up batch %d of stream %s in Temporal: %w", end.NextBatch, end.Stream, err)
			}
			if cutAt.After(droppedAt[end.Stream]) {
				count = flow.BatchCount{Batches: end.NextBatch + 1, CutAt: cutAt}
			}
		}
		remembered[end.Stream] = count
	}
	// The ledger is read last, because another worker may have cut a batch meanwhile.
	if ends, err = f.DB.Restores().LedgerEnds(ctx); err != nil {
		return err
	}
	for _, end := range ends {
		if count := remembered[end.Stream]; count.Batches > end.NextBatch {
			err := f.DB.Restores().Record(ctx, restores.Evidence{
				Stream: end.Stream, Since: lossBegan(end, ends, count.CutAt), HeldAt: count.CutAt,
				Clause: fmt.Sprintf("Temporal remembers batch %d, which the ledger lacks", count.Batches-1),
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// lossBegan returns a time up to which a stream has lost nothing, given when its lost batch was cut. A stream that the
// backup lacks was made again after that, so the other streams must tell how old the backup is.
func lossBegan(own restores.LedgerEnd, all []restores.LedgerEnd, lostCut time.Time) time.Time {
	if own.CutAt.Before(lostCut) {
		return own.CutAt
	}
	var latest time.Time
	for _, end := range all {
		if end.CutAt.Before(lostCut) && end.CutAt.After(latest) {
			latest = end.CutAt
		}
	}
	return cmp.Or(latest, lostCut)
}

// drops returns when a stream of each name was last dropped. The batches from before were removed on purpose.
func (f *restoreFinder) drops(ctx context.Context) (map[string]time.Time, error) {
	drops, err := f.DB.Acts().List(ctx, acts.Filter{Kind: acts.Drop})
	latest := map[string]time.Time{}
	for _, drop := range drops {
		latest[drop.Stream] = drop.At
	}
	return latest, err
}

// save must follow a compare, or it would overwrite the evidence.
func (f *restoreFinder) save(ctx context.Context) error {
	ends, err := f.DB.Restores().LedgerEnds(ctx)
	if err != nil {
		return err
	}
	counts := map[string]flow.BatchCount{}
	for _, end := range ends {
		counts[end.Stream] = flow.BatchCount{Batches: end.NextBatch, CutAt: end.CutAt}
	}
	if !maps.Equal(counts, f.saved) {
		if err := f.Temporal.SaveBatchCounts(ctx, counts); err != nil {
			return fmt.Errorf("save the counts of batches in Temporal: %w", err)
		}
	}
	f.saved, f.savedAt = counts, time.Now()
	return nil
}

// start compares before any batch id can be used again, and returns the loop that carries on. A failure holds up no
// stream: the loop reports it and tries again.
func (f *restoreFinder) start(ctx context.Context) (loop func()) {
	first, cancel := context.WithTimeout(ctx, attemptTimeout)
	defer cancel()
	f.compared = f.compare(first) == nil
	return func() {
		repeat(ctx, f.Log, "look for signs of a restore in Temporal", f.runOnce)
		if f.compared {
			last, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopPatience)
			defer cancel()
			if err := f.save(last); err != nil {
				f.Log.Warn("cannot save the counts of batches, so the earlier ones stay", "error", err)
			}
		}
	}
}
