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
