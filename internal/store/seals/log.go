package seals

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/mod/sumdb/tlog"

	"reckon/internal/store/pg"
)

// The last entry of each block of the log is an index of the others. It is sealed like them, so a reader can skip a
// block that is about other times without trusting the database's word for that.
const (
	blockLevel = 10
	blockSize  = 1 << blockLevel
	indexSpans = 16
)

// LockStream is held by whoever seals a stream's rows or changes sealed ones. It comes before the log's own lock.
func LockStream(ctx context.Context, tx pg.Tx, stream string) error {
	return pg.Lock(ctx, tx, "seal", stream)
}

// Append adds entries to the log, after the acts that it lacks, so that a change never comes before its cause. It holds
// the log's lock until the transaction ends, so do what is slow first.
func Append(ctx context.Context, tx pg.Tx, entries ...Entry) error {
	if err := pg.Lock(ctx, tx, "seal_log", ""); err != nil {
		return err
	}
	w := logWriter{tx: tx, hashes: storedHashes{ctx, tx, map[int64][]byte{}}}
	var installation string
	err := tx.QueryRow(ctx, `
		SELECT (SELECT coalesce(max(position) + 1, 0) FROM reckon.seal_log), date_trunc('second', clock_timestamp()), id
		FROM reckon.installation`).Scan(&w.size, &w.now, &installation)
	if err != nil {
		return fmt.Errorf("find the end of the seals' log: %w", err)
	}
	first, err := unsealedActs(ctx, tx)
	if err != nil {
		return fmt.Errorf("read the acts: %w", err)
	}
	if w.size == 0 {
		first = append([]Entry{{Kind: KindStart, Installation: installation}}, first...)
	}
	for _, e := range append(first, entries...) {
		if err := w.add(ctx, &e); err != nil {
			return fmt.Errorf("append to the seals' log: %w", err)
		}
	}
	return w.flush(ctx)
}

type logWriter struct {
	tx      pg.Tx
	size    int64
	now     time.Time
	hashes  storedHashes
	pending pgx.Batch
}

func (w *logWriter) add(ctx context.Context, e *Entry) error {
	e.At = w.now.UTC()
	body, err := json.Marshal(e)
	if err != nil {
		return err
	}
	names, err := json.Marshal(spell(e.Names))
	if err != nil {
		return err
	}
	hashes, err := tlog.StoredHashes(w.size, body, w.hashes)
	if err != nil {
		return err
	}
	var joined []byte
	for _, hash := range hashes {
		joined = append(joined, hash[:]...)
	}
	w.pending.Queue(`
		INSERT INTO reckon.seal_log (position, ref, stream, kind, hashes, body, names)
		VALUES ($1, $2, $3, $4, $5, $6, nullif($7::text, '{}')::jsonb)`,
		w.size, e.ref(), e.Stream, e.Kind, joined, string(body), string(names))
	w.hashes.known[w.size] = joined
	if w.size++; w.size%blockSize == blockSize-1 {
		return w.addIndex(ctx)
	}
	return nil
}

func (w *logWriter) addIndex(ctx context.Context) error {
	if err := w.flush(ctx); err != nil {
		return err
	}
	block, err := readEntries(ctx, w.tx, `position > $1`, w.size-blockSize)
	if err != nil {
		return err
	}
	index := Entry{Kind: kindIndex}
	var touched []Hours
	for i := range block {
		if touched = append(touched, block[i].Touches()); block[i].isTimeless() {
			index.Timeless = append(index.Timeless, block[i].Position)
		}
	}
	index.Hours = Hours{}.With(touched...).Cover(indexSpans)
	return w.add(ctx, &index)
}

func (w *logWriter) flush(ctx context.Context) error {
	pending := w.pending
	w.pending = pgx.Batch{}
	return w.tx.SendBatch(ctx, &pending).Close()
}

// storedHashes reads the hashes that are stored with the entries. One that was deleted by hand reads as zeros, so that
// sealing and replays go on while verify fails.
type storedHashes struct {
	ctx   context.Context
	q     pg.Querier
	known map[int64][]byte
}

func (s storedHashes) ReadHashes(indexes []int64) ([]tlog.Hash, error) {
	place := func(index int64) (position int64, offset int) {
		level, n := tlog.SplitStoredHashIndex(index)
		return (n+1)<<level - 1, level * tlog.HashSize
	}
	var wanted []int64
	for _, index := range indexes {
		if position, _ := place(index); s.known[position] == nil {
			wanted = append(wanted, position)
		}
	}
	if len(wanted) > 0 {
		rows, err := readRows(s.ctx, s.q, `position = ANY ($1)`, wanted)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			s.known[row.Position] = row.Hashes
		}
	}
	hashes := make([]tlog.Hash, len(indexes))
	for i, index := range indexes {
		if position, offset := place(index); offset < len(s.known[position]) {
			copy(hashes[i][:], s.known[position][offset:])
		}
	}
	return hashes, nil
}

type logRow struct {
	Position     int64
	Hashes, Body []byte
}

// entry returns one of no kind if the row was spoilt by hand.
func (r logRow) entry() Entry {
	e := Entry{Position: r.Position}
	if json.Unmarshal(r.Body, &e) != nil || !e.fitsItsKind() {
		return Entry{Position: r.Position}
	}
	return e
}

func readRows(ctx context.Context, q pg.Querier, where string, args ...any) ([]logRow, error) {
	rows, err := pg.Collect[logRow](ctx, q, `
		SELECT position, hashes, body FROM reckon.seal_log WHERE `+where+` ORDER BY position`, args...)
	if err != nil {
		return nil, fmt.Errorf("read the seals' log: %w", err)
	}
	return rows, nil
}

func readEntries(ctx context.Context, q pg.Querier, where string, args ...any) ([]Entry, error) {
	rows, err := readRows(ctx, q, where, args...)
	entries := make([]Entry, len(rows))
	for i, row := range rows {
		entries[i] = row.entry()
	}
	return entries, err
}

// Since returns the entries from a position on that are about a stream, and the acts among them.
func Since(ctx context.Context, q pg.Querier, stream string, position int64) ([]Entry, error) {
	return readEntries(ctx, q, `position >= $1 AND (stream || '' = $2 OR kind || '' = 'act')`, position, stream)
}

// Ranges returns up to limit sealed ranges that hold any of some messages, in order. It takes the database's word.
func Ranges(ctx context.Context, q pg.Querier, stream string, fromSeq, toSeq int64, limit int) ([]*Sealed, error) {
	entries, err := readEntries(ctx, q, `stream = $1 AND kind = 'rows' AND ref = ANY (ARRAY(
		SELECT DISTINCT ref FROM reckon.seal_log WHERE stream = $1 AND kind = 'rows' AND ref < $3 AND ref >= coalesce((
			SELECT max(ref) FROM reckon.seal_log WHERE stream = $1 AND kind = 'rows' AND ref <= $2), 0)
		ORDER BY ref LIMIT $4))`, stream, fromSeq, toSeq, limit)
	var ranges []*Sealed
	known := map[Range]*Sealed{}
	for i := range entries {
		if e := &entries[i]; known[e.Range] != nil {
			known[e.Range].Apply(e)
		} else if e.Range.NextSeq > fromSeq {
			known[e.Range] = NewSealed(e)
			ranges = append(ranges, known[e.Range])
		}
	}
	return ranges, err
}
