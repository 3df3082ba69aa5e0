// Package archive keeps every message as it arrived. [Log] gives messages their seq and cuts them into batches,
// [Reader] and [Browser] read them back, and [Segments] drops the partitions that have expired.
package archive

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/semaphore"

	"reckon/internal/model"
	"reckon/internal/model/rules"
	"reckon/internal/model/streamtime"
	"reckon/internal/store/ledger"
	"reckon/internal/store/pg"
	"reckon/internal/store/streams"
)

// Log is a stream's sequencer: the one way into the archive, for landed, appended and imported messages.
type Log struct {
	db     *pg.DB
	stream string
	// unvacuumed counts the rows that were claimed from landing since it was last vacuumed.
	unvacuumed atomic.Int64

	// writing guards the fields below. It also makes this process's writers queue here, so that each does not take a
	// connection only to wait for the stream's lock.
	writing *semaphore.Weighted
	repeats repeatMemory
	rules   rules.Rules
	// rulesAppliedAt tells the rules apart. Their number is used again after a restore or a drop.
	rulesAppliedAt time.Time
	buffer         pg.CopyBuffer
	// lastClaim is how many rows the last batch took from landing, which is the best guess for the next one.
	lastClaim int
}

// NewLog returns the sequencer of a stream. A process should have only one for each.
func NewLog(db *pg.DB, stream string) *Log {
	return &Log{db: db, stream: stream, writing: semaphore.NewWeighted(1)}
}

// Layout says how a stream's archive is divided.
type Layout struct {
	// MaxMessages and MaxBytes cap a batch, which holds at least one message.
	MaxMessages int
	MaxBytes    int64
	// Retention is how long messages are kept, or 0 for ever.
	Retention time.Duration
}

// segmentSpan keeps about 30 partitions per stream, so a message outlives its retention by a thirtieth at most.
func (l Layout) segmentSpan() time.Duration {
	const longest = 30 * 24 * time.Hour
	if l.Retention == 0 {
		return longest
	}
	return min(max(l.Retention/30, time.Second), longest)
}

// Source is how messages reached the sequencer.
type Source int

// The sources. Landed messages were counted as received when they landed, and imports do not count as signs of life.
const (
	Appended Source = iota
	Imported
	landed
)

// LogWriter appends to a stream while holding the lock on its row in the table streams. It is valid until its
// Write returns.
type LogWriter struct {
	// NextSeq is the seq that the next message gets.
	NextSeq int64
	// Clock holds the stream's policy and highest time, and now by PostgreSQL's clock.
	Clock streamtime.Clock

	log       *Log
	tx        pg.Tx
	layout    Layout
	nextBatch int64
	tally     ledger.MinuteTally
	hasLanded *time.Time
	appended  bool
}

// Write locks the stream, runs fn, and commits what it appended durably, or nothing if fn fails.
func (l *Log) Write(ctx context.Context, layout Layout, fn func(*LogWriter) error) error {
	return l.write(ctx, layout, "", fn)
}

// write is Write with a statement that runs before the stream is locked.
func (l *Log) write(ctx context.Context, layout Layout, prepare string, fn func(*LogWriter) error) error {
	if err := l.writing.Acquire(ctx, 1); err != nil {
		return err
	}
	defer l.writing.Release(1)
	w := &LogWriter{log: l, layout: layout, tally: ledger.MinuteTally{}}
	err := l.db.Write(ctx, func(tx pg.Tx) error {
		if w.tx = tx; prepare != "" {
			if _, err := tx.Exec(ctx, prepare); err != nil {
				return err
			}
		}
		if err := w.lockHead(ctx); err != nil {
			return err
		}
		if err := fn(w); err != nil {
			return err
		}
		return w.saveHead(ctx)
	})
	if err != nil && w.appended {
		l.repeats = repeatMemory{}
	}
	return err
}

func (w *LogWriter) lockHead(ctx context.Context) error {
	l := w.log
	var appliedAt time.Time
	// The clock is read outside the subquery, and so after the wait for the lock.
	err := w.tx.QueryRow(ctx, `
		SELECT head.*, clock_timestamp(),
			(SELECT applied_at FROM reckon.rules WHERE stream = $1 ORDER BY version DESC LIMIT 1)
		FROM (SELECT next_seq, last_stream_ts, next_batch FROM reckon.streams WHERE name = $1 FOR UPDATE) head`, l.stream).
		Scan(&w.NextSeq, &w.Clock.Highest, &w.nextBatch, &w.Clock.ArchivedAt, &appliedAt)
	if errors.Is(err, pgx.ErrNoRows) {
		return &streams.UnknownStreamError{Stream: l.stream}
	}
	if err != nil {
		return fmt.Errorf("lock the stream: %w", err)
	}
	if !appliedAt.Equal(l.rulesAppliedAt) {
		current, err := streams.CurrentRules(ctx, w.tx, l.stream)
		if err != nil {
			return err
		}
		if l.rules, err = current.Rules(); err != nil {
			l.rulesAppliedAt = time.Time{}
			return err
		}
		l.rulesAppliedAt = current.AppliedAt
	}
	w.Clock.Policy = l.rules.Timestamping
	return nil
}

