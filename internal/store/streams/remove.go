package streams

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"reckon/internal/store/pg"
)

// Contents counts what a stream has, mostly by its books, so that this is quick at any size.
type Contents struct {
	// Known means that it has had rules. Otherwise it is only a name under which rows have landed.
	Known bool `json:"-"`
	// Messages are those in PostgreSQL, and Waiting those of them that have not been read.
	Messages    int64 `json:"messages"`
	Waiting     int64 `json:"waiting"`
	Facts       int64 `json:"facts"`
	DeadLetters int64 `json:"dead_letters"`
	Devices     int64 `json:"devices"`
	Signals     int64 `json:"signals"`
	// Tokens are those that reach only this stream, and are not revoked.
	Tokens int64 `json:"tokens"`
	// Replay is the running one, or 0. Intake means that a worker holds its session on a broker.
	Replay int64 `json:"-"`
	Intake bool  `json:"-"`
}

// ContentsOf returns a stream's, or ErrNotFound.
func ContentsOf(ctx context.Context, q pg.Querier, stream string) (Contents, error) {
	return pg.CollectOne[Contents](ctx, q, `
		SELECT configured, b.*, (SELECT count(*) FROM reckon.device_slots WHERE stream = $1),
			(SELECT count(*) FROM reckon.signals WHERE stream = $1),
			(SELECT count(*) FROM reckon.tokens WHERE stream = $1 AND revoked_at IS NULL),
			(SELECT coalesce(max(id), 0) FROM reckon.replays WHERE stream = $1 AND state = 'running'),
			EXISTS (SELECT FROM reckon.intake_sessions JOIN reckon.intake_leases USING (key)
				WHERE stream = $1 AND holder IS NOT NULL AND expires_at > now())
		FROM reckon.stream_names, (
			SELECT coalesce(sum(messages - expired - written_off), 0)::bigint, coalesce(sum(pending + in_flight), 0)::bigint,
				coalesce(sum(facts), 0)::bigint, coalesce(sum(dead_letters), 0)::bigint
			FROM reckon.books WHERE stream = $1) b
		WHERE stream = $1`, stream)
}

// OwnTables lose all the rows that name a stream when it is removed, in this order. A test finds one that is missing.
var OwnTables = []string{
	"aliases", "append_keys", "audits", "batches", "cold_faults", "cold_files", "cold_folders", "cold_verdicts",
	"counters", "coverage_cursors", "dead_letters", "device_pages", "device_rules", "device_slots", "dismissals",
	"erasures", "extents", "fact_drops", "fingerprints", "first_names", "gap_log", "import_log", "import_rows",
	"imported_runs", "imports", "jobs", "kept_messages", "merged_hours", "metadata", "outcome_runs", "problems",
	"rebirth_requests", "replays", "resolved_dead_letters", "rollup_progress", "rules", "seal_checks", "seal_reviews",
	"shortfalls", "signals", "silences", "write_offs",
	// Deleting a minute writes a correction.
	"minutes", "book_corrections", "settled_books",
}

// LockAll waits for all work on a stream, and keeps more from starting until the transaction ends.
func LockAll(ctx context.Context, tx pg.Tx, stream string) error {
	_, err := tx.Exec(ctx, `
		SELECT pg_advisory_xact_lock(hashtext('reckon.results'), id) FROM reckon.streams WHERE name = $1`, stream)
	if err == nil {
		err = Lock(ctx, tx, stream)
	}
	for _, job := range []string{"rules", "merge", "rollups", "seal"} {
		if err == nil {
			err = pg.Lock(ctx, tx, job, stream)
		}
	}
	return err
}

// Remove deletes all that a stream has, except its acts and the seals' log. The caller holds LockAll, and commits soon
// afterwards, since the archive of all streams is then locked.
func Remove(ctx context.Context, tx pg.Tx, stream string) error {
	const itsSignals = ` WHERE signal_id = ANY (ARRAY(SELECT id FROM reckon.signals WHERE stream = $1))`
	var steps pgx.Batch
	steps.Queue(`SELECT set_config('reckon.dropping', 'on', true), set_config('reckon.merging', 'on', true)`)
	steps.Queue(pg.AllowDecompression)
	for _, table := range []string{"facts", "signal_hours", "dropped_parts", "stale_hours", "signal_sources"} {
		steps.Queue(`DELETE FROM reckon.`+table+itsSignals, stream)
	}
	for _, table := range OwnTables {
		steps.Queue(`DELETE FROM reckon.`+table+` WHERE stream = $1`, stream)
	}
	for _, statement := range []string{
		// A session outlives its stream at the broker. Its filters are kept, so that the next stream with that client id
		// can unsubscribe from them.
		`WITH sessions AS (
			UPDATE reckon.intake_sessions SET stream = '', granted = '{}', is_new = false, packet_id = 0, packet_landed = 0
			WHERE stream = $1 RETURNING key),
		counters AS (DELETE FROM reckon.drop_counters WHERE key IN (TABLE sessions))
		UPDATE reckon.intake_leases SET holder = NULL, connected = false, landed = 0, heard_at = NULL, qos0_at = NULL
		WHERE key IN (TABLE sessions)`,
		// An alert that fires is left for its check to end, so that its receivers hear of that.
		`DELETE FROM reckon.alerts a WHERE stream = $1 AND stream <> '' AND resolved_at IS NOT NULL
			AND NOT EXISTS (SELECT FROM reckon.deliveries WHERE alert_id = a.id AND delivered_at IS NULL)`,
		// In one statement, so that a row which lands meanwhile keeps its receipt.
		`WITH gone AS (DELETE FROM reckon.landing WHERE stream = $1) DELETE FROM reckon.receipts WHERE stream = $1`,
		`DELETE FROM reckon.streams WHERE name = $1`,
	} {
		steps.Queue(statement, stream)
	}
	if err := tx.SendBatch(ctx, &steps).Close(); err != nil {
		return fmt.Errorf("delete the rows: %w", err)
	}
	return dropSegments(ctx, tx, stream)
}

// dropSegments keeps the rows of the table segments, with no stream, since the next segment's id follows from them.
func dropSegments(ctx context.Context, tx pg.Tx, stream string) (err error) {
	// Each attempt gives way after half a second, and giving up would waste all the deleting.
	const attempts = 240
	for range attempts {
		err = pgx.BeginFunc(ctx, tx, func(tx pgx.Tx) error {
			_, err := tx.Exec(ctx, `
				SELECT reckon.drop_segment(id) FROM reckon.segments WHERE stream = $1 AND expired_at IS NULL`, stream)
			return err
		})
		if pg.SQLState(err) != pg.LockNotAvailable {
			break
		}
	}
	if err != nil {
		return fmt.Errorf("drop its part of the archive, which a long query may be holding: %w", err)
	}
	_, err = tx.Exec(ctx, `
		UPDATE reckon.segments SET stream = '', first_seq = 0, next_seq = 0, tidied = true, merged = true
		WHERE stream = $1`, stream)
	return err
}
