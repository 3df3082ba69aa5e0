package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"reckon/internal/decode"
	"reckon/internal/message"
)

// ErrNotItsTurn means that an earlier batch of the stream has yet to be transformed.
var ErrNotItsTurn = errors.New("an earlier batch is not transformed yet")

// Results writes what a stream's messages became. Only one transaction does so at a time, across all workers.
type Results struct {
	db     *DB
	stream string

	// turn guards what follows.
	turn    turn
	signals signalCache
	devices deviceCache
	buffer  copyBuffer
	facts   []pendingFact
}

// Results returns the writer of a stream's facts and dead letters.
func (db *DB) Results(stream string) *Results {
	db.mu.Lock()
	defer db.mu.Unlock()
	if db.writers[stream] == nil {
		db.writers[stream] = &Results{db: db, stream: stream, turn: newTurn()}
	}
	return db.writers[stream]
}

// Transform lets fn read a batch that was just cut, and commits what fn added together with the
// ledger's totals. It does nothing to a batch that is past that state. One fn runs at a time per stream.
func (r *Results) Transform(ctx context.Context, id int64, fn func(*BatchWriter) error) (Batch, error) {
	return r.write(ctx, id, func(w *BatchWriter) error {
		if w.Batch.State != Cut {
			return nil
		}
		var overtaking bool
		err := w.tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM reckon.batches WHERE stream = $1 AND id = $2::bigint - 1 AND state = 'cut')`,
			r.stream, id).Scan(&overtaking)
		if err != nil {
			return err
		}
		if overtaking {
			return ErrNotItsTurn
		}
		if err := fn(w); err != nil {
			return err
		}
		return w.finish(ctx)
	})
}

// write runs fn with the stream's results and one batch locked, and returns the batch as fn left it.
func (r *Results) write(ctx context.Context, id int64, fn func(*BatchWriter) error) (Batch, error) {
	var batch Batch
	err := r.locked(ctx, func(w *BatchWriter) (err error) {
		if w.Batch, err = lockBatch(ctx, w.tx, r.stream, id); err != nil {
			return err
		}
		w.verdicts = make([]verdict, w.Batch.NextSeq-w.Batch.FirstSeq)
		w.batchOf = func(int64) int64 { return id }
		if err := fn(w); err != nil {
			return err
		}
		batch, err = readBatch(ctx, w.tx, r.stream, id)
		return err
	})
	return batch, err
}

// locked runs fn in a transaction that holds the stream's results. fn points the writer at its messages.
func (r *Results) locked(ctx context.Context, fn func(*BatchWriter) error) error {
	if err := r.turn.take(ctx); err != nil {
		return err
	}
	defer r.turn.release()
	committed := false
	defer func() {
		// Also after a panic: the cache may hold ids that were never committed.
		r.facts = r.facts[:0]
		if !committed && r.signals.unsaved {
			r.signals = signalCache{}
		}
		r.signals.unsaved = false
		r.devices.settle(committed)
	}()
	err := r.db.write(ctx, func(tx pgx.Tx) (err error) {
		w := &BatchWriter{results: r, tx: tx, tally: minuteTally{}}
		err = tx.QueryRow(ctx, `SELECT id, pg_advisory_xact_lock(hashtext('reckon.results'), id) FROM reckon.streams WHERE name = $1`, r.stream).
			Scan(&w.streamID, nil)
		if err != nil {
			return fmt.Errorf("lock the stream's results: %w", err)
		}
		if w.Rules, err = currentRules(ctx, tx, r.stream); err != nil {
			return err
		}
		r.signals.renew(w.Rules.Version)
		return fn(w)
	})
	committed = err == nil
	return err
}

// BatchWriter takes the results of one batch. It is valid until its transaction ends.
type BatchWriter struct {
	Batch Batch
	// Rules are the stream's current ones.
	Rules RulesVersion

	results   *Results
	tx        pgx.Tx
	streamID  int32
	verdicts  verdicts
	batchOf   func(seq int64) int64
	letters   []pendingLetter
	refused   []refusedFact
	heldBytes int
	factDays  dayset
	tally     minuteTally
}

// Rows are written in chunks, since a small batch of gzipped arrays can hold millions of values.
// The more readings of a signal a chunk holds, the cheaper each is to index.
const (
	chunkRows  = 64_000
	chunkBytes = 8 << 20
)

// Messages returns the batch's archived messages, and points history at this transaction.
func (w *BatchWriter) Messages(ctx context.Context, history *History) ([]message.Message, error) {
	history.use(ctx, w.tx, w.Batch.Stream)
	if fresh := w.results.db.Log(w.Batch.Stream).fresh.take(w.Batch); fresh != nil {
		return fresh, nil
	}
	messages, err := readArchive(ctx, w.tx, w.Batch.SegmentID, w.Batch.FirstSeq, w.Batch.NextSeq)
	if err != nil {
		return nil, fmt.Errorf("read the archive: %w", err)
	}
	return messages, nil
}

// Add takes a copy of what one message of the batch gave.
func (w *BatchWriter) Add(ctx context.Context, m *message.Message, result *decode.Result) error {
	if w.hold(m, result); !w.full() {
		return nil
	}
	return w.flush(ctx)
}

func (w *BatchWriter) hold(m *message.Message, result *decode.Result) {
	*w.verdict(m.Seq) = verdict{outcome: result.Outcome, arrivedAt: m.ArrivedAt, rulesVersion: int64(w.Rules.Version)}
	r := w.results
	for i := range result.Facts {
		fact := &result.Facts[i]
		r.facts = append(r.facts, pendingFact{Fact: *fact, seq: m.Seq})
		w.heldBytes += len(fact.Signal) + len(fact.Text)
	}
	for _, letter := range result.DeadLetters {
		w.addLetter(m.Seq, letter)
	}
}

func (w *BatchWriter) full() bool {
	return len(w.results.facts)+len(w.letters) >= chunkRows || w.heldBytes >= chunkBytes
}

func (w *BatchWriter) verdict(seq int64) *verdict { return &w.verdicts[seq-w.Batch.FirstSeq] }

func (w *BatchWriter) flush(ctx context.Context) error {
	if err := w.flushFacts(ctx); err != nil {
		return fmt.Errorf("write facts: %w", err)
	}
	if err := w.flushLetters(ctx); err != nil {
		return fmt.Errorf("write dead letters: %w", err)
	}
	w.heldBytes, w.refused = 0, nil
	return nil
}

// finish writes the rest, and books the totals. They come from the verdicts, never from the tables.
// A message with no verdict gets none here, so that the recount finds it.
func (w *BatchWriter) finish(ctx context.Context) error {
	if err := w.flush(ctx); err != nil {
		return err
	}
	for i := range w.verdicts {
		w.tally.count(&w.verdicts[i], +1)
	}
	totals, resultMarks := w.verdicts.totals()
	var runs outcomeRuns
	runs.add(w.Batch.FirstSeq, w.verdicts)
	var batch pgx.Batch
	runs.queue(&batch, w.Batch.Stream)
	batch.Queue(`
		UPDATE reckon.batches SET state = 'transformed', transformed_at = clock_timestamp(), rules_version = $3,
			stored = $4, partial = $5, dead = $6, ignored = $7, duplicate = $8, facts = $9, dead_letters = $10,
			result_sum = $11, result_marks = $12, fact_times = $13, verdicts = $14
		WHERE stream = $1 AND id = $2`,
		w.Batch.Stream, w.Batch.ID, w.Rules.Version,
		totals.Stored, totals.Partial, totals.Dead, totals.Ignored, totals.Duplicate, totals.Facts, totals.DeadLetters,
		resultMarks.sum(), []byte(resultMarks), w.factDays.ranges(), w.verdicts.encode())
	w.tally.queue(&batch, w.Batch.Stream)
	return w.tx.SendBatch(ctx, &batch).Close()
}
