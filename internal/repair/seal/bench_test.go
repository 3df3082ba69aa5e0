package seal_test

import (
	"flag"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/internal/model"
	"reckon/internal/pipeline/pipelinetest"
)

var benchMessages = flag.Int("messages", 100_000, "messages of ten values each, spread over 100 hours")

func BenchmarkVerify(b *testing.B) {
	s := &site{pipelinetest.New(b, `{batch: {max_messages: 1000}}`), b}
	var sealing time.Duration
	for hour := range 100 {
		s.Exec(`INSERT INTO reckon.landing (stream, topic, payload, arrived_at)
			SELECT 'plant', 'line/' || i % 100,
				convert_to((SELECT json_object_agg('v' || n, i + n / 10.0) FROM generate_series(1, 10) n)::text, 'UTF8'),
				$2::timestamptz + interval '1 hour' * (i::float8 / $1::int)
			FROM generate_series(0, $1::int - 1) i`, *benchMessages/100, hours(hour, hour).From)
		s.Drain()
		start := time.Now()
		s.seal()
		sealing += time.Since(start)
	}
	s.Exec(`VACUUM ANALYZE`)
	verify := func(window model.Window) func(*testing.B) {
		return func(b *testing.B) {
			var facts int64
			for b.Loop() {
				result := s.verifyIn(window)
				require.True(b, result.Verified)
				facts += result.Streams[0].Facts
			}
			b.ReportMetric(float64(facts)/b.Elapsed().Seconds(), "facts/s")
			b.ReportMetric(float64(*benchMessages*10)/sealing.Seconds(), "sealed-facts/s")
		}
	}
	b.Run("all", verify(model.Window{}))
	b.Run("ten hours", verify(hours(50, 60)))
	b.Run("one hour", verify(hours(50, 51)))
	s.Expire()
	b.Run("all, expired", verify(model.Window{}))
}
