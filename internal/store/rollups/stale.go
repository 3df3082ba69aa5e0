package rollups

import (
	"context"
	"time"

	"reckon/internal/model"
	"reckon/internal/store/pg"
)

// Changes gathers the hours whose facts a transaction adds or removes behind the cursor's back.
type Changes map[signalHour]int32

type signalHour struct{ signal, unixHour int64 }

// Add notes one fact.
func (c Changes) Add(signal int64, at time.Time) {
	c[signalHour{signal, at.Truncate(time.Hour).Unix()}]++
}

// Save marks the hours as stale, and forgets them. It must run in the transaction that changed the facts.
func (c Changes) Save(ctx context.Context, tx pg.Tx, streamID int32) error {
	if len(c) == 0 {
		return nil
	}
	var signals, hours []int64
	var facts []int32
	for h, count := range c {
		signals, hours, facts = append(signals, h.signal), append(hours, h.unixHour), append(facts, count)
	}
	clear(c)
	_, err := tx.Exec(ctx, `
		INSERT INTO reckon.stale_hours (stream_id, signal_id, hour, facts)
		SELECT $1, signal_id, to_timestamp(hour), facts
		FROM unnest($2::bigint[], $3::bigint[], $4::integer[]) changed (signal_id, hour, facts)`,
		streamID, signals, hours, facts)
	return err
}

// DoubtBatch marks as stale the hours that may have facts of a batch, for when those were lost or altered.
func DoubtBatch(ctx context.Context, tx pg.Tx, stream string, id int64) error {
	_, err := tx.Exec(ctx, `
		INSERT INTO reckon.stale_hours (stream_id, signal_id, hour, facts)
		SELECT s.id, h.signal_id, h.hour, 0
		FROM reckon.streams s JOIN reckon.batches b ON b.stream = s.name, unnest(b.fact_times) days, reckon.signal_hours h
		WHERE s.name = $1 AND b.id = $2 AND h.stream_id = s.id AND h.hour >= lower(days) AND h.hour < upper(days)
			AND h.live_seq < b.next_seq AND h.last_seq >= b.first_seq`, stream, id)
	return err
}

// DoubtHours is DoubtBatch for a loss that only a seal shows: that of some messages' facts, within whole hours.
func DoubtHours(ctx context.Context, tx pg.Tx, stream string, seqs model.SeqRange, hours model.Window) error {
	_, err := tx.Exec(ctx, `
		INSERT INTO reckon.stale_hours (stream_id, signal_id, hour, facts)
		SELECT s.id, h.signal_id, h.hour, 0 FROM reckon.streams s JOIN reckon.signal_hours h ON h.stream_id = s.id
		WHERE s.name = $1 AND h.hour >= $2 AND h.hour < $3 AND h.last_seq >= $4 AND h.live_seq < $5`,
		stream, hours.From, hours.To, seqs.First, seqs.Next)
	return err
}

// takeStale removes the notes of a step's worth of the earliest stale hours.
const takeStale = `
	WITH noted AS (
		SELECT signal_id, hour, sum(facts) + coalesce((
			SELECT facts FROM reckon.signal_hours h WHERE (h.signal_id, h.hour) = (n.signal_id, n.hour)), 0) AS facts
		FROM (SELECT * FROM reckon.stale_hours WHERE stream_id = $1 ORDER BY hour LIMIT $2) n GROUP BY signal_id, hour
	), taken AS (
		SELECT signal_id, hour FROM (SELECT *, sum(facts) OVER (ORDER BY hour, signal_id) - facts AS ahead FROM noted) n
		WHERE ahead < $3
	), removed AS (
		DELETE FROM reckon.stale_hours s USING taken t WHERE (s.signal_id, s.hour) = (t.signal_id, t.hour)
	)
	SELECT array_agg(signal_id), array_agg(hour), min(hour), max(hour) + interval '1 hour' FROM taken HAVING count(*) > 0`

// An hour that is all dropped is its own dropped part, which is set apart when it gains live facts.
const workOutAfresh = `
	WITH hours AS MATERIALIZED (
		SELECT signal_id, hour, (
			SELECT a FROM reckon.hour_afresh($1, t.signal_id, t.hour, $2, $5, $6) a) AS afresh
		FROM unnest($3::bigint[], $4::timestamptz[]) t (signal_id, hour)
	), set_apart AS (
		INSERT INTO reckon.dropped_parts SELECT h.* FROM hours JOIN reckon.signal_hours h USING (signal_id, hour)
		WHERE h.live_seq IS NULL AND (afresh).live_seq IS NOT NULL
	), whole_again AS (
		DELETE FROM reckon.dropped_parts d USING hours t
		WHERE (d.signal_id, d.hour) = (t.signal_id, t.hour) AND (afresh).live_seq IS NULL
	), emptied AS (
		DELETE FROM reckon.signal_hours h USING hours t
		WHERE (h.signal_id, h.hour) = (t.signal_id, t.hour) AND (afresh).hour IS NULL
	)
	INSERT INTO reckon.signal_hours SELECT (afresh).* FROM hours WHERE (afresh).hour IS NOT NULL` + replaceHour

// refresh works out some stale hours again, and reports whether there were any. The facts are read in a later statement
// than the notes, so a replay's note is never removed before its facts are seen.
func refresh(ctx context.Context, tx pg.Tx, at position) (found bool, err error) {
	type hours struct {
		Signals  []int64
		Hours    []time.Time
		From, To time.Time
	}
	stale, err := pg.CollectOptional[hours](ctx, tx, takeStale, at.StreamID, stepHours, stepFacts)
	if err != nil || stale == nil {
		return false, err
	}
	_, err = tx.Exec(ctx, workOutAfresh, at.StreamID, at.NextSeq, stale.Signals, stale.Hours, stale.From, stale.To)
	return true, err
}
