package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"reckon/internal/decode"
)

// Problem is the dead letters of one device that have one cause.
type Problem struct {
	ID     int64       `json:"id"`
	Stream string      `json:"stream"`
	Device string      `json:"device"`
	Code   decode.Code `json:"code"`
	// Reason is that of the latest dead letter.
	Reason    string    `json:"reason"`
	Open      int64     `json:"open"`
	FirstSeq  int64     `json:"first_seq"`
	LastSeq   int64     `json:"last_seq"`
	FirstSeen time.Time `json:"first_seen"`
	LastSeen  time.Time `json:"last_seen"`
}

const selectProblems = `SELECT id, stream, device, code, reason, open, first_seq, last_seq, first_seen, last_seen FROM reckon.problems `

// Problems groups dead letters by cause.
type Problems struct{ db *DB }

// Problems returns the problems of all streams.
func (db *DB) Problems() Problems { return Problems{db} }

// ProblemFilter narrows a list. An empty field lets everything through.
type ProblemFilter struct {
	Stream, Device, Code string
	Limit                int
}

// Open lists the problems that have open dead letters, those with the most first.
func (p Problems) Open(ctx context.Context, filter ProblemFilter) ([]Problem, error) {
	return collect[Problem](ctx, p.db.pool, selectProblems+`
		WHERE open > 0 AND $1 IN ('', stream) AND $2 IN ('', device) AND $3 IN ('', code)
		ORDER BY open DESC, id LIMIT nullif($4::int, 0)`, filter.Stream, filter.Device, filter.Code, filter.Limit)
}

// Get returns one problem, or ErrNotFound.
func (p Problems) Get(ctx context.Context, id int64) (Problem, error) {
	return collectOne[Problem](ctx, p.db.pool, selectProblems+`WHERE id = $1`, id)
}

// Group adds a transformed batch's dead letters to their problems. It does nothing to a batch in another state.
func (p Problems) Group(ctx context.Context, stream string, id int64) (Batch, error) {
	var batch Batch
	err := p.db.write(ctx, func(tx pgx.Tx) (err error) {
		if batch, err = lockBatch(ctx, tx, stream, id); err != nil || batch.State != Transformed {
			return err
		}
		var steps pgx.Batch
		if batch.DeadLetters > 0 {
			steps.Queue(`SELECT pg_advisory_xact_lock(hashtext('reckon.problems'), hashtext($1))`, stream)
			steps.Queue(groupLetters, stream, batch.FirstSeq, batch.NextSeq)
		}
		steps.Queue(`UPDATE reckon.batches SET state = 'grouped' WHERE stream = $1 AND id = $2`, stream, id)
		batch.State = Grouped
		return tx.SendBatch(ctx, &steps).Close()
	})
	return batch, err
}

// MERGE, unlike ON CONFLICT, draws an id only for a problem that is new.
const groupLetters = `
	MERGE INTO reckon.problems p
	USING (
		SELECT DISTINCT ON (code, device) code, device, reason, count(*) OVER cause AS letters,
			min(seq) OVER cause AS first_seq, seq AS last_seq, min(arrived_at) OVER cause AS first_seen, max(arrived_at) OVER cause AS last_seen
		FROM reckon.dead_letters WHERE stream = $1 AND seq >= $2 AND seq < $3
		WINDOW cause AS (PARTITION BY code, device)
		ORDER BY code, device, seq DESC
	) d ON p.stream = $1 AND p.code = d.code AND p.device = d.device
	WHEN MATCHED THEN UPDATE SET
		open = p.open + d.letters, opened_at = CASE WHEN p.open = 0 THEN now() ELSE p.opened_at END,
		reason = CASE WHEN d.last_seq >= p.last_seq THEN d.reason ELSE p.reason END,
		first_seq = least(p.first_seq, d.first_seq), last_seq = greatest(p.last_seq, d.last_seq),
		first_seen = least(p.first_seen, d.first_seen), last_seen = greatest(p.last_seen, d.last_seen)
	WHEN NOT MATCHED THEN INSERT (stream, device, code, reason, open, first_seq, last_seq, first_seen, last_seen)
		VALUES ($1, d.device, d.code, d.reason, d.letters, d.first_seq, d.last_seq, d.first_seen, d.last_seen)`
