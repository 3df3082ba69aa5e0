package problems_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/model"
	"reckon/internal/pipeline/pipelinetest"
	"reckon/internal/store/pg"
	"reckon/internal/store/problems"
	"reckon/internal/store/storetest"
	"reckon/internal/test/testenv"
)

// The payload is a dead letter under the first rules, and a fact under the second.
const (
	floodPayload = "5"
	refusing     = `{routes: [{topic: "#", signals: {value: {max: 1}}}]}`
	accepting    = `{routes: [{topic: "#", signals: {value: {max: 9}}}]}`
)

// statistics are what the planner may know of the tables when a flood begins.
var statistics = map[string]string{
	"missing": `SELECT`,
	"of another stream": `
		INSERT INTO reckon.problems (stream, device, code, reason, open, first_seq, last_seq, first_seen, last_seen)
		SELECT 'other', n, 'no_route', '', 1, n, n, now(), now() FROM generate_series(1, 20) n;
		INSERT INTO reckon.dead_letters SELECT n, 1, now(), 'other', n, 'no_route', '' FROM generate_series(1, 20) n;
		ANALYZE reckon.problems, reckon.dead_letters`,
	"of empty pages": `
		INSERT INTO reckon.problems (stream, device, code, reason, open, first_seq, last_seq, first_seen, last_seen)
		VALUES ('other', '', '', '', 1, 0, 0, now(), now());
		INSERT INTO reckon.dead_letters VALUES (0, 1, now(), 'other', '', '', '');
		DELETE FROM reckon.problems; DELETE FROM reckon.dead_letters;
		ANALYZE reckon.problems, reckon.dead_letters`,
}

func newFloodRig(t testing.TB, settings, known string) *pipelinetest.Rig {
	rig := pipelinetest.New(t, settings)
	rig.Exec(`ALTER TABLE reckon.problems SET (autovacuum_enabled = off);
		ALTER TABLE reckon.dead_letters SET (autovacuum_enabled = off)`)
	rig.Exec(statistics[known])
	return rig
}

func landFlood(rig *pipelinetest.Rig, messages, devices int) {
	rig.Exec(`INSERT INTO reckon.landing (stream, topic, payload)
		SELECT $1, 'meter' || n % $3, $4 FROM generate_series(1, $2::int) n`,
		pipelinetest.Stream, messages, devices, []byte(floodPayload))
}

func replayUnder(t testing.TB, rig *pipelinetest.Rig, settings string) {
	pipelinetest.On(t, rig.DB, settings).Replay(model.Selection{All: true}, knownFault)
}

// rowsRead counts what has been read of the two tables and their indexes. A session reports that when it ends.
func rowsRead(t *testing.T, rig *pipelinetest.Rig) int64 {
	rig.Reset()
	testenv.Eventually(t, "the sessions have ended", func() bool {
		return storetest.Value[bool](rig.DB, `SELECT NOT EXISTS (
			SELECT FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'reckon')`)
	})
	return rig.Int(`
		SELECT sum(seq_tup_read + (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes WHERE relid = t.relid))::bigint
		FROM pg_stat_user_tables t WHERE relname IN ('problems', 'dead_letters')`)
}

func TestTheWorkOfAFloodGrowsOnlyWithItsSize(t *testing.T) {
	const devices = 500
	for known := range statistics {
		t.Run(known, func(t *testing.T) {
			t.Parallel()
			rig, before := newFloodRig(t, refusing, known), int64(0)
			step := func(name string, wantOpen int, do func()) {
				do()
				after := rowsRead(t, rig)
				assert.Less(t, after-before, int64(60*devices), "rows read by %s", name)
				assert.EqualValues(t, wantOpen,
					rig.Int(`SELECT sum(open)::bigint FROM reckon.problems WHERE stream = $1`, pipelinetest.Stream), name)
				before = after
			}
			flood := func() { landFlood(rig, devices, devices); rig.Drain() }
			step("new problems", devices, flood)
			step("known problems", 2*devices, flood)
			step("a replay that mends", 0, func() { replayUnder(t, rig, accepting) })
			step("a replay that breaks", 2*devices, func() { replayUnder(t, rig, refusing) })
			step("a recount", 2*devices, func() {
				rig.Exec(`UPDATE reckon.problems SET open = 7`)
				require.NoError(t, rig.Write(t.Context(), func(tx pg.Tx) error {
					return problems.Recount(t.Context(), tx, pipelinetest.Stream)
				}))
			})
			step("a flood that was dismissed in flight", 0, func() {
				rig.Exec(`UPDATE reckon.problems SET open = 0, dismissal_id = 1, dismissed_before = 1e6`)
				flood()
			})
			assert.EqualValues(t, devices,
				rig.Int(`SELECT max(id) - min(id) + 1 FROM reckon.problems WHERE stream = $1`, pipelinetest.Stream),
				"a known problem drew an id")
		})
	}
}

// BenchmarkFlood compares 200,000 invalid messages from 20,000 devices with as many good ones, as they arrive and in
// a replay. The replay of the good ones changes every fact, and that of the invalid ones mends every dead letter.
func BenchmarkFlood(b *testing.B) {
	const tenfold = `{routes: [{topic: "#", signals: {value: {scale: 10}}}]}`
	for known := range statistics {
		b.Run(known, func(b *testing.B) {
			measure := func(settings string) (live, replayed float64) {
				rig := newFloodRig(b, settings, known)
				landFlood(rig, 200_000, 20_000)
				began := time.Now()
				rig.Drain()
				live = time.Since(began).Seconds()
				replayUnder(b, rig, tenfold)
				return live, time.Since(began).Seconds() - live
			}
			for b.Loop() {
				good, goodReplay := measure(accepting)
				invalid, invalidReplay := measure(refusing)
				b.ReportMetric(good, "good-s")
				b.ReportMetric(invalid/good, "invalid/good")
				b.ReportMetric(goodReplay, "good-replay-s")
				b.ReportMetric(invalidReplay/goodReplay, "invalid/good-replay")
			}
		})
	}
}
