package rename_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/internal/model"
	"reckon/internal/pipeline/pipelinetest"
	"reckon/internal/repair/rename"
	"reckon/internal/repair/seal/sealtest"
	"reckon/internal/store/seals"
	"reckon/internal/store/storetest"
	"reckon/internal/test/testenv"
)

const (
	plant = pipelinetest.Stream
	rooms = `{expect_devices: [a], routes: [{topic: "cold/{room}", device: "{room}", time: ts, max_silence: 5m,
		signals: {t: {every: 10m, band: {max: 8}, max: 100}}}]}`
)

func TestMain(m *testing.M) { testenv.Main(m) }

var (
	operator = model.Signature{By: "Days", Reason: "The gateway was swapped."}
	start    = time.Now().UTC().Truncate(24*time.Hour).AddDate(0, 0, -30)
)

// site is a stream of cold rooms, run without Temporal.
type site struct {
	*pipelinetest.Rig
	sealtest.Auditor
	t testing.TB
}

func newSite(t testing.TB) *site {
	rig := pipelinetest.New(t, rooms)
	return &site{rig, sealtest.New(t, rig.DB.DB, plant), t}
}

// measure sends one batch, with a value every ten minutes from so many minutes after the start.
func (s *site) measure(room, signal string, minute int, values ...int) {
	s.t.Helper()
	var payloads []string
	for i, value := range values {
		at := start.Add(time.Duration(minute+10*i) * time.Minute)
		payloads = append(payloads, fmt.Sprintf(`{"ts":%d,%q:%d}`, at.UnixMilli(), signal, value))
	}
	s.Send("cold/"+room, payloads...)
}

// try acts as another process would, which shares no cache with the one that runs the batches.
func (s *site) try(device, from, to string, merge bool) (rename.Plan, error) {
	return rename.Run(s.t.Context(), storetest.At(s.t, s.URL).DB,
		rename.Request{Stream: plant, Device: device, Old: from, New: to, Merge: merge, Signature: operator})
}

func (s *site) do(device, from, to string, merge bool) rename.Plan {
	s.t.Helper()
	plan, err := s.try(device, from, to, merge)
	require.NoError(s.t, err)
	return plan
}

func (s *site) rows(sql string, args ...any) []string {
	s.t.Helper()
	return storetest.Column[string](s.DB, sql, args...)
}

// readings lists each signal with its values in order of time.
func (s *site) readings() []string {
	return s.rows(`SELECT device || '.' || signal || ' ' || string_agg(value::text, ' ' ORDER BY time, seq)
		FROM reckon.readings GROUP BY device, signal ORDER BY device, signal`)
}

// sound requires that the books balance and the seals verify, and returns the changes since the kept seal.
func (s *site) sound(kept ...seals.Seal) (changes []string) {
	s.t.Helper()
	s.Balanced(plant)
	for _, change := range s.ChangesSince(kept...) {
		changes = append(changes, change.Kind+" "+change.Detail)
	}
	return changes
}

// replayChangesNothing also shows that each message's share of the checksums is right, or it would be replaced.
func (s *site) replayChangesNothing() {
	s.t.Helper()
	r := s.Replay(model.Selection{All: true}, operator)
	require.Positive(s.t, r.Changes.Messages)
	require.Zero(s.t, r.Changes.Changed)
}
