package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"reckon/internal/wait"
)

// Retention drops the old partitions of a stream's archive.
type Retention struct {
	db     *DB
	stream string
}

// Retention returns a stream's retention.
func (db *DB) Retention(stream string) Retention { return Retention{db, stream} }

// Expiry is what one run of retention did.
type Expiry struct {
	Segments int
	Messages int64
	// Held says why a segment that is old enough had to stay, or is empty.
	Held string
}

// heldError is a reason to keep a segment for now.
type heldError string

func (e heldError) Error() string { return string(e) }

// segmentState is a segment, with what must not change between its recount and its drop.
type segmentState struct {
	ID, FirstSeq, NextSeq int64
	FirstBatch, LastBatch int64
	Finished, Generations int64
	Unbalanced            *int64
	Replay                *int64
}

// Run drops, oldest first, the segments whose messages were all archived more than age ago. It is safe to repeat.
func (r Retention) Run(ctx context.Context, age time.Duration) (Expiry, error) {
	var expiry Expiry
	for {
		messages, err := r.dropOldest(ctx, age)
		if err == nil {
			expiry.Segments, expiry.Messages = expiry.Segments+1, expiry.Messages+messages
			continue
		}
		held, isHeld := errors.AsType[heldError](err)
		if expiry.Held = string(held); isHeld || errors.Is(err, ErrNotFound) {
			err = r.tidy(ctx)
		}
		if err != nil {
			return expiry, fmt.Errorf("expire the archive of stream %s: %w", r.stream, err)
		}
		return expiry, nil
	}
}

// oldest returns the oldest segment, or ErrNotFound if that is not old enough.
func (r Retention) oldest(ctx context.Context, q querier, age time.Duration) (segmentState, error) {
	return collectOne[segmentState](ctx, q, `
		SELECT g.id, g.first_seq, g.next_seq, b.*,
			(SELECT id FROM reckon.replays WHERE stream = $1 AND state = 'running' AND cursor_seq < g.next_seq)
		FROM (SELECT * FROM reckon.segments WHERE stream = $1 AND expired_at IS NULL ORDER BY first_seq, id LIMIT 1) g,
		LATERAL (
			SELECT coalesce(min(id), 0), coalesce(max(id), -1), coalesce(sum(next_seq - first_seq) FILTER (WHERE state = 'reconciled'), 0)::bigint,
				coalesce(sum(generation), 0), min(id) FILTER (WHERE discrepancy IS NOT NULL)
			FROM reckon.batches WHERE stream = $1 AND first_seq >= g.first_seq AND first_seq < g.next_seq
		) b
		WHERE coalesce(g.last_archived_at, g.opened_at) < now() - $2::interval`, r.stream, age)
}

func (s segmentState) hold() error {
	switch {
	case s.Finished != s.NextSeq-s.FirstSeq:
		return heldError(fmt.Sprintf("Not all of seq %d to %d is processed; see `reckon status`.", s.FirstSeq, s.NextSeq-1))
	case s.Replay != nil:
		return heldError(fmt.Sprintf("Replay %d has yet to pass seq %d.", *s.Replay, s.NextSeq-1))
	}
	return nil
}

// dropOldest does all that is slow first, and holds the stream's lock only for the drop.
func (r Retention) dropOldest(ctx context.Context, age time.Duration) (messages int64, err error) {
	s, err := r.oldest(ctx, r.db.pool, age)
	if err == nil {
		err = s.hold()
	}
	if err == nil && s.Unbalanced != nil {
		err = r.audit(ctx, *s.Unbalanced)
	}
	if err == nil {
		err = r.recount(ctx, s)
	}
	if err != nil {
		return 0, err
	}
	tally := minuteTally{}
	for first := s.FirstBatch; first <= s.LastBatch; first += expiredAtOnce {
		counted, err := r.prepare(ctx, first, min(first+expiredAtOnce-1, s.LastBatch), tally)
		if err != nil {
			return 0, err
		}
		messages += counted
	}
	return messages, r.dropPatiently(ctx, s, age, tally)
}

