package retention_test

import (
	"fmt"
	"testing"
	"time"

	"reckon/internal/model"
	"reckon/internal/pipeline/pipelinetest"
	"reckon/internal/store/pg"
	"reckon/internal/store/replays"
	"reckon/internal/store/storetest"
	"reckon/internal/test/testenv"
)

const (
	plant = pipelinetest.Stream
	day   = 24 * time.Hour
)

func TestMain(m *testing.M) { testenv.Main(m) }

var operator = model.Signature{By: "test", Reason: "A test."}

// site is a stream whose rollups, replays and retention run without Temporal.
type site struct {
	*pipelinetest.Rig
	t *testing.T
	// start is a midnight, some months ago, at which a chunk of a hypertable starts.
	start time.Time
}

func newSite(t *testing.T, keys string) *site {
	start := time.Unix(0, 0).UTC().Add((time.Since(time.Unix(0, 0)) - 100*day).Truncate(7 * day))
	return &site{pipelinetest.New(t, keys), t, start}
}

func (s *site) apply(keys string) { s.Rig = pipelinetest.On(s.t, s.DB, keys) }

// at is a payload with these fields, measured this long after the start.
func (s *site) at(after time.Duration, fields string) string {
	return fmt.Sprintf(`{"ts":%d,%s}`, s.start.Add(after).UnixMilli(), fields)
}

func request(wanted model.Selection) replays.Request {
	return replays.Request{Stream: plant, Selection: wanted, Signature: operator}
}

func (s *site) resample(signal string, from, to time.Time, length time.Duration) ([]step, error) {
	return pg.Collect[step](s.t.Context(), s.SQL, `SELECT * FROM reckon.resample($1, 'kiln', $2, $3, $4, $5)`,
		plant, signal, from, to, length)
}

func (s *site) rows(sql string, args ...any) []string {
	s.t.Helper()
	return storetest.Column[string](s.DB, sql, args...)
}

func (s *site) isHypertable() bool {
	return s.Int(`SELECT count(*) FROM pg_inherits WHERE inhparent = 'reckon.facts'::regclass`) > 0
}
