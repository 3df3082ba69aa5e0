package bench

import (
	"flag"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/internal/flow"
)

var streamCount = flag.Int("streams", 100, "how many streams BenchmarkStreams has")

// quietFeeds returns a feed of one topic for each of count streams.
func quietFeeds(count int) []traffic {
	feeds := []traffic{{"plant", 1, 1}}
	for i := 1; i < count; i++ {
		feeds = append(feeds, traffic{fmt.Sprint("site", i), 1, 1})
	}
	return feeds
}

// BenchmarkStreams sends each of many streams a message a second.
func BenchmarkStreams(b *testing.B) {
	s, feeds := newServers(b, largeWindow), quietFeeds(*streamCount)
	r := newReckon(s, 1, feeds...)
	connections := func() int64 {
		return r.Int(`
			SELECT count(*) FROM pg_stat_activity WHERE application_name = 'reckon' AND datname = current_database()`)
	}
	ours := connections()
	worker := r.StartWorker()
	time.Sleep(5 * time.Second)
	var most int64
	pids := map[string]int{"worker": worker.PID(), "postgres": s.postgres.PID(), "temporal": s.temporal.PID()}
	before, start := map[string]time.Duration{}, time.Now()
	for name, pid := range pids {
		before[name] = cpuTime(pid)
	}
	reportDelays(b, r.trickle(feeds, int(length.Seconds()), time.Second, func() { most = max(most, connections()-ours) }))
	for name, pid := range pids {
		b.ReportMetric(100*float64(cpuTime(pid)-before[name])/float64(time.Since(start)), name+"-%core")
	}
	b.ReportMetric(float64(most), "connections")
	b.ReportMetric(peakMB(b, worker.PID()), "MB")
}

// BenchmarkQuietBesideBacklog sends a stream five messages a second while another drains ten values a message.
func BenchmarkQuietBesideBacklog(b *testing.B) {
	s, hot, quiet := newServers(b, largeWindow), traffic{"plant", 1000, 10}, traffic{"yard", 1, 1}
	r := newReckon(s, 1, hot, quiet)
	s.publish(hot.messages(1, 1+*backlog))
	r.StartWorker()
	reportDelays(b, r.trickle([]traffic{quiet}, *backlog/10_000, 200*time.Millisecond, func() {}))
	require.False(b, r.has(hot, *backlog), "the backlog was gone before the measurement ended")
}

// BenchmarkSmallBatch measures what a batch of one message costs Temporal, beyond what it uses while idle.
func BenchmarkSmallBatch(b *testing.B) {
	builds := map[string]string{"reckon": ""}
	if *otherBuild != "" {
		builds["against"] = *otherBuild
	}
	for name, binary := range builds {
		b.Run(name, func(b *testing.B) {
			s, feeds := newServers(b, largeWindow), quietFeeds(4)
			r := newBuild(s, binary, 1, feeds...)
			r.StartWorker()
			time.Sleep(3 * time.Second)
			// used returns Temporal's CPU time while work runs, as a share of one core, and for how long it ran.
			used := func(work func()) (share, seconds float64) {
				cpu, start := cpuTime(s.temporal.PID()), time.Now()
				work()
				return float64(cpuTime(s.temporal.PID())-cpu) / float64(time.Since(start)), time.Since(start).Seconds()
			}
			idle, _ := used(func() { time.Sleep(*length / 4) })
			batches := r.Int(`SELECT count(*) FROM reckon.batches`)
			busy, seconds := used(func() { r.trickle(feeds, int(length.Seconds()), time.Second, func() {}) })
			batches = r.Int(`SELECT count(*) FROM reckon.batches`) - batches
			temporal := r.Temporal()
			run, err := temporal.DescribeWorkflow(b.Context(),
				temporal.BatchID(flow.BatchRef{Stream: "plant", Batch: 2}), "")
			require.NoError(b, err)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric((busy-idle)*seconds/float64(batches), "temporal-s/batch")
			b.ReportMetric(float64(run.RawResponse.GetWorkflowExecutionInfo().GetHistorySizeBytes()), "history-B/batch")
		})
	}
}
