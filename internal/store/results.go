package store

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
)

// ErrNotItsTurn means that an earlier batch of the stream has yet to be transformed.
var ErrNotItsTurn = errors.New("an earlier batch is not transformed yet")

// errOutdated means that the rules or the batch changed while the batch was being read.
var errOutdated = errors.New("the batch must be read again")

// Results writes what a stream's messages became.
//
// Writing the facts is most of the work, so a batch may do that while the one before it is still being
// written. All else waits for its turn: that batch has committed, and this one holds the lock on the
// stream's results. So batches commit in order, across all workers.
type Results struct {
	db     *DB
	stream string
	// seats keeps the transactions of a stream that is stuck from taking the whole pool.
	seats turn
	// collidedAt is when running ahead last went wrong, in Unix seconds.
	collidedAt atomic.Int64

	// turn guards the caches. It is taken only under the lock on the stream's results, so that every
	// wait for another transaction happens in PostgreSQL, which can tell a deadlock.
	turn    turn
	signals signalCache
	devices deviceCache
}

// cautionAfterCollision is how long batches then write nothing before their turn. A batch that runs ahead
// can take a lock that the one before it or a replay needs, such as that on a new TimescaleDB chunk or on
// a row that a user's trigger updates, and it leaves dead rows if the one before it fails.
const cautionAfterCollision = 5 * time.Minute

func (r *Results) noteCollision() { r.collidedAt.Store(time.Now().Unix()) }

// Results returns the writer of a stream's facts and dead letters.
func (db *DB) Results(stream string) *Results {
	db.mu.Lock()
	defer db.mu.Unlock()
	if db.writers[stream] == nil {
		seats := max(1, db.pool.Stat().MaxConns()/4)
		db.writers[stream] = &Results{db: db, stream: stream, seats: make(turn, seats), turn: newTurn()}
	}
	return db.writers[stream]
}

// Transform lets fn read a batch that was just cut, and commits what fn added together with the
// ledger's totals. It does nothing to a batch that is past that state. fn may run more than once,
// and beside the fn of another batch.
func (r *Results) Transform(ctx context.Context, id int64, fn func(*BatchWriter) error) (Batch, error) {
	for {
		var batch Batch
		cautious := time.Since(time.Unix(r.collidedAt.Load(), 0)) < cautionAfterCollision
		err := r.write(ctx, func(w *BatchWriter) (err error) {
			if err := w.transform(ctx, id, cautious, fn); err != nil {
				return err
			}
			batch, err = readBatch(ctx, w.tx, r.stream, id)
			return err
		})
		if again := errors.Is(err, errOutdated) || sqlState(err) == deadlockDetected && !cautious; !again {
			return batch, err
		}
	}
}

// locked runs fn in a transaction that holds the stream's results. fn points the writer at its messages.
func (r *Results) locked(ctx context.Context, fn func(*BatchWriter) error) error {
	return r.write(ctx, func(w *BatchWriter) error {
		if err := w.lockResults(ctx); err != nil {
			return err
		}
		return fn(w)
	})
}

// write runs fn in a transaction, and gives up the turn afterwards if fn took it.
func (r *Results) write(ctx context.Context, fn func(*BatchWriter) error) error {
	if err := r.seats.take(ctx); err != nil {
		return err
	}
	defer r.seats.release()
	w := newBatchWriter(r)
	committed := false
	// Also after a panic: the caches may hold ids that were never committed.
	defer func() {
		if w.hasTurn {
			r.signals.settle(committed)
			r.devices.settle(committed)
			r.turn.release()
		}
		w.close()
	}()
	err := r.db.write(ctx, func(tx pgx.Tx) error {
		w.tx = tx
		if err := tx.QueryRow(ctx, `SELECT id FROM reckon.streams WHERE name = $1`, r.stream).Scan(&w.streamID); err != nil {
			return fmt.Errorf("find the stream: %w", err)
		}
		return fn(w)
	})
	committed = err == nil
	if sqlState(err) == deadlockDetected {
		r.noteCollision()
	}
	return err
}

