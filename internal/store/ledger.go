package store

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
)

// BatchState is how far a batch has come.
type BatchState string

// The states, in order.
const (
	Cut         BatchState = "cut"
	Transformed BatchState = "transformed"
	Grouped     BatchState = "grouped"
	Reconciled  BatchState = "reconciled"
)

// Batch is a row of the ledger: a range of seq, and what it should have given.
type Batch struct {
	Stream       string
	ID           int64
	State        BatchState
	Generation   int
	SegmentID    int64
	FirstSeq     int64
	NextSeq      int64
	CutAt        time.Time
	RulesVersion *int
	Totals
	TransformedAt *time.Time
	ReconciledAt  *time.Time
	// Discrepancy is what the latest recount found wrong, or empty.
	Discrepancy string
}

const selectBatches = `
	SELECT stream, id, state, generation, segment_id, first_seq, next_seq, cut_at, rules_version,
		stored, partial, dead, ignored, duplicate, facts, dead_letters, transformed_at, reconciled_at, coalesce(discrepancy, '')
	FROM reckon.batches `

// Ledger moves batches through their last states, and tells where they stand.
type Ledger struct{ db *DB }

// Ledger returns the ledger of all streams.
func (db *DB) Ledger() Ledger { return Ledger{db} }

// Batch returns one batch, or ErrNotFound.
func (l Ledger) Batch(ctx context.Context, stream string, id int64) (Batch, error) {
	return readBatch(ctx, l.db.pool, stream, id)
}

func readBatch(ctx context.Context, q querier, stream string, id int64) (Batch, error) {
	return collectOne[Batch](ctx, q, selectBatches+`WHERE stream = $1 AND id = $2`, stream, id)
}

// lockBatch is how each step makes a retry or a timed-out twin harmless: it acts only on the state that it then finds.
func lockBatch(ctx context.Context, tx pgx.Tx, stream string, id int64) (Batch, error) {
	batch, err := collectOne[Batch](ctx, tx, selectBatches+`WHERE stream = $1 AND id = $2 FOR UPDATE`, stream, id)
	if err != nil {
		return batch, fmt.Errorf("lock batch %d: %w", id, err)
	}
	return batch, nil
}

// BatchesInFlight is how many of a stream's batches are under way in a backlog. With three, one can be
// archived or recounted while two write their facts.
const BatchesInFlight = 3

// Progress is what the starter needs to know of a stream.
type Progress struct {
	NextBatch int64
	// Unfinished holds the oldest few batches that are not reconciled.
	Unfinished []int64
	// Waiting means that some message is in no batch yet.
	Waiting bool
	// LastCapped means that the cap ended the latest batch.
	LastCapped bool
	// SinceLastCut is by PostgreSQL's clock.
	SinceLastCut time.Duration
}

// Progress is cheap enough to ask many times a second.
func (l Ledger) Progress(ctx context.Context, stream string) (Progress, error) {
	return collectOne[Progress](ctx, l.db.pool, `SELECT * FROM reckon.progress($1)`, stream)
}

// Reconcile recounts a grouped batch from the tables and records the verdict. A batch that does not
// balance is finished all the same, with its Discrepancy set.
func (l Ledger) Reconcile(ctx context.Context, stream string, id int64) (Batch, error) {
	return l.recount(ctx, stream, id, Grouped)
}

// Audit recounts a finished batch again, and records or clears its Discrepancy.
func (l Ledger) Audit(ctx context.Context, stream string, id int64) (Batch, error) {
	return l.recount(ctx, stream, id, Reconciled)
}

func (l Ledger) recount(ctx context.Context, stream string, id int64, expected BatchState) (Batch, error) {
	var batch Batch
	var discrepancy string
	err := l.db.snapshot(ctx, func(tx pgx.Tx) (err error) {
		if batch, err = readBatch(ctx, tx, stream, id); err != nil || batch.State != expected {
			return err
		}
		discrepancy, err = recountBatch(ctx, tx, batch)
		return err
	})
	if err != nil || batch.State != expected {
		return batch, err
	}
	// A verdict on rows that a replay has replaced meanwhile, or that retention has dropped, is thrown away.
	err = l.db.write(ctx, func(tx pgx.Tx) (err error) {
		_, err = tx.Exec(ctx, `
			UPDATE reckon.batches b SET state = 'reconciled', reconciled_at = now(), discrepancy = nullif($5, '')
			WHERE stream = $1 AND id = $2 AND generation = $3 AND state = $4
				AND (state <> 'reconciled' OR NOT EXISTS (SELECT FROM reckon.segments WHERE id = b.segment_id AND expired_at IS NOT NULL))`,
			stream, id, batch.Generation, expected, discrepancy)
		if err == nil {
			batch, err = readBatch(ctx, tx, stream, id)
		}
		return err
	})
	return batch, err
}

// recountBatch returns what is wrong with a batch, or nothing.
func recountBatch(ctx context.Context, tx pgx.Tx, batch Batch) (string, error) {
	// The audit, and a new batch that does not add up, get the full recount, message by message.
	var addsUp bool
	if batch.State == Grouped {
		if err := tx.QueryRow(ctx, `SELECT reckon.batch_adds_up($1, $2)`, batch.Stream, batch.ID).Scan(&addsUp); err != nil {
			return "", err
		}
	}
	if !addsUp {
		spans, err := diagnoseSpans(ctx, tx, batch.Stream, batch.FirstSeq, batch.NextSeq, Window{})
		if err != nil {
			return "", err
		}
		if len(spans) == 1 && spans[0].Discrepancy != nil {
			return spans[0].Discrepancy.Text, nil
		}
	}
	// Each batch starts where the last ended, so all of them together reach the sequencer's next seq.
	var start int64
	err := tx.QueryRow(ctx, `SELECT coalesce((SELECT next_seq FROM reckon.batches WHERE stream = $1 AND id = $2::bigint - 1), 0)`,
		batch.Stream, batch.ID).Scan(&start)
	if err != nil || start == batch.FirstSeq {
		return "", err
	}
	return fmt.Sprintf("Batch %d starts at seq %d, but the ledger has no batch that ends there.", batch.ID, batch.FirstSeq), nil
}
