package seal

import (
	"context"
	"errors"
	"fmt"
	"time"

	"reckon/internal/model"
	"reckon/internal/store"
	"reckon/internal/store/seals"
)

// Due seals the streams that have a batch from an earlier hour waiting. Hourly entries keep the log small. The streams
// share the time allowed, and one that fails does not stop the others.
func Due(ctx context.Context, db *store.DB, streams []string, allowed time.Duration) error {
	before, err := seals.Head(ctx, db)
	if err != nil {
		return err
	}
	var failures []error
	until := time.Now().Add(allowed)
	for i, stream := range streams {
		standing, err := seals.ReadStanding(ctx, db, stream)
		if since := standing.WaitingSince; since != nil && seals.HourOf(*since) < seals.HourOf(time.Now()) {
			err = Stream(ctx, db, stream, time.Now().Add(time.Until(until)/time.Duration(len(streams)-i)))
		}
		failures = append(failures, err)
	}
	after, err := Acts(ctx, db)
	if err == nil && after.Entries != before.Entries {
		err = Deposit(ctx, db, after)
	}
	return errors.Join(append(failures, err)...)
}

// confirmFor is how long a patrol may verify hours that differ. A larger failure stays until `reckon verify` ends it.
const confirmFor = 10 * time.Second

// noRows is an hour before any reading, so that verify takes only the names, the acts and the log.
var noRows = model.Window{From: time.Date(2, 1, 1, 0, 0, 0, 0, time.UTC), To: time.Date(2, 1, 1, 1, 0, 0, 0, time.UTC)}

// Patrol is the audit's part of verify. It takes the names and the acts, what last failed, and each stream's next few
// sealed ranges in turn, and records what it finds.
func Patrol(ctx context.Context, db *store.DB, streams []string, budget time.Duration) error {
	result, err := Verify(ctx, db, Request{Streams: streams, Window: noRows})
	if err == nil {
		err = result.recordVerdict(ctx, db)
	}
	for _, stream := range streams {
		if failure := patrol(ctx, db, stream, budget/time.Duration(len(streams))); failure != nil {
			err = errors.Join(err, fmt.Errorf("check the seals of stream %s: %w", stream, failure))
		}
	}
	return err
}

func patrol(ctx context.Context, db *store.DB, stream string, budget time.Duration) error {
	check, err := seals.ReadCheck(ctx, db, stream)
	if err == nil && check.FromHour != nil {
		err = errors.Join(review(ctx, db, stream), confirm(ctx, db, stream, seals.Span{*check.FromHour, *check.ToHour}))
	}
	if err != nil {
		return err
	}
	var next int64
	deadline := time.Now().Add(budget)
	err = eachRange(ctx, db, stream, check.NextSeq, func(s *seals.Sealed) (bool, error) {
		changed, err := changedHours(ctx, db, stream, s.Range)
		if err == nil && len(changed) > 0 {
			err = confirm(ctx, db, stream, seals.Span{changed[0][0], min(changed[0][1], changed[0][0]+24)})
		}
		if time.Now().After(deadline) {
			next = s.NextSeq
		}
		return next == 0, err
	})
	if err != nil {
		return err
	}
	return seals.SaveCheckCursor(ctx, db, stream, next)
}

func confirm(ctx context.Context, db *store.DB, stream string, span seals.Span) error {
	limited, cancel := context.WithTimeout(ctx, confirmFor)
	defer cancel()
	result, err := Verify(limited, db, Request{Streams: []string{stream}, Window: span.Window()})
	switch {
	case err == nil:
		return result.recordVerdict(ctx, db)
	case limited.Err() != nil:
		return ctx.Err()
	}
	return err
}
