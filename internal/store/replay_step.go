package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
)

// ErrUnfinishedBatch means that a replay has come to a batch that is still in flight.
var ErrUnfinishedBatch = errors.New("the next batch is not finished yet")

// A stretch holds about the work of one full batch, which is the longest that a live batch waits for it.
const (
	stretchRows    = 40_000
	stretchBytes   = 16 << 20
	stretchBatches = 500
)

// Advance swaps the replay's next few batches, regroups their dead letters, recounts them and moves
// the cursor, all in one transaction. With none left, it ends the replay. It may return ErrUnfinishedBatch.
func (s Replays) Advance(ctx context.Context, replay Replay, reader *Rereader) (Replay, error) {
	err := s.db.Results(replay.Stream).locked(ctx, func(w *BatchWriter) error {
		r, err := collectOne[Replay](ctx, w.tx, selectReplays+`WHERE id = $1 FOR UPDATE`, replay.ID)
		if err == nil && r.State == ReplayRunning {
			err = advance(ctx, w, &r, reader)
		}
		if err == nil {
			r, err = collectOne[Replay](ctx, w.tx, selectReplays+`WHERE id = $1`, r.ID)
		}
		if err == nil {
			replay = r
		}
		return err
	})
	return replay, err
}

func advance(ctx context.Context, w *BatchWriter, r *Replay, reader *Rereader) error {
	next, err := nextStretch(ctx, w.tx, r, `FOR UPDATE OF b`)
	if err != nil {
		return err
	}
	if next == nil {
		return endReplay(ctx, w.tx, r.ID, ReplayDone, "")
	}
	// A dismissal must not slip in between reading a dead letter and replacing it.
	if _, err := w.tx.Exec(ctx, lockProblems, r.Stream); err != nil {
		return err
	}
	x := &rereading{stretch: next, tx: w.tx, replay: r, reader: reader}
	swap := newSwap(x, w)
	if err = x.run(ctx, swap); err == nil {
		err = swap.finish(ctx)
	}
	if err != nil {
		return fmt.Errorf("replay seq %d to %d: %w", next.firstSeq, next.nextSeq-1, err)
	}
	return nil
}

// Preview is Advance for a replay from Plan. It changes only r, and ends at a batch that is still in flight.
func (s Replays) Preview(ctx context.Context, r *Replay, reader *Rereader) error {
	return s.db.snapshot(ctx, func(tx pgx.Tx) error {
		next, err := nextStretch(ctx, tx, r, "")
		if err != nil && !errors.Is(err, ErrUnfinishedBatch) {
			return err
		}
		if next == nil {
			r.State, r.Cursor = ReplayDone, r.NextSeq
			return nil
		}
		x := &rereading{stretch: next, tx: tx, replay: r, reader: reader}
		r.Cursor = min(next.nextSeq, r.NextSeq)
		return x.run(ctx, dryRun{&r.Changes})
	})
}

// openAsSelected holds for the dead letters that a selection by dead letters takes.
const openAsSelected = `stream = $1 AND dismissal_id IS NULL AND $2 IN ('', device) AND $3 IN ('', code) AND seq >= $4 AND seq < $5`

// nextStretch returns the next batches that may hold selected messages, or nil.
func nextStretch(ctx context.Context, tx pgx.Tx, r *Replay, locking string) (*stretch, error) {
	from, wanted := r.Cursor, r.Selection
	if wanted.ByDeadLetters() {
		err := tx.QueryRow(ctx, `SELECT coalesce(min(seq), $5) FROM reckon.dead_letters WHERE `+openAsSelected,
			r.Stream, wanted.Device, wanted.Code, from, r.NextSeq).Scan(&from)
		if err != nil {
			return nil, fmt.Errorf("find the next dead letter: %w", err)
		}
	}
	if from >= r.NextSeq {
		return nil, nil
	}
	type candidate struct {
		ID, SegmentID, Rows, Bytes int64
		Finished                   bool
	}
	window := Window{wanted.From, wanted.To}
	candidates, err := collect[candidate](ctx, tx, `
		SELECT id, segment_id, next_seq - first_seq + facts + dead_letters, bytes, state = 'reconciled' FROM reckon.batches
		WHERE stream = $1 AND first_seq >= coalesce((SELECT max(first_seq) FROM reckon.batches WHERE stream = $1 AND first_seq <= $2), 0)
			AND next_seq > $2 AND first_seq < $3 AND last_arrival >= $4 AND first_arrival < $5
		ORDER BY first_seq LIMIT $6`, r.Stream, from, r.NextSeq, window.from(), window.to(), stretchBatches)
	if err != nil || len(candidates) == 0 {
		return nil, err
	}
	taken := candidates[0]
	if !taken.Finished {
		return nil, ErrUnfinishedBatch
	}
	for _, c := range candidates[1:] {
		c.Rows, c.Bytes = c.Rows+taken.Rows, c.Bytes+taken.Bytes
		if !c.Finished || c.ID != taken.ID+1 || c.SegmentID != taken.SegmentID || c.Rows > stretchRows || c.Bytes > stretchBytes {
			break
		}
		taken = c
	}
	return loadStretch(ctx, tx, r.Stream, candidates[0].ID, taken.ID, locking)
}
