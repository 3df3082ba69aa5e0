package bench

import (
	"flag"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/internal/health/status"
	"reckon/internal/pipeline/pipelinetest"
)

var historyDays = flag.Int("history-days", 365, "days in the longer history; the shorter has a tenth of them")

// withHistory returns a stream that has run for some days. An oven has sent its temperature each minute. Each hour,
// one of 25 meters has sent 40 values, so the oven's rollups lie a page or more apart, as in a plant.
func withHistory(b *testing.B, days int) *pipelinetest.Rig {
	rig := pipelinetest.New(b, `{batch: {max_messages: 5000}}`)
	began := time.Now()
	// These days fill one batch.
	const daysAtOnce = 3
	for left := days; left > 0; left -= daysAtOnce {
		rig.Exec(`INSERT INTO reckon.landing (stream, topic, payload, arrived_at)
			SELECT 'plant', topic, convert_to(payload::text, 'UTF8'), $3::timestamptz - ago * interval '1 minute' FROM (
				SELECT ago, 'oven' AS topic, json_build_object('temp', ago % 977) AS payload
				FROM generate_series($1::int * 1440 + 1, $2::int * 1440) ago
				UNION ALL
				SELECT ago, 'meter-' || ago / 60 % 25, (SELECT json_object_agg('s' || s, ago + s) FROM generate_series(1, 40) s)
				FROM generate_series($1::int * 1440 + 1, $2::int * 1440, 60) ago
			) sent ORDER BY ago DESC`, max(left-daysAtOnce, 0), left, began)
		rig.Drain()
		rig.RollUp()
	}
	require.NoError(b, rig.Books().Settle(b.Context(), pipelinetest.Stream))
	// Rollups that are made in bulk lie by signal. Those that are made as time passes lie in order of time.
	rig.Exec(`CREATE INDEX by_hour ON reckon.signal_hours (hour);
		CLUSTER reckon.signal_hours USING by_hour; DROP INDEX reckon.by_hour`)
	packed, err := rig.Compression().Run(b.Context(), time.Duration(rig.Config.Compression.After))
	require.NoError(b, err)
	rig.Exec(`VACUUM ANALYZE`)
	fmt.Printf("Loaded %d days in %s, and compressed %d chunks.\n",
		days, time.Since(began).Round(time.Second), packed.Compressed)
	return rig
}

// BenchmarkHistory asks the same questions of two streams, of which one has ten times the history.
func BenchmarkHistory(b *testing.B) {
	for _, days := range []int{*historyDays / 10, *historyDays} {
		rig := withHistory(b, days)
		today := time.Now().Truncate(24 * time.Hour)
		ask := func(name string, rows int, sql string, args ...any) {
			b.Run(fmt.Sprintf("%s in %dd", name, days), func(b *testing.B) {
				for b.Loop() {
					require.EqualValues(b, rows, rig.Int(sql, args...))
				}
			})
		}
		ask("resample", days, `SELECT count(time_avg) FROM reckon.resample('plant', 'oven', 'temp', $1, $2, '1 day')`,
			today.AddDate(0, 0, 1-days), today.AddDate(0, 0, 1))
		// The meter had no reading in the day before, so the search for its last one goes further back.
		ask("resample of a rare signal", 1,
			`SELECT count(time_avg) FROM reckon.resample('plant', 'meter-0', 's1', $1, $2, '1 hour')`,
			today.AddDate(0, 0, 3), today.AddDate(0, 0, 3).Add(time.Hour))
		const valueAt = `SELECT count(value) FROM reckon.value_at('plant', $1)`
		ask("value_at now", 1001, valueAt, time.Now())
		ask("value_at midway", 1001, valueAt, today.AddDate(0, 0, -days/2))
		b.Run(fmt.Sprintf("status in %dd", days), func(b *testing.B) {
			for b.Loop() {
				read, err := status.Read(b.Context(), rig.Config, rig.DB.DB,
					status.Options{Streams: []string{pipelinetest.Stream}, Totals: true})
				require.NoError(b, err)
				require.EqualValues(b, days*(1440+24), read.Streams[0].Stored)
			}
		})
	}
}
