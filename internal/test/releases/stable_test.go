package releases

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const readingColumns = `time, stream, device, signal, value, value_text, quality, time_source, seq, unit`

// stable holds the names that docs/sql.md promises. A device's state moves with the clock.
var stable = map[string]string{
	"readings": readingColumns,
	"latest":   readingColumns,
	"facts":    `time, signal_id, value, value_text, quality, seq`,
	"signals":  `id, stream, device, name, type, unit, declared, created_at`,
	"devices":  `stream, device, last_seen, state IS NOT NULL AS has_state`,
	"landing":  `stream, topic, payload, arrived_at, client_ts, qos, retain, properties`,
	"messages": `stream, seq, stream_ts, arrived_at, archived_at,
		client_ts, topic, payload, qos, retain, batch_id, outcome, raw_topic, properties, source_text`,
	"open_dead_letters": `stream, seq, arrived_at, topic, device, code, reason, payload`,
	"archive":           `seq`,
	"dead_letters":      `seq`,
	"books": `stream, minute, messages, pending, in_flight, stored,
		partial, dead, ignored, duplicate, written_off, expired, facts, dead_letters, cold`,
	"reconciliation()": `stream, balanced, received, pending, archived, expired,
		in_flight, stored, partial, dead, ignored, duplicate, facts, gaps, written_off, cold`,
	"gaps": `stream, device, kind, started_at, ended_at, missing, detail`,
	"acts": `at, id, stream, kind, by, name, authenticated, database_user, reason, detail`,

	"rollups":                          `stream, device, signal, hour, count, min, max, avg, first, last`,
	"value_at('plant', '2100-01-01Z')": readingColumns,
	"resample('plant', 'oven/1', 'temp', '2026-03-02Z', '2026-03-03Z', '6 hours')": `time, count, min, max, avg,
		first, last, time_avg, increase`,
	"state_durations('plant', 'oven/1', 'mode', '2026-03-02Z', '2026-03-03Z')": `state, duration, entries`,
}

func selectStable(name string) string {
	return fmt.Sprintf(`SELECT to_jsonb(r) AS row FROM (SELECT %s FROM reckon.%s) r`, stable[name], name)
}

// stableRows returns a line for each row: its relation, a tab, and the row as JSON.
func stableRows(t *testing.T, conn *pgx.Conn) string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(stable)) {
		rows := column(t, conn, `SELECT row::text FROM (`+selectStable(name)+`) rows`)
		require.NotEmpty(t, rows, name)
		for _, row := range rows {
			fmt.Fprintf(&text, "%s\t%s\n", name, row)
		}
	}
	return text.String()
}

// assertStableRows lets a row have more columns than it had.
func assertStableRows(t *testing.T, conn *pgx.Conn, recorded string) {
	before := map[string][]string{}
	for line := range strings.Lines(recorded) {
		name, row, _ := strings.Cut(line, "\t")
		before[name] = append(before[name], row)
	}
	for name, rows := range before {
		require.Contains(t, stable, name)
		now := `WITH now AS MATERIALIZED (` + selectStable(name) + `) `
		assert.Len(t, column(t, conn, now+`SELECT row::text FROM now`), len(rows), name)
		assert.Empty(t, column(t, conn,
			now+`SELECT old FROM unnest($1::text[]) old WHERE NOT EXISTS (SELECT FROM now WHERE row @> old::jsonb)`, rows),
			"%s no longer shows these rows", name)
	}
}
