package bench

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"reckon/internal/store/storetest"
)

// series is the rates of several runs.
type series []float64

func (s series) median() float64 {
	sorted := slices.Sorted(slices.Values(s))
	return (sorted[(len(s)-1)/2] + sorted[len(s)/2]) / 2
}

func (s *series) add(name string, run drained) {
	*s = append(*s, run.rate)
	fmt.Printf("  %-9s %6.0f msg/s, %3.0f MB; CPU µs per message:%s\n", name, run.rate, run.peakMB, run.cpu)
}

func (s series) report(b *testing.B, name string) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(s.median(), name+"-msg/s")
	fmt.Printf("  %s: median %.0f, from %.0f to %.0f\n", name, s.median(), slices.Min(s), slices.Max(s))
}

// BenchmarkDrain gives the same queued backlog in turns to this build, and to the -against and -telegraf binaries.
func BenchmarkDrain(b *testing.B) {
	for _, scenario := range []struct {
		name             string
		feed             traffic
		window, messages int
		// version is Reckon's mqtt.version. Telegraf speaks only 3.1.1.
		version string
	}{
		{"one-value", plantFeed, largeWindow, *backlog, ""},
		{"ten-values", traffic{"plant", 1000, 10}, largeWindow, *backlog / 2, ""},
		{"window-20", plantFeed, 20, *backlog / 5, ""},
		{"mqtt5-at-20", plantFeed, 20, *backlog / 2, "5"},
	} {
		b.Run(scenario.name, func(b *testing.B) {
			s := newServers(b, scenario.window)
			s.mqttVersion = scenario.version
			var ours, others, theirs series
			for range *runs {
				r := newReckon(s, 1, scenario.feed)
				ours.add("reckon", s.drain(r, 1, 1+scenario.messages, scenario.feed))
				r.Balanced("plant")
				if *otherBuild != "" {
					other := newBuild(s, *otherBuild, 1, scenario.feed)
					others.add("against", s.drain(other, 1, 1+scenario.messages, scenario.feed))
					other.Run(0, "reconcile")
				}
				if *telegrafPath != "" {
					theirs.add("telegraf", s.drain(newTelegraf(s, scenario.feed), 1, 1+scenario.messages, scenario.feed))
				}
			}
			ours.report(b, "reckon")
			if *otherBuild != "" {
				others.report(b, "against")
				b.ReportMetric(ours.median()/others.median(), "against-ratio")
			}
			if *telegrafPath != "" {
				theirs.report(b, "telegraf")
				b.ReportMetric(ours.median()/theirs.median(), "ratio")
			}
		})
	}
}

// BenchmarkDevices drains a backlog from 100,000 devices, after each has sent its first message. In turns with
// that, it drains as long a backlog from 1,000.
func BenchmarkDevices(b *testing.B) {
	s, feed := newServers(b, largeWindow), traffic{"plant", 100_000, 1}
	var first, known, few series
	for range *runs {
		r := newReckon(s, 1, feed)
		first.add("first", s.drain(r, 1, feed.topics, feed))
		known.add("known", s.drain(r, feed.topics, feed.topics+*backlog, feed))
		few.add("few", s.drain(newReckon(s, 1, plantFeed), 1, 1+*backlog, plantFeed))
	}
	first.report(b, "first")
	known.report(b, "known")
	few.report(b, "few")
	b.ReportMetric(known.median()/few.median(), "ratio")
}

// BenchmarkGrowth drains half a backlog on top of as many stored messages, and again on top of more
// than ten times as many. The backlog of five times -messages in between gives the worker's memory.
func BenchmarkGrowth(b *testing.B) {
	s := newServers(b, largeWindow)
	r := newReckon(s, 1, plantFeed)
	next := 1
	drain := func(name string, messages int) drained {
		run := s.drain(r, next, next+messages, plantFeed)
		next += messages
		new(series).add(name, run)
		return run
	}
	latest := func() float64 {
		var times series
		for range 21 {
			start := time.Now()
			r.Int(`SELECT count(value) FROM reckon.latest`)
			times = append(times, time.Since(start).Seconds()*1000)
		}
		return times.median()
	}
	drain("empty", *backlog/2)
	b.ReportMetric(latest(), "small-latest-ms")
	b.ReportMetric(drain("small", *backlog/2).rate, "small-msg/s")
	b.ReportMetric(drain("backlog", 5**backlog).peakMB, "backlog-MB")
	b.ReportMetric(latest(), "large-latest-ms")
	b.ReportMetric(drain("large", *backlog/2).rate, "large-msg/s")
	r.Balanced("plant")

	size := func(tables string) float64 {
		return storetest.Value[float64](r.DB, `SELECT sum(pg_total_relation_size(oid))::float8 FROM pg_class
			WHERE relnamespace = 'reckon'::regnamespace AND relkind = 'r' AND relname ~ $1`, tables) / float64(next)
	}
	b.ReportMetric(size(`^(archive_|batches$)`), "B/message")
	b.ReportMetric(size(`^facts$`), "B/fact")
	b.ReportMetric(float64(len(plantFeed.topic(555))+len(plantFeed.message(555).Payload)), "B/topic+payload")
	b.ReportMetric(0, "ns/op")
}

// BenchmarkWorkers shows how the work divides between workers and streams.
func BenchmarkWorkers(b *testing.B) {
	feeds := []traffic{plantFeed, {"yard", 1000, 1}}
	for _, shape := range []struct{ workers, streams int }{{2, 1}, {1, 2}, {2, 2}} {
		b.Run(fmt.Sprintf("%d-workers-%d-streams", shape.workers, shape.streams), func(b *testing.B) {
			s, feeds := newServers(b, largeWindow), feeds[:shape.streams]
			var rates series
			for range *runs {
				rates.add("reckon", s.drain(newReckon(s, shape.workers, feeds...), 1, 1+*backlog/shape.streams, feeds...))
			}
			rates.report(b, "reckon")
		})
	}
}