func (w *LogWriter) saveHead(ctx context.Context) error {
	var batch pgx.Batch
	batch.Queue(`
		UPDATE reckon.streams SET next_seq = $2, last_stream_ts = $3, next_batch = $4,
			last_landed_at = greatest(last_landed_at, $5)
		WHERE name = $1`, w.log.stream, w.NextSeq, w.Clock.Highest, w.nextBatch, w.hasLanded)
	w.tally.Queue(&batch, w.log.stream)
	return w.tx.SendBatch(ctx, &batch).Close()
}

// Append gives each message its Seq, StreamTS and repeat marks, in place, and archives it. A message
// with no ArrivedAt arrives now. It refuses nothing. A caller that may have to refuse a message first tries it on
// a copy of Clock.
func (w *LogWriter) Append(ctx context.Context, messages []model.Message, source Source) error {
	if len(messages) == 0 {
		return nil
	}
	l := w.log
	segment, err := w.currentSegment(ctx)
	if err != nil {
		return fmt.Errorf("open a partition of the archive: %w", err)
	}
	w.appended = true
	if err := l.repeats.catchUp(ctx, w.tx, l.stream, l.rules.Limits.RepeatWindow, w.NextSeq); err != nil {
		return fmt.Errorf("recall the stream's latest messages: %w", err)
	}
	for i := range messages {
		w.sequence(&messages[i], source)
	}
	if source == Appended {
		w.hasLanded = &w.Clock.ArchivedAt
	}

	var batch pgx.Batch
	l.repeats.mark(&batch, l.stream, messages)
	w.queueExtents(&batch, segment, messages)
	queueMetadata(&batch, l.stream, messages)
	w.queueImportedRun(&batch, messages, source)
	batch.Queue(`
		UPDATE reckon.segments SET next_seq = $2, last_archived_at = $3 WHERE id = $1`,
		segment, w.NextSeq, w.Clock.ArchivedAt)
	if err := copyToArchive(ctx, w.tx, &l.buffer, segment, w.Clock.ArchivedAt, messages); err != nil {
		return fmt.Errorf("write to the archive: %w", err)
	}
	return w.tx.SendBatch(ctx, &batch).Close()
}

func (w *LogWriter) sequence(m *model.Message, source Source) {
	if m.ArrivedAt.IsZero() {
		m.ArrivedAt = w.Clock.ArchivedAt
	}
	if m.SourceText != "" {
		m.SourceText = model.Escaped(m.SourceText)
	}
	m.ArrivedAt = m.ArrivedAt.Truncate(time.Microsecond)
	m.Seq, m.StreamTS = w.NextSeq, w.Clock.Next(m)
	w.NextSeq++
	minute := w.tally.At(m.ArrivedAt)
	minute.Archive(m.Seq)
	if source != landed {
		minute.Received++
	}
}

// currentSegment returns the partition to write to, and opens one if the last is old, has expired, or was dropped or
// detached by hand.
func (w *LogWriter) currentSegment(ctx context.Context) (int64, error) {
	var latest *int64
	var isOld bool
	err := w.tx.QueryRow(ctx, `
		SELECT max(id), coalesce(bool_or(opened_at <= $2 OR NOT EXISTS (
			SELECT FROM pg_inherits WHERE inhrelid = to_regclass('reckon.archive_' || last.id))), true) FROM (
			SELECT * FROM reckon.segments WHERE stream = $1 ORDER BY first_seq DESC, id DESC LIMIT 1
		) last WHERE expired_at IS NULL`, w.log.stream, w.Clock.ArchivedAt.Add(-w.layout.segmentSpan())).Scan(&latest, &isOld)
	if err != nil {
		return 0, err
	}
	// open_segment would start the partition at the stream's saved next seq, which is out of date once this
	// transaction has appended.
	if !isOld || w.appended {
		return *latest, nil
	}
	var opened int64
	err = pgx.BeginFunc(ctx, w.tx, func(attempt pg.Tx) error {
		return attempt.QueryRow(ctx, `SELECT reckon.open_segment($1)`, w.log.stream).Scan(&opened)
	})
	if pg.SQLState(err) == pg.LockNotAvailable && latest != nil {
		return *latest, nil
	}
	return opened, err
}
