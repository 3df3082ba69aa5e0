// Package names changes the names of devices and signals in every table that has them, and removes signals. Packages
// repair/rename and repair/drop decide what is done, and keep the seals in step.
package names

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/jackc/pgx/v5"

	"reckon/internal/model"
	"reckon/internal/store/pg"
)

// Names are those of one stream, within a transaction. Whoever changes them holds the lock on the stream's results.
type Names struct {
	Tx     pg.Tx
	Stream string
}

// Signal is a row of the table signals.
type Signal struct {
	ID     int64  `json:"-"`
	Device string `json:"device"`
	Name   string `json:"signal"`
	Unit   string `json:"-"`
}

const selectSignals = `SELECT id, device, name, coalesce(unit, '') FROM reckon.signals s WHERE stream = $1 `

// Signals returns a device's signals, or unless name is empty only the one of that name.
func (n Names) Signals(ctx context.Context, device, name string) ([]Signal, error) {
	return pg.Collect[Signal](ctx, n.Tx, selectSignals+`AND device = $2 AND $3 IN ('', name) ORDER BY id`,
		n.Stream, device, name)
}

// EmptySignals returns the signals of a device, or with "" of all, that have neither facts nor rollups. An hour whose
// facts a replay has taken away is no rollup, though its row waits for the schedule to remove it.
func (n Names) EmptySignals(ctx context.Context, device string) ([]Signal, error) {
	return pg.Collect[Signal](ctx, n.Tx, selectSignals+`AND $2 IN ('', device) AND CASE
		WHEN (SELECT true FROM reckon.signal_hours h WHERE signal_id = s.id AND (dropped OR NOT EXISTS (
			SELECT FROM reckon.stale_hours t WHERE (t.signal_id, t.hour) = (h.signal_id, h.hour))) LIMIT 1) THEN false
		ELSE (SELECT true FROM reckon.facts WHERE signal_id = s.id LIMIT 1) IS NULL END
		ORDER BY device, name`, n.Stream, device)
}

// Put gives signals the names that they have here.
func (n Names) Put(ctx context.Context, signals []Signal) error {
	var ids []int64
	var devices, names []string
	for _, s := range signals {
		ids, devices, names = append(ids, s.ID), append(devices, s.Device), append(names, s.Name)
	}
	_, err := n.Tx.Exec(ctx, `
		UPDATE reckon.signals s SET device = u.device, name = u.name
		FROM unnest($1::bigint[], $2::text[], $3::text[]) u (id, device, name)
		WHERE s.id = u.id AND s.id = ANY ($1)`, ids, devices, names)
	return err
}

// signalTables are those that have rows about a signal, beside its facts.
var signalTables = []string{"signal_hours", "dropped_parts", "stale_hours", "signal_sources", "shortfalls"}

// Remove deletes signals that have no facts. The caller holds the rollups' lock.
func (n Names) Remove(ctx context.Context, signals []Signal) error {
	var ids []int64
	for _, s := range signals {
		ids = append(ids, s.ID)
	}
	var steps pgx.Batch
	steps.Queue(`SET LOCAL reckon.dropping = 'on'`)
	for _, table := range signalTables {
		steps.Queue(`DELETE FROM reckon.`+table+` WHERE signal_id = ANY ($1)`, ids)
	}
	steps.Queue(`DELETE FROM reckon.first_names WHERE id = ANY ($1)`, ids)
	steps.Queue(`DELETE FROM reckon.signals WHERE id = ANY ($1)`, ids)
	return n.Tx.SendBatch(ctx, &steps).Close()
}

// Stamp makes every worker look the stream's names up again, and read again a batch that it has begun.
func (n Names) Stamp(ctx context.Context) error {
	_, err := n.Tx.Exec(ctx, `
		INSERT INTO reckon.name_stamps VALUES ($1, $2) ON CONFLICT (stream) DO UPDATE SET stamp = $2`,
		n.Stream, 1+rand.Int64N(math.MaxInt64))
	return err
}

// Obstacles is the work under way that would not follow a change of names.
type Obstacles struct {
	// OldWorker is the host of a live worker of the first release, which reads no aliases and no stamp, or empty.
	OldWorker string
	// Replay is the stream's running replay or 0, and ReplayDevice the device that it selects.
	Replay       int64
	ReplayDevice string
}

// Obstacles returns those that there are now.
func (n Names) Obstacles(ctx context.Context) (Obstacles, error) {
	return pg.CollectOne[Obstacles](ctx, n.Tx, `
		SELECT coalesce((SELECT min(host) FROM reckon.workers
			WHERE pid IS NULL AND seen_at > now() - interval '30 seconds'), ''),
			coalesce(max(id), 0), coalesce(max(selection ->> 'device'), '')
		FROM reckon.replays WHERE stream = $1 AND state = 'running'`, n.Stream)
}

// RequireNewWorkers refuses a change that a live worker would not notice.
func (o Obstacles) RequireNewWorkers() error {
	if o.OldWorker == "" {
		return nil
	}
	return model.Refuse(
		"the worker on %s is of an older release, and would go on writing under the old names; upgrade it first",
		o.OldWorker)
}
