package checks

import (
	"errors"
	"flag"
	"testing"
)

var benchDevices = flag.Int("devices", 100_000, "how many devices the benchmarks have")

// BenchmarkChecks times what runs each minute: the freshness and dead-letter schedules together.
func BenchmarkChecks(b *testing.B) {
	s := newSite(b, watched)
	s.hearCrowd(*benchDevices)
	run := func(b *testing.B, wantFiring int) {
		found, freshnessErr := s.monitor.Checks.Freshness(b.Context())
		_, lettersErr := s.monitor.Checks.DeadLetters(b.Context())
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

func BenchmarkSignalsOfALargeFleet(b *testing.B) {
	s := newSite(b, `{}`)
	s.Exec(`INSERT INTO reckon.signals (stream, device, name, type, declared)
		SELECT 'plant', CASE WHEN n <= 500000 THEN 'meter' || n / 5 ELSE 'scanner' END, n, 'float', false
		FROM generate_series(1, 700000) n`)
	for b.Loop() {
		if finding, err := s.monitor.Checks.lookAtSignals(b.Context(), plant); finding == nil {
			b.Fatal("no finding: ", err)
		}
	}
}
