//go:build community

package compression_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/internal/model"
	"reckon/internal/pipeline/pipelinetest"
	"reckon/internal/store/compression"
	"reckon/internal/store/storetest"
	"reckon/internal/test/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const (
	plant = pipelinetest.Stream
	week  = 7 * 24 * time.Hour
)

// longAgo lies early in a chunk, which begins on a Thursday.
var longAgo = time.Unix((time.Now().Unix()/int64(week.Seconds())-8)*int64(week.Seconds()), 0).Add(time.Hour)

type site struct {
	*pipelinetest.Rig
	t testing.TB
}

// rules reads a message's time from ts, and multiplies the signal Current.
func rules(scale int) string {
	return fmt.Sprintf(`{batch: {max_messages: 2000},
		routes: [{topic: "#", time: ts, signals: {Current: {scale: %d}}}]}`, scale)
}

func newSite(t testing.TB) *site {
	s := &site{pipelinetest.New(t, rules(1)), t}
	edition := storetest.Value[string](s.DB, `SHOW timescaledb.license`)
	require.Equal(t, "timescale", edition, "this is not the community edition")
	return s
}

// send delivers a message for each second from a time on. Each arrives at its own time, and has two values.
func (s *site) send(from time.Time, seconds int) {
	s.land(from, seconds)
	s.Drain()
}

func (s *site) land(from time.Time, seconds int) {
	s.Exec(`INSERT INTO reckon.landing (stream, topic, payload, arrived_at)
		SELECT 'plant', 'pump',
			convert_to(json_build_object('ts', at, 'Current', i % 97 + 1, 'Voltage', i % 7)::text, 'UTF8'), at
		FROM generate_series(0, $2::int - 1) i, LATERAL (SELECT $1::timestamptz + i * interval '1 second') t (at)`,
		from, seconds)
}

func (s *site) compress() compression.Outcome {
	s.t.Helper()
	outcome, err := s.Compression().Run(s.t.Context(), week)
	require.NoError(s.t, err)
	return outcome
}

// rescale changes the rules, and replays the messages that arrived in a range.
func (s *site) rescale(scale int, from, to time.Time) {
	s.t.Helper()
	s.Rig = pipelinetest.On(s.t, s.DB, rules(scale))
	s.Replay(model.Selection{From: from, To: to}, model.Signature{By: "test", Reason: "A wrong scale."})
}

// looseRows counts the facts that lie outside compressed blocks.
func (s *site) looseRows() (rows int64) {
	for _, chunk := range storetest.Column[string](s.DB, `SELECT show_chunks('reckon.facts')::text`) {
		rows += s.Int(`SELECT count(*) FROM ONLY ` + chunk)
	}
	return rows
}