// dropPatiently waits for the archive's readers in short spells, since its writers queue behind each wait.
func (r Retention) dropPatiently(ctx context.Context, s segmentState, age time.Duration, tally minuteTally) error {
	const attempts, pause = 5, time.Second
	for attempt := 1; ; attempt++ {
		if err := r.drop(ctx, s, age, tally); sqlState(err) != lockNotAvailable {
			return err
		}
		if attempt == attempts {
			return heldError("A long query or a backup is reading the archive.")
		}
		if err := wait.For(ctx, pause); err != nil {
			return err
		}
	}
}

// audit records a batch's verdict, so that the alert fires or ends.
func (r Retention) audit(ctx context.Context, id int64) error {
	batch, err := r.db.Ledger().Audit(ctx, r.stream, id)
	if err == nil && batch.Discrepancy != "" {
		err = heldError(batch.Discrepancy + " Mend it with `reckon replay` or `reckon write-off`.")
	}
	return err
}

func (r Retention) recount(ctx context.Context, s segmentState) error {
	for position := s.FirstSeq; position < s.NextSeq; {
		spans, err := recountSpans(ctx, r.db.pool, r.stream, position, s.NextSeq, Window{})
		if err == nil && len(spans) == 0 {
			err = heldError(unledgered(position, s.NextSeq).Text)
		}
		for i := 0; err == nil && i < len(spans); i++ {
			if position = spans[i].NextSeq; !spans[i].Balanced && spans[i].BatchID != nil {
				err = r.audit(ctx, *spans[i].BatchID)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// expiredAtOnce is how many batches' verdicts are in memory together.
const expiredAtOnce = 20

// prepare tallies some batches as expired, and copies out their messages that have open dead letters.
func (r Retention) prepare(ctx context.Context, firstBatch, lastBatch int64, tally minuteTally) (messages int64, err error) {
	s, err := loadStretch(ctx, r.db.pool, r.stream, firstBatch, lastBatch, "")
	if err != nil {
		return 0, err
	}
	var letters int64
	for i := range s.verdicts {
		if v := &s.verdicts[i]; v.outcome != WrittenOff {
			tally.at(v.arrivedAt).expired++
			messages++
		}
		letters += s.verdicts[i].deadLetters
	}
	if letters > 0 {
		_, err = r.db.pool.Exec(ctx, `
			INSERT INTO reckon.kept_messages
			SELECT a.*, `+archiveHash+`, $1::text FROM reckon.archive a
			WHERE segment_id = $2 AND seq >= $3 AND seq < $4
				AND seq IN (SELECT seq FROM reckon.dead_letters WHERE stream = $1 AND seq >= $3 AND seq < $4 AND dismissal_id IS NULL)
			ON CONFLICT DO NOTHING`, r.stream, s.batches[0].SegmentID, s.firstSeq, s.nextSeq)
	}
	return messages, err
}

func (r Retention) drop(ctx context.Context, s segmentState, age time.Duration, tally minuteTally) error {
	return r.db.write(ctx, func(tx pgx.Tx) error {
		// A message that a write-off is taking must not be booked as expired too.
		if _, err := tx.Exec(ctx, lockWriteOffs, r.stream); err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, lockStream, r.stream); err != nil {
			return err
		}
		now, err := r.oldest(ctx, tx, age)
		if err == nil {
			err = now.hold()
		}
		if err != nil {
			return err
		}
		if now.ID != s.ID || now.NextSeq != s.NextSeq || now.Generations != s.Generations {
			return heldError("The oldest messages changed while they were recounted.")
		}
		var batch pgx.Batch
		batch.Queue(`SET LOCAL lock_timeout = '500ms'`)
		batch.Queue(`SELECT reckon.drop_segment($1)`, s.ID)
		batch.Queue(`UPDATE reckon.batches SET discrepancy = NULL WHERE stream = $1 AND id BETWEEN $2 AND $3 AND discrepancy IS NOT NULL`,
			r.stream, s.FirstBatch, s.LastBatch)
		tally.queue(&batch, r.stream)
		return tx.SendBatch(ctx, &batch).Close()
	})
}
