package watch

import (
	"errors"
	"flag"
	"fmt"
	"testing"

	"reckon/internal/decode"
	"reckon/internal/message"
	"reckon/internal/store"
	"reckon/internal/store/storetest"
)

var benchDevices = flag.Int("devices", 100_000, "how many devices the benchmarks have")

// BenchmarkChecks times what runs each minute: the freshness and dead-letter schedules together.
func BenchmarkChecks(b *testing.B) {
	s := newSite(b, watched)
	s.hearCrowd(*benchDevices)
	run := func(b *testing.B, wantFiring int) {
		found, freshnessErr := s.watch.Checks.Freshness(b.Context())
		_, lettersErr := s.watch.Checks.DeadLetters(b.Context())
		if err := errors.Join(freshnessErr, lettersErr); err != nil || found != wantFiring {
			b.Fatalf("%d alerts, want %d: %v", found, wantFiring, err)
		}
	}
	b.Run("all up", func(b *testing.B) {
		for b.Loop() {
			run(b, 0)
		}
	})
	s.pass("6 minutes")
	s.hear("survivor")
	b.Run("all fall silent at once", func(b *testing.B) {
		for b.Loop() {
			b.StopTimer()
			s.Exec(`TRUNCATE reckon.gap_log`)
			b.StartTimer()
			run(b, 1)
		}
	})
	b.Run("all stay silent", func(b *testing.B) {
		for b.Loop() {
			run(b, 1)
		}
	})
}

// BenchmarkSightings times the noting of known devices in a full batch, spread over all of them.
func BenchmarkSightings(b *testing.B) {
	const batch = 25_000
	s := newSite(b, watched)
	s.hearCrowd(*benchDevices)
	s.Land(plant, "kiln", "1")
	id := storetest.Value[int64](s.DB, `SELECT next_batch FROM reckon.streams`)
	cut, err := s.Pipeline.Archive(b.Context(), plant, id)
	if err != nil {
		b.Fatal(err)
	}
	sightings := make([]decode.Sighting, batch)
	for i := range sightings {
		sightings[i].Device = fmt.Sprintf("oven/%d", i*7919%*benchDevices+1)
	}
	m := &message.Message{Seq: cut.FirstSeq, ArrivedAt: cut.CutAt}
	_, err = s.Results(plant).Transform(b.Context(), id, func(w *store.BatchWriter) (err error) {
		for b.Loop() {
			for i := range sightings {
				err = errors.Join(err, w.Sight(b.Context(), m, sightings[i:i+1]))
			}
			err = errors.Join(err, w.SaveSightings(b.Context()))
		}
		return err
	})
	if err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*batch), "ns/message")
}
