package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
)

// recheckedBatches bounds how many unbalanced batches one run recounts ahead of their turn.
const recheckedBatches = 50

// Audit recounts a stream's finished batches in rotation, so that a row changed long after its batch is noticed.
type Audit struct {
	db     *DB
	stream string
}

// Audit returns a stream's audit.
func (db *DB) Audit(stream string) Audit { return Audit{db, stream} }

// auditRun is one run's progress.
type auditRun struct {
	Audit
	position  int64
	hole      *int64
	recounted int
}

// Run recounts the unbalanced batches, and then goes on from where the last run stopped until the budget
// is spent or it has come round. It always takes at least one step, and returns how many batches it recounted.
func (a Audit) Run(ctx context.Context, budget time.Duration) (int, error) {
	run := &auditRun{Audit: a}
	if err := run.run(ctx, time.Now().Add(budget)); err != nil {
		return run.recounted, fmt.Errorf("audit stream %s: %w", a.stream, err)
	}
	return run.recounted, nil
}

func (r *auditRun) run(ctx context.Context, deadline time.Time) error {
	start, err := startRecount(ctx, r.db.pool, r.stream, Window{})
	if err != nil {
		return err
	}
	err = r.db.pool.QueryRow(ctx, `SELECT next_seq, hole FROM reckon.audits WHERE stream = $1`, r.stream).Scan(&r.position, &r.hole)
	if err != nil && !errors.Is(err, pgx.ErrNoRows) {
		return err
	}
	if err := r.recheck(ctx); err != nil {
		return err
	}
	if r.position < start.RetainedSeq || r.position >= start.TailSeq {
		r.position = start.RetainedSeq
	}
	origin := r.position
	if err := r.advance(ctx, start.TailSeq, deadline); err != nil {
		return err
	}
	if r.position >= start.TailSeq && time.Now().Before(deadline) {
		r.position = start.RetainedSeq
		if err := r.advance(ctx, origin, deadline); err != nil {
			return err
		}
	}
	return r.save(ctx, start)
}

// recheck lets an alert end soon after a repair, and not a whole rotation later.
func (r *auditRun) recheck(ctx context.Context) error {
	type batchID struct{ ID int64 }
	unbalanced, err := collect[batchID](ctx, r.db.pool, `
		SELECT b.id FROM reckon.batches b JOIN reckon.segments g ON g.id = b.segment_id
		WHERE b.stream = $1 AND b.discrepancy IS NOT NULL AND g.expired_at IS NULL ORDER BY b.reconciled_at LIMIT $2`, r.stream, recheckedBatches)
	for i := 0; err == nil && i < len(unbalanced); i++ {
		_, err = r.db.Ledger().Audit(ctx, r.stream, unbalanced[i].ID)
	}
	return err
}

// advance recounts many batches to a statement, and looks at one alone only to record that it does not balance.
func (r *auditRun) advance(ctx context.Context, end int64, deadline time.Time) error {
	for r.position < end {
		var spans []recountedSpan
		err := r.db.snapshot(ctx, func(tx pgx.Tx) (err error) {
			spans, err = recountSpans(ctx, tx, r.stream, r.position, end, Window{})
			return err
		})
		if err != nil {
			return err
		}
		if len(spans) == 0 || spans[0].FirstSeq > r.position {
			r.hole = new(r.position)
		}
		if len(spans) == 0 {
			r.position = end
		}
		for _, span := range spans {
			r.position, r.recounted = span.NextSeq, r.recounted+1
			if span.Balanced || span.BatchID == nil {
				continue
			}
			if _, err := r.db.Ledger().Audit(ctx, r.stream, *span.BatchID); err != nil || time.Now().After(deadline) {
				return err
			}
		}
		if time.Now().After(deadline) {
			break
		}
	}
	return nil
}

// save records the position, and what is wrong that no batch can be blamed for.
func (r *auditRun) save(ctx context.Context, start recountStart) error {
	var discrepancy string
	if r.hole != nil {
		var end *int64
		err := r.db.pool.QueryRow(ctx, `
			SELECT CASE WHEN $2 >= greatest(
					(SELECT next_seq FROM reckon.spans WHERE stream = $1 AND first_seq <= $2 ORDER BY first_seq DESC LIMIT 1),
					(SELECT max(next_seq) FROM reckon.segments WHERE stream = $1 AND expired_at IS NOT NULL), 0)
				THEN coalesce((SELECT min(first_seq) FROM reckon.spans WHERE stream = $1 AND first_seq > $2), $3) END`,
			r.stream, *r.hole, start.TailSeq).Scan(&end)
		if err != nil {
			return err
		}
		if end == nil {
			r.hole = nil
		} else {
			discrepancy = unledgered(*r.hole, *end).Text
		}
	}
	if len(start.ShortMinutes) > 0 {
		discrepancy = shortMinute(start.ShortMinutes[0], start.ShortCounts[0]).Text
	}
	_, err := r.db.pool.Exec(ctx, `
		INSERT INTO reckon.audits (stream, next_seq, hole, discrepancy) VALUES ($1, $2, $3, nullif($4, ''))
		ON CONFLICT (stream) DO UPDATE SET next_seq = $2, hole = $3, discrepancy = excluded.discrepancy`, r.stream, r.position, r.hole, discrepancy)
	return err
}

// Imbalance is what the latest recounts found wrong with a stream.
type Imbalance struct {
	// Batches do not balance, and First says how the oldest of them does not.
	Batches int64
	First   string
	// Other is what is wrong outside any batch, or empty.
	Other string
}

// Imbalance reads the verdicts on record, and recounts nothing.
func (a Audit) Imbalance(ctx context.Context) (Imbalance, error) {
	return collectOne[Imbalance](ctx, a.db.pool, `
		SELECT (SELECT count(*) FROM reckon.batches WHERE stream = $1 AND discrepancy IS NOT NULL),
			coalesce((SELECT discrepancy FROM reckon.batches WHERE stream = $1 AND discrepancy IS NOT NULL ORDER BY id LIMIT 1), ''),
			coalesce((SELECT discrepancy FROM reckon.audits WHERE stream = $1), '')`, a.stream)
}
