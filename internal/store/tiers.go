package store

import (
	"context"
	"fmt"
	"time"

	"reckon/internal/store/pg"
)

// Holding is the room that a table takes with its parts and indexes, and about how many rows it has.
type Holding struct{ Bytes, Rows int64 }

// Tiers is what each place that keeps the past holds, for all streams together.
type Tiers struct {
	// Facts leaves out those that are compressed.
	Archive, Facts, Rollups, Batches, Minutes Holding
}

// Tiers goes by PostgreSQL's statistics, so it reads no table.
func (e Examination) Tiers(ctx context.Context) (Tiers, error) {
	held, err := pg.Collect[Holding](ctx, e.db, `
		SELECT coalesce(sum(pg_total_relation_size(c.oid)), 0)::bigint,
			coalesce(sum(CASE
				WHEN c.relpages > 0 AND c.reltuples > 0
					THEN c.reltuples / c.relpages * pg_relation_size(c.oid) / current_setting('block_size')::int
				WHEN pg_relation_size(c.oid) > 0 THEN pg_stat_get_live_tuples(c.oid) END), 0)::bigint
		FROM unnest('{reckon.archive, reckon.facts, reckon.signal_hours, reckon.batches, reckon.minutes}'::regclass[])
				WITH ORDINALITY t (id, place),
			LATERAL (SELECT t.id::oid UNION ALL SELECT inhrelid FROM pg_inherits WHERE inhparent = t.id) part (id)
			JOIN pg_class c ON c.oid = part.id
		GROUP BY t.place ORDER BY t.place`)
	if err != nil {
		return Tiers{}, fmt.Errorf("read the sizes of Reckon's tables: %w", err)
	}
	return Tiers{Archive: held[0], Facts: held[1], Rollups: held[2], Batches: held[3], Minutes: held[4]}, nil
}

// Volume is what a stream added within Recent, which is a day unless the stream is younger.
type Volume struct {
	Stream                                           string
	Messages, Facts, Minutes, Batches, HourlySignals int64
	Recent                                           time.Duration
	HasImports                                       bool
}

// Daily scales an amount that was added within Recent to a day. An import is no sign of a rate, so a young stream that
// has had one is not taken to go on like that.
func (v Volume) Daily(amount float64) float64 {
	if v.HasImports {
		return amount
	}
	return amount * 24 / v.Recent.Hours()
}

// Volumes returns a row for each stream that has received anything. It costs no more as the streams age.
func (e Examination) Volumes(ctx context.Context) ([]Volume, error) {
	volumes, err := pg.Collect[Volume](ctx, e.db, `
		SELECT n.stream, day.messages, day.facts, day.minutes,
			coalesce(s.next_batch - (SELECT id FROM reckon.batches WHERE stream = n.stream AND first_seq >= (
				SELECT min(first_seq) FROM reckon.minutes WHERE stream = n.stream AND minute > since
			) ORDER BY first_seq LIMIT 1), 0),
			(SELECT ceil(count(*) / greatest(count(DISTINCT hour), extract(epoch FROM recent) / 3600))::bigint
			FROM reckon.signal_hours WHERE stream_id = s.id AND live_seq IS NOT NULL AND hour > since AND hour <= now()),
			recent, EXISTS (SELECT FROM reckon.import_log WHERE stream = n.stream)
		FROM reckon.stream_names n LEFT JOIN reckon.streams s ON s.name = n.stream,
			LATERAL (SELECT now() - interval '24 hours' AS since, least(
				(SELECT min(minute) FROM reckon.minutes WHERE stream = n.stream),
				(SELECT min(minute) FROM reckon.receipts WHERE stream = n.stream)) AS began) edges,
			LATERAL (SELECT least(greatest(now() - began, '1 minute'), '24 hours') AS recent) span,
			LATERAL (SELECT coalesce(sum(messages), 0)::bigint AS messages, coalesce(sum(facts), 0)::bigint AS facts,
				count(*) AS minutes FROM reckon.books WHERE stream = n.stream AND minute > since) day
		WHERE began IS NOT NULL ORDER BY n.stream`)
	if err != nil {
		return nil, fmt.Errorf("read the streams' volumes: %w", err)
	}
	return volumes, nil
}
