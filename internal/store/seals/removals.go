package seals

import (
	"context"

	"reckon/internal/store/pg"
)

// DroppedBefore returns the hour before which retention has begun to drop a range's facts. It takes the database's
// word.
func DroppedBefore(ctx context.Context, q pg.Querier, stream string, r Range) (before Hour, err error) {
	err = q.QueryRow(ctx, `
		SELECT coalesce(max(substring(body FROM '"before":(-?\d{1,15})')::bigint), $3) FROM reckon.seal_log
		WHERE stream = $1 AND kind = 'drop' AND ref >= $2`, stream, r.NextSeq, firstHour).Scan(&before)
	return before, err
}

// ReleasedBelow returns the seq below which the log says that retention has removed the messages. It takes the
// database's word.
func ReleasedBelow(ctx context.Context, q pg.Querier, stream string) (seq int64, err error) {
	err = q.QueryRow(ctx, `SELECT coalesce(max(ref), 0) FROM reckon.seal_log WHERE stream = $1 AND kind = 'expiry'`,
		stream).Scan(&seq)
	return seq, err
}

// LastDrop returns the stream's latest entry about dropped facts, or one of no kind. It takes the database's word.
func LastDrop(ctx context.Context, q pg.Querier, stream string) (Entry, error) {
	entries, err := readEntries(ctx, q, `position = (
		SELECT max(position + 0) FROM reckon.seal_log WHERE stream = $1 AND kind = 'drop' AND ref = (
			SELECT max(ref) FROM reckon.seal_log WHERE stream = $1 AND kind = 'drop'))`, stream)
	return append(entries, Entry{})[0], err
}

// ExpiredBelow returns the seq below which a stream's segments have expired.
func ExpiredBelow(ctx context.Context, q pg.Querier, stream string) (seq int64, err error) {
	err = q.QueryRow(ctx, `
		SELECT coalesce(max(next_seq), 0) FROM reckon.segments
		WHERE stream = $1 AND expired_at IS NOT NULL`, stream).Scan(&seq)
	return seq, err
}
