package landing

import (
	"context"
	"time"

	"reckon/internal/store/pg"
)

// The ways in which a broker numbers a session's packets. Until one is known, it is empty.
const (
	Consecutive = "consecutive"
	Irregular   = "irregular"
)

// Position is how far the broker's numbering of the session's packets has come.
type Position struct {
	Numbering string
	// PacketID is 0 until one is seen. Landed is how many messages the session had landed with it.
	PacketID, Landed int64
}

// Session is what is known of the broker's session before a connection.
type Session struct {
	Position
	// LandedNow is how many messages the session has landed.
	LandedNow int64
	// Granted are the filters that the broker granted at QoS 1.
	Granted []string
	// LastMessage is when the session last brought a message, as near as is known.
	LastMessage time.Time
	// Dropped says whether the broker has counted drops since then.
	Dropped bool
	// Shared says whether the broker gave the session to a guest in the last day.
	Shared bool
	// QoS0 and Counted are those of the Absence.
	QoS0, Counted bool
}

// Session reads what is known of the session.
func (l *Lease) Session(ctx context.Context) (s Session, err error) {
	err = l.fenced(ctx, "read the session", func(tx pg.Tx, absence Absence) error {
		s.QoS0, s.Counted = absence.QoS0, absence.Counted
		return tx.QueryRow(ctx, `
			SELECT numbering, packet_id, packet_landed, landed, granted, last_message,
				EXISTS (SELECT FROM reckon.gap_log
					WHERE stream = $2 AND kind = 'broker_dropped' AND coalesce(ended_at, 'infinity') >= last_message - $3::interval),
				coalesce(shared_at > now() - interval '1 day', false)
			FROM reckon.intake_sessions JOIN reckon.intake_leases USING (key),
				least(now(), heard_at, greatest(
					(SELECT last_landed_at FROM reckon.streams WHERE name = $2),
					(SELECT max(landed_at) FROM reckon.receipts WHERE stream = $2))) AS last_message
			WHERE key = $1`, l.key, l.claim.Stream, backlogAge).
			Scan(&s.Numbering, &s.PacketID, &s.Landed, &s.LandedNow, &s.Granted, &s.LastMessage, &s.Dropped, &s.Shared)
	})
	return s, err
}

// backlogAge allows for the time that a full queue takes to land, since its drops are counted before that.
const backlogAge = 10 * time.Minute

// updateSession sets columns of the session's row. The arguments are numbered from $2.
func (l *Lease) updateSession(ctx context.Context, doing, set string, args ...any) error {
	return l.fenced(ctx, doing, func(tx pg.Tx, _ Absence) error {
		_, err := tx.Exec(ctx, `UPDATE reckon.intake_sessions SET `+set+` WHERE key = $1`, append([]any{l.key}, args...)...)
		return err
	})
}

// SavePosition records a position.
func (l *Lease) SavePosition(ctx context.Context, p Position) error {
	return l.updateSession(ctx, "record the session's packet id",
		`numbering = $2, packet_id = $3, packet_landed = $4`, p.Numbering, p.PacketID, p.Landed)
}

// RecordNewSession records that the broker had no session. The next Attached is told so, whichever worker calls it.
func (l *Lease) RecordNewSession(ctx context.Context) error {
	return l.updateSession(ctx, "record the new session", `is_new = true, granted = '{}', numbering = '', packet_id = 0`)
}

// RecordGranted records the filters that the session has at QoS 1.
func (l *Lease) RecordGranted(ctx context.Context, filters []string) error {
	return l.updateSession(ctx, "record the session's subscriptions", `granted = coalesce($2::text[], '{}')`, filters)
}

// RecordShared records that the broker gave the session to a guest.
func (l *Lease) RecordShared(ctx context.Context) error {
	return l.updateSession(ctx, "record that the session goes by login", `shared_at = now()`)
}

// BlameRestore reports whether the database was restored or replaced since the stream's last message. If so, a jump in
// the packet ids shows what the copy lacks, and is recorded as that.
func (l *Lease) BlameRestore(ctx context.Context) (restored bool, err error) {
	err = l.fenced(ctx, "look for a restore", func(tx pg.Tx, _ Absence) error {
		var since time.Time
		err := tx.QueryRow(ctx, `
			SELECT since, EXISTS (SELECT FROM reckon.gap_log
				WHERE stream = $1 AND kind IN ('restored', 'database_replaced') AND detected_at >= since)
			FROM reckon.last_landed($1) since`, l.claim.Stream).Scan(&since, &restored)
		if err != nil || !restored {
			return err
		}
		_, err = tx.Exec(ctx, `CALL reckon.note_restore($1, $2, $2, $3)`, l.claim.Stream, since,
			"The database went back in time, as after a restore or a failover: "+
				"the broker's packet ids show that it delivered messages which this copy lacks.")
		return err
	})
	return restored, err
}

// Taken is a sign that another client has used the session.
type Taken struct {
	Since time.Time
	// Missing is how many messages it got, or 0 if that is not known.
	Missing int64
	Detail  string
}

// RecordTaken adds a gap that ends now, or extends one that ended in the last five minutes.
func (l *Lease) RecordTaken(ctx context.Context, t Taken) error {
	return l.fenced(ctx, "record that the session was taken", func(tx pg.Tx, absence Absence) error {
		_, err := tx.Exec(ctx, `
			WITH extended AS (
				UPDATE reckon.gap_log SET ended_at = $3, missing = nullif(coalesce(missing, 0) + $4, 0)
				WHERE stream = $1 AND kind = 'session_taken'
					AND coalesce(ended_at, 'infinity') > $3::timestamptz - interval '5 minutes'
				RETURNING id)
			INSERT INTO reckon.gap_log (stream, kind, started_at, ended_at, missing, detail)
			SELECT $1, 'session_taken', least($2, $3), $3, nullif($4::bigint, 0), $5 WHERE NOT EXISTS (SELECT FROM extended)`,
			l.claim.Stream, t.Since, absence.Now, t.Missing, t.Detail)
		return err
	})
}