// transformKey names the lock that a batch's Transform holds. It keeps a twin out, and the next batch waits on it.
const transformKey = `hashtextextended('reckon.transform/' || $1::text, $2)`

func (w *BatchWriter) transform(ctx context.Context, id int64, cautious bool, fn func(*BatchWriter) error) (err error) {
	if err := w.enter(ctx, id); err != nil {
		return err
	}
	stream := w.results.stream
	if w.Batch, err = readBatch(ctx, w.tx, stream, id); err != nil || w.Batch.State != Cut {
		return err
	}
	if w.Rules, err = currentRules(ctx, w.tx, stream); err != nil {
		return err
	}
	if cautious {
		if err := w.takeTurn(ctx); err != nil {
			return err
		}
	}
	w.verdicts = make(verdicts, w.Batch.NextSeq-w.Batch.FirstSeq)
	w.batchOf = func(int64) int64 { return id }
	if err := fn(w); err != nil {
		return err
	}
	return w.finish(ctx)
}

// enter takes the batch's lock. A batch that is turned away never has it, or the next would run ahead of it in vain.
func (w *BatchWriter) enter(ctx context.Context, id int64) error {
	stream := w.results.stream
	if err := w.tx.QueryRow(ctx, `SELECT NOT pg_try_advisory_xact_lock_shared(`+transformKey+`)`, stream, id-1).Scan(&w.ahead); err != nil {
		return fmt.Errorf("look at the batch before: %w", err)
	}
	if !w.ahead {
		if err := w.awaitBatch(ctx, id-1); err != nil {
			return err
		}
	}
	if _, err := w.tx.Exec(ctx, `SELECT pg_advisory_xact_lock(`+transformKey+`)`, stream, id); err != nil {
		return fmt.Errorf("lock batch %d: %w", id, err)
	}
	return nil
}

// awaitBatch waits while an earlier batch is being transformed, and returns ErrNotItsTurn unless it then is.
func (w *BatchWriter) awaitBatch(ctx context.Context, id int64) error {
	var steps pgx.Batch
	var waiting bool
	steps.Queue(`SELECT pg_advisory_xact_lock_shared(`+transformKey+`)`, w.results.stream, id)
	steps.Queue(`SELECT EXISTS (SELECT FROM reckon.batches WHERE stream = $1 AND id = $2 AND state = 'cut')`, w.results.stream, id).
		QueryRow(func(row pgx.Row) error { return row.Scan(&waiting) })
	if err := w.tx.SendBatch(ctx, &steps).Close(); err != nil {
		return fmt.Errorf("wait for the batch before: %w", err)
	}
	if waiting {
		return ErrNotItsTurn
	}
	return nil
}

// takeTurn ends the part of a Transform that may run beside others.
func (w *BatchWriter) takeTurn(ctx context.Context) error {
	if w.hasTurn {
		return nil
	}
	if w.ahead {
		err := w.awaitBatch(ctx, w.Batch.ID-1)
		if errors.Is(err, ErrNotItsTurn) {
			w.results.noteCollision()
		}
		if err != nil {
			return err
		}
	}
	readBy := w.Rules.Version
	if err := w.lockResults(ctx); err != nil {
		return err
	}
	batch, err := lockBatch(ctx, w.tx, w.Batch.Stream, w.Batch.ID)
	if err == nil && (w.Rules.Version != readBy || batch.State != Cut) {
		return errOutdated
	}
	return err
}

// lockResults takes the stream's results and the caches, and reads the rules. No later holder reads older ones.
func (w *BatchWriter) lockResults(ctx context.Context) (err error) {
	r := w.results
	if _, err := w.tx.Exec(ctx, `SELECT pg_advisory_xact_lock(hashtext('reckon.results'), $1)`, w.streamID); err != nil {
		return fmt.Errorf("lock the stream's results: %w", err)
	}
	if err := r.turn.take(ctx); err != nil {
		return err
	}
	w.hasTurn = true
	if w.Rules, err = currentRules(ctx, w.tx, r.stream); err != nil {
		return err
	}
	r.signals.renew(w.Rules.Version)
	return nil
}
