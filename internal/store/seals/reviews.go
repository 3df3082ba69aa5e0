package seals

import (
	"context"

	"reckon/internal/store/pg"
)

// Review is a sealed range to look at again, because a replay is changing it or because it is in doubt.
type Review struct {
	FirstSeq, NextSeq, FirstKey, LastKey int64
	// Replay is 0 for a doubt.
	Replay int64
	// Suspects are the hours whose facts differed from their seal before the replay came.
	Suspects []Hour
	// Passed means that the replay will change the range no further.
	Passed bool
}

func reviews(ctx context.Context, q pg.Querier, where string, args ...any) ([]Review, error) {
	return pg.Collect[Review](ctx, q, `
		SELECT first_seq, next_seq, first_key, last_key, coalesce(replay_id, 0), suspect_hours, NOT EXISTS (
			SELECT FROM reckon.replays p
			WHERE p.id = replay_id AND p.state = 'running' AND p.cursor_seq < least(r.next_seq, p.next_seq))
		FROM reckon.seal_reviews r WHERE stream = $1 AND `+where, args...)
}

// Replaying returns the ranges that replays have changed, and that have yet to be sealed again.
func Replaying(ctx context.Context, q pg.Querier, stream string) ([]Review, error) {
	return reviews(ctx, q, `replay_id IS NOT NULL ORDER BY first_seq`, stream)
}

// Doubted returns the ranges in doubt that were looked at longest ago.
func Doubted(ctx context.Context, q pg.Querier, stream string, limit int) ([]Review, error) {
	return reviews(ctx, q, `replay_id IS NULL ORDER BY looked_at LIMIT $2`, stream, limit)
}

// SaveReview puts a range on the list, in place of what was there for it.
func SaveReview(ctx context.Context, tx pg.Tx, stream string, r Range, replay int64, suspects []Hour) error {
	_, err := tx.Exec(ctx, `
		INSERT INTO reckon.seal_reviews (stream, first_seq, next_seq, replay_id, suspect_hours, first_key, last_key)
		VALUES ($1, $2, $3, nullif($4::bigint, 0), coalesce($5::bigint[], '{}'), $6, $7)
		ON CONFLICT (stream, first_seq) DO UPDATE
		SET replay_id = excluded.replay_id, suspect_hours = excluded.suspect_hours, looked_at = excluded.looked_at`,
		stream, r.FirstSeq, r.NextSeq, replay, suspects, r.FirstKey, r.LastKey)
	return err
}

// EndReview takes a range off the list.
func EndReview(ctx context.Context, tx pg.Tx, stream string, firstSeq int64) error {
	_, err := tx.Exec(ctx, `DELETE FROM reckon.seal_reviews WHERE stream = $1 AND first_seq = $2`, stream, firstSeq)
	return err
}
