package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
)

// LossKind is what a write-off is about.
type LossKind string

// The kinds.
const (
	LostFromArchive LossKind = "archive"
	LostResults     LossKind = "results"
	ChangedAgain    LossKind = "again"
	LostFromLanding LossKind = "landing"
	Uncounted       LossKind = "uncounted"
)

var lossWords = map[LossKind]string{
	LostFromArchive: "lost, doubled or altered in the archive",
	LostResults:     "with facts or dead letters dropped or changed",
	ChangedAgain:    "changed again after an earlier write-off",
	LostFromLanding: "lost from landing",
	Uncounted:       "landed without being counted",
}

// Words describes the messages of this kind.
func (k LossKind) Words() string { return lossWords[k] }

// WriteOff is an operator's word that some messages cannot be mended. One that is only proposed has no ID.
type WriteOff struct {
	ID       int64    `json:"id,omitempty"`
	Kind     LossKind `json:"kind"`
	Messages int64    `json:"messages"`
	// Seqs is a multirange such as {[3,5),[9,10)}, or empty for messages that never got a seq.
	Seqs        string    `json:"seqs,omitempty"`
	FirstMinute time.Time `json:"first_minute"`
	LastMinute  time.Time `json:"last_minute"`
	Signature
	At time.Time `json:"at"`
}

const writeOffColumns = ` id, kind, messages, coalesce(seqs::text, ''), first_minute, last_minute, written_off_by, reason, written_off_at `

func listWriteOffs(ctx context.Context, q querier, stream string, window Window) ([]WriteOff, error) {
	return collect[WriteOff](ctx, q, `SELECT`+writeOffColumns+`FROM reckon.write_offs
		WHERE stream = $1 AND last_minute + interval '1 minute' > $2 AND first_minute < $3 ORDER BY id`, stream, window.from(), window.to())
}

// WriteOffRequest says which losses to write off. It takes whole batches and minutes.
type WriteOffRequest struct {
	Stream string
	Window Window
	// Results also takes messages that a replay could mend, since only their facts or dead letters are wrong.
	Results bool
	DryRun  bool
	Signature
}

// writeOffRun gathers one request's write-offs, one for each kind.
type writeOffRun struct {
	WriteOffRequest
	db       *DB
	done     []WriteOff
	mendable int64
}

// errDryRun rolls a transaction back.
var errDryRun = errors.New("dry run")

// WriteOff takes damaged messages out of the books, and accepts their rows as they are. It deletes
// nothing. mendable counts the messages that it left to a replay.
func (b Books) WriteOff(ctx context.Context, request WriteOffRequest) (done []WriteOff, mendable int64, err error) {
	if err := request.Check(); err != nil && !request.DryRun {
		return nil, 0, err
	}
	run := &writeOffRun{WriteOffRequest: request, db: b.db, done: []WriteOff{}}
	start, err := startRecount(ctx, b.db.pool, run.Stream, run.Window)
	if err == nil {
		err = run.transact(ctx, run.settleMinutes)
	}
	for position := start.FirstSeq; err == nil; {
		var spans []recountedSpan
		if spans, err = recountSpans(ctx, b.db.pool, run.Stream, position, start.NextSeq, run.Window); len(spans) == 0 {
			break
		}
		for i := 0; err == nil && i < len(spans); i++ {
			if position = spans[i].NextSeq; !spans[i].Balanced && spans[i].BatchID != nil {
				err = run.transact(ctx, func(ctx context.Context, tx pgx.Tx) error { return run.settleBatch(ctx, tx, *spans[i].BatchID) })
			}
		}
	}
	if err != nil {
		return nil, 0, fmt.Errorf("write off messages of stream %s: %w", run.Stream, err)
	}
	return run.done, run.mendable, nil
}

// lockWriteOffs is held by whoever takes a stream's messages out of `archived`: a write-off, or retention.
const lockWriteOffs = `SELECT pg_advisory_xact_lock(hashtext('reckon.write_off'), hashtext($1))`

func (r *writeOffRun) transact(ctx context.Context, fn func(context.Context, pgx.Tx) error) error {
	err := r.db.write(ctx, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, lockWriteOffs, r.Stream); err != nil {
			return err
		}
		if err := fn(ctx, tx); err != nil || !r.DryRun {
			return err
		}
		return errDryRun
	})
	if errors.Is(err, errDryRun) {
		return nil
	}
	return err
}

// settleMinutes writes off what is wrong with the count of what landed.
func (r *writeOffRun) settleMinutes(ctx context.Context, tx pgx.Tx) error {
	start, err := startRecount(ctx, tx, r.Stream, r.Window)
	tally := minuteTally{}
	for i := 0; err == nil && i < len(start.ShortMinutes); i++ {
		minute, missing := start.ShortMinutes[i], start.ShortCounts[i]
		if missing > 0 {
			tally.at(minute).writtenOff += missing
			err = r.record(ctx, tx, LostFromLanding, missing, nil, minute, minute)
		} else {
			tally.at(minute).received -= missing
			err = r.record(ctx, tx, Uncounted, -missing, nil, minute, minute)
		}
	}
	if err != nil {
		return err
	}
	return r.book(ctx, tx, tally)
}

func (r *writeOffRun) book(ctx context.Context, tx pgx.Tx, tally minuteTally) error {
	var batch pgx.Batch
	tally.queue(&batch, r.Stream)
	return tx.SendBatch(ctx, &batch).Close()
}

// record adds to the request's write-off of a kind, in the transaction that changes the books.
func (r *writeOffRun) record(ctx context.Context, tx pgx.Tx, kind LossKind, messages int64, seqs seqSet, first, last time.Time) (err error) {
	place := slices.IndexFunc(r.done, func(w WriteOff) bool { return w.Kind == kind })
	if place < 0 {
		place, r.done = len(r.done), append(r.done, WriteOff{Kind: kind, FirstMinute: first, LastMinute: last, Signature: r.Signature})
	}
	w := &r.done[place]
	switch {
	case r.DryRun:
		bounds := []time.Time{w.FirstMinute, w.LastMinute, first, last}
		w.Messages, w.FirstMinute, w.LastMinute = w.Messages+messages, slices.MinFunc(bounds, time.Time.Compare), slices.MaxFunc(bounds, time.Time.Compare)
	case w.ID == 0:
		*w, err = collectOne[WriteOff](ctx, tx, `
			INSERT INTO reckon.write_offs (stream, kind, messages, seqs, first_minute, last_minute, reason, written_off_by)
			VALUES ($1, $2, $3, nullif($4::int8multirange, '{}'), $5, $6, $7, $8) RETURNING`+writeOffColumns,
			r.Stream, kind, messages, seqs.param(), first, last, r.Reason, r.By)
	default:
		*w, err = collectOne[WriteOff](ctx, tx, `
			UPDATE reckon.write_offs SET messages = messages + $2, seqs = seqs + $3::int8multirange,
				first_minute = least(first_minute, $4), last_minute = greatest(last_minute, $5)
			WHERE id = $1 RETURNING`+writeOffColumns, w.ID, messages, seqs.param(), first, last)
	}
	return err
}
