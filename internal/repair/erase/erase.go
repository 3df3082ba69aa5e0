// Package erase removes the content of messages, and all that was made from it.
//
// A message keeps its seq and its times, and a notice takes the place of the rest. The notice gives no rows, so the
// message counts as ignored, now and in any replay. All that PostgreSQL holds goes in one transaction, with the
// ledger, the books and the seals. Cold files follow, and [Finish] takes that up again if it was cut short.
package erase

import (
	"context"
	"errors"
	"slices"

	"reckon/internal/model"
	"reckon/internal/pipeline"
	"reckon/internal/repair/seal"
	"reckon/internal/store"
	"reckon/internal/store/archive"
	"reckon/internal/store/facts"
	"reckon/internal/store/pg"
)

// The stream's batches wait for an erasure, and its cold files are all in memory.
const (
	mostMessages = 1000
	mostFiles    = 20
)

// listedTwins keeps the warning readable.
const listedTwins = 20

// Request says what to erase.
type Request struct {
	Stream string
	Seqs   []int64
	DryRun bool
	model.Signature
}

// errDryRun rolls the transaction back. Doing the work is the one sure way to know what it comes to.
var errDryRun = errors.New("dry run")

// Run erases the messages, or in a dry run only says what that would remove. A request that cannot be met gives a
// [model.RefusedError], and erases nothing. After an [UnfinishedError], the plan says what was done.
func Run(ctx context.Context, db *store.DB, request Request) (Plan, error) {
	request.Seqs = slices.Compact(slices.Sorted(slices.Values(request.Seqs)))
	if count := len(request.Seqs); count == 0 || count > mostMessages {
		return Plan{}, model.Refuse("one erasure takes from 1 to %d messages, and these are %d; erase them in parts",
			mostMessages, count)
	}
	if _, err := db.Rules().Current(ctx, request.Stream); err != nil {
		return Plan{}, err
	}
	if !request.DryRun {
		// A file that an earlier erasure left half replaced cannot be read until this. The call below reports a failure.
		_ = Finish(ctx, db, request.Stream)
		if err := seal.BeforeRefile(ctx, db, request.Stream, request.Seqs); err != nil {
			return Plan{}, err
		}
	}
	plan, err := inDatabase(ctx, db, request)
	if err != nil || request.DryRun {
		return plan, err
	}
	return plan, Finish(ctx, db, request.Stream)
}

func inDatabase(ctx context.Context, db *store.DB, request Request) (Plan, error) {
	e := &eraser{Request: request}
	wanted, erased, err := e.partErased(ctx, db)
	if err != nil || len(wanted) == 0 {
		return newPlan(request, erased), err
	}
	twins, err := archive.Twins(ctx, db, request.Stream, wanted, listedTwins)
	if err != nil {
		return Plan{}, err
	}
	const attempts = 3
	desk := db.Cold().WideDesk(mostFiles)
	for range attempts {
		err = desk.Do(ctx, func() error {
			return pipeline.Rewrite(ctx, db, request.Stream, func(w *facts.Writer) error {
				e = &eraser{Request: request, tx: w.Tx, desk: desk}
				return e.run(ctx)
			})
		})
		if pg.SQLState(err) != pg.DeadlockDetected {
			break
		}
	}
	if err != nil && !errors.Is(err, errDryRun) {
		return Plan{}, err
	}
	e.plan.Twins = twins
	return e.plan, nil
}
