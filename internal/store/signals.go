package store

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"reckon/internal/decode"
)

// cachedSignals bounds the cache. What it forgets is looked up again.
const cachedSignals = 300_000

type signalKey struct{ device, name string }

type signal struct {
	ID       int64
	Type     decode.Type
	Unit     string
	Declared bool
}

// learn takes in what a fact shows of its signal, and reports whether that is news.
func (s *signal) learn(f *decode.Fact) bool {
	before := *s
	if f.Declared || s.Declared || s.Type == decode.Integer && f.Type == decode.Float {
		s.Type, s.Declared = f.Type, f.Declared
	}
	if f.Unit != "" {
		s.Unit = f.Unit
	}
	return *s != before
}

// signalCache gives signals their ids. Its user holds the lock on the stream's results, so nobody
// else adds a signal between the look and the INSERT, and no id is ever drawn in vain.
type signalCache struct {
	known        map[signalKey]*signal
	rulesVersion int
	// unsaved means that the cache holds changes of the open transaction.
	unsaved bool
}

// renew forgets the declared types of earlier rules, which another worker may have replaced.
func (c *signalCache) renew(rulesVersion int) {
	if rulesVersion != c.rulesVersion {
		*c = signalCache{rulesVersion: rulesVersion}
	}
}

// resolve points each fact at its signal, and keeps the table signals up to date.
func (c *signalCache) resolve(ctx context.Context, tx pgx.Tx, stream string, facts []pendingFact) error {
	if c.known == nil || len(c.known) > cachedSignals {
		c.known = map[signalKey]*signal{}
	}
	var unknown []*pendingFact
	for i := range facts {
		f := &facts[i]
		key := signalKey{f.Device, f.Signal}
		if f.signal = c.known[key]; f.signal == nil {
			f.signal = &signal{}
			c.known[key], c.unsaved = f.signal, true
			unknown = append(unknown, f)
		}
	}
	if err := loadSignals(ctx, tx, stream, unknown); err != nil {
		return fmt.Errorf("look up signals: %w", err)
	}
	changed := map[*signal]struct{}{}
	for i := range facts {
		if f := &facts[i]; f.signal.learn(&f.Fact) {
			changed[f.signal], c.unsaved = struct{}{}, true
		}
	}
	return saveSignals(ctx, tx, changed)
}

// loadSignals fills in the signal of each fact, and creates it from that fact if it is new.
func loadSignals(ctx context.Context, tx pgx.Tx, stream string, firsts []*pendingFact) error {
	if len(firsts) == 0 {
		return nil
	}
	var devices, names, types, units []string
	var declared []bool
	for _, f := range firsts {
		devices, names = append(devices, f.Device), append(names, f.Signal)
		types, units, declared = append(types, string(f.Type)), append(units, f.Unit), append(declared, f.Declared)
	}
	rows, err := tx.Query(ctx, `
		WITH wanted AS MATERIALIZED (
			SELECT w.*, s.id, s.type AS known_type, s.unit AS known_unit, s.declared AS known_declared
			FROM unnest($2::text[], $3::text[], $4::text[], $5::text[], $6::boolean[]) WITH ORDINALITY w (device, name, type, unit, declared, place)
			LEFT JOIN LATERAL (SELECT * FROM reckon.signals WHERE stream = $1 AND device = w.device AND name = w.name LIMIT 1) s ON true
		), created AS (
			INSERT INTO reckon.signals (stream, device, name, type, unit, declared)
			SELECT $1, device, name, type, nullif(unit, ''), declared FROM wanted WHERE id IS NULL ORDER BY place
			RETURNING id, device, name, type, unit, declared
		)
		SELECT device, name, id, known_type, coalesce(known_unit, ''), known_declared FROM wanted WHERE id IS NOT NULL
		UNION ALL
		SELECT device, name, id, type, coalesce(unit, ''), declared FROM created`,
		stream, devices, names, types, units, declared)
	if err != nil {
		return err
	}
	waiting := make(map[signalKey]*signal, len(firsts))
	for _, f := range firsts {
		waiting[signalKey{f.Device, f.Signal}] = f.signal
	}
	var key signalKey
	var found signal
	_, err = pgx.ForEachRow(rows, []any{&key.device, &key.name, &found.ID, &found.Type, &found.Unit, &found.Declared}, func() error {
		*waiting[key] = found
		return nil
	})
	return err
}

func saveSignals(ctx context.Context, tx pgx.Tx, changed map[*signal]struct{}) error {
	if len(changed) == 0 {
		return nil
	}
	var ids []int64
	var types, units []string
	var declared []bool
	for s := range changed {
		ids, types, units, declared = append(ids, s.ID), append(types, string(s.Type)), append(units, s.Unit), append(declared, s.Declared)
	}
	// A guess that another worker has widened is not narrowed again.
	_, err := tx.Exec(ctx, `
		UPDATE reckon.signals s SET unit = coalesce(nullif(c.unit, ''), s.unit), declared = c.declared,
			type = CASE WHEN s.type = 'float' AND NOT s.declared AND NOT c.declared THEN s.type ELSE c.type END
		FROM unnest($1::bigint[], $2::text[], $3::text[], $4::boolean[]) c (id, type, unit, declared)
		WHERE s.id = c.id`, ids, types, units, declared)
	return err
}
