package seals

import (
	"context"
	"time"

	"reckon/internal/store/pg"
)

// Act is a row of act_log.
type Act struct {
	ID            int64     `json:"id"`
	At            time.Time `json:"at"`
	Stream        string    `json:"stream,omitempty"`
	Kind          string    `json:"kind"`
	Ref           *int64    `json:"ref,omitempty"`
	Name          string    `json:"name"`
	Authenticated bool      `json:"authenticated,omitempty"`
	DatabaseUser  string    `json:"database_user,omitempty"`
	Reason        string    `json:"reason,omitempty"`
	Detail        string    `json:"detail"`
}

// A time that JSON cannot hold was put there by hand, and must not stop the sealing.
const selectActs = `
	SELECT id, least(greatest(at, '0002-01-01'), '9999-01-01'), coalesce(stream, ''), kind, ref, name, authenticated,
		coalesce(database_user, ''), reason, detail
	FROM reckon.act_log a `

// Acts returns all acts as they are now.
func Acts(ctx context.Context, q pg.Querier) ([]Act, error) {
	return pg.Collect[Act](ctx, q, selectActs+`ORDER BY id`)
}

// Acts do not commit in the order of their ids, so each is looked for.
func unsealedActs(ctx context.Context, q pg.Querier) ([]Entry, error) {
	acts, err := pg.Collect[Act](ctx, q, selectActs+`
		WHERE NOT EXISTS (SELECT FROM reckon.seal_log WHERE stream = '' AND kind = 'act' AND ref = a.id) ORDER BY id`)
	entries := make([]Entry, len(acts))
	for i := range acts {
		acts[i].At = acts[i].At.UTC()
		entries[i] = Entry{Kind: KindAct, AsFound: acts[i].DatabaseUser == "", Act: &acts[i]}
	}
	return entries, err
}

// ActOf returns the id of the act that made a replay or a write-off, or 0 if that was deleted by hand.
func ActOf(ctx context.Context, q pg.Querier, kind string, ref int64) (id int64, err error) {
	err = q.QueryRow(ctx, `SELECT coalesce(max(id), 0) FROM reckon.act_log WHERE kind = $1 AND ref = $2`, kind, ref).
		Scan(&id)
	return id, err
}

// Record names a row that reports show, such as a replay's.
type Record struct {
	Stream, Kind string
	Ref          int64
}

// UnlikeTheirActs returns the records that no longer say what the list of acts says of them, or are gone. The end
// of a silence that was cut short goes by the act that did so. The records of a dropped stream went with it, and
// those of an apply and of a silence's end have no reason. A report tells by a silence's time whether it
// was given only afterwards. Only a later rename or merge can have moved a record to another device.
func UnlikeTheirActs(ctx context.Context, q pg.Querier) ([]Record, error) {
	return pg.Collect[Record](ctx, q, `
		WITH recorded AS MATERIALIZED (
			SELECT (reckon.act_of(t)).* FROM reckon.rules t
			UNION ALL SELECT (reckon.act_of(t)).* FROM reckon.settings t
			UNION ALL SELECT (reckon.act_of(t)).* FROM reckon.replays t
			UNION ALL SELECT (reckon.act_of(t)).* FROM reckon.write_offs t
			UNION ALL SELECT (reckon.act_of(t)).* FROM reckon.dismissals t
			UNION ALL SELECT (reckon.act_of(t)).* FROM reckon.silences t
			UNION ALL SELECT (reckon.act_of(t)).* FROM reckon.import_log t
		), pairs AS MATERIALIZED (
			SELECT true AS listed, at, stream, kind, ref, name, reason, detail FROM reckon.act_log a
			WHERE ref IS NOT NULL AND NOT EXISTS (
				SELECT FROM reckon.act_log WHERE kind = 'drop' AND stream = a.stream AND id > a.id)
			UNION ALL SELECT false, at, stream COLLATE "C", kind, ref, name, reason, detail FROM recorded
		), compared AS MATERIALIZED (
			SELECT stream, kind, ref, bool_and(listed) = bool_or(listed) OR min(name) <> max(name) OR min(said) <> max(said)
				OR min(reason) <> max(reason) AND kind NOT IN ('apply', 'silence_end')
				OR min(at) <> max(at) AND kind = 'silence' AS other
			FROM pairs, LATERAL (
				SELECT CASE WHEN kind = 'silence' AND ref IN (SELECT ref FROM reckon.act_log WHERE kind = 'silence_end')
					THEN regexp_replace(detail, ' to \S*$', '') ELSE detail END AS said) lasting
			WHERE kind IN ('apply', 'replay', 'write_off', 'dismiss', 'silence', 'silence_end', 'import')
			GROUP BY stream, kind, ref
		), moved AS (
			SELECT stream, 'silence' AS kind, id AS ref, device FROM reckon.silences WHERE first_device IS NOT NULL
			UNION ALL SELECT stream, 'dismiss', id, device FROM reckon.dismissals WHERE first_device IS NOT NULL
		)
		SELECT coalesce(stream, ''), kind, ref FROM compared WHERE other
		UNION SELECT stream, kind, ref FROM moved m WHERE coalesce(device, '') = '' OR NOT EXISTS (
			SELECT FROM reckon.act_log WHERE kind IN ('rename', 'merge') AND stream = m.stream
				AND id > (SELECT max(id) FROM reckon.act_log WHERE kind = m.kind AND ref = m.ref))
		ORDER BY 1, 2, 3`)
}
