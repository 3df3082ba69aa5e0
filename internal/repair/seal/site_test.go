package seal_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/model"
	"reckon/internal/pipeline/pipelinetest"
	"reckon/internal/repair/seal"
	"reckon/internal/repair/writeoff"
	"reckon/internal/store/books"
	"reckon/internal/store/seals"
	"reckon/internal/test/testenv"
)

const plant = pipelinetest.Stream

func TestMain(m *testing.M) { testenv.Main(m) }

var (
	operator   = model.Signature{By: "Days", Reason: "A probe was wrong."}
	everything = model.Selection{All: true, Partial: true}
	march      = time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
)

// rooms reads cold rooms, and makes a dead letter of a temperature above limit.
func rooms(scale, limit int) string {
	return fmt.Sprintf(`{routes: [{topic: "cold/{room}", device: "{room}", time: ts,
		signals: {temp: {scale: %d, max: %d}}}]}`, scale, limit)
}

// site is a stream of cold rooms, run without Temporal.
type site struct {
	*pipelinetest.Rig
	t testing.TB
}

func newSite(t testing.TB) *site { return &site{pipelinetest.New(t, rooms(1, 1000)), t} }

// chunksOf sets the length of new chunks, where facts is a hypertable. Retention waits for a short one to end.
func (s *site) chunksOf(length string) {
	if testenv.OnTimescale() {
		s.Exec(`SELECT set_chunk_time_interval('reckon.facts', $1::text::interval)`, length)
	}
}

func (s *site) apply(settings string) { s.Rig = pipelinetest.On(s.t, s.DB, settings) }

// measure sends one batch, with a temperature every half hour from so many hours into March.
func (s *site) measure(room string, hour int, temperatures ...int) {
	s.t.Helper()
	var payloads []string
	for i, temperature := range temperatures {
		at := march.Add(time.Duration(2*hour+i) * 30 * time.Minute)
		payloads = append(payloads, fmt.Sprintf(`{"ts":%q,"temp":%d}`, at.Format(time.RFC3339), temperature))
	}
	s.Send("cold/"+room, payloads...)
}

func hours(from, to int) model.Window {
	return model.Window{From: march.Add(time.Duration(from) * time.Hour), To: march.Add(time.Duration(to) * time.Hour)}
}

func (s *site) seal() seals.Seal {
	s.t.Helper()
	made, err := seal.All(s.t.Context(), s.DB.DB)
	require.NoError(s.t, err)
	return made
}

func (s *site) verifyIn(window model.Window, kept ...seals.Seal) seal.Result {
	s.t.Helper()
	result, err := seal.Verify(s.t.Context(), s.DB.DB, seal.Request{Streams: []string{plant}, Window: window, Kept: kept})
	require.NoError(s.t, err)
	return result
}

// passes verifies everything, and fails the test if anything differs.
func (s *site) passes(kept ...seals.Seal) seal.Result {
	s.t.Helper()
	result := s.verifyIn(model.Window{}, kept...)
	require.Empty(s.t, result.Differences)
	require.True(s.t, result.Verified)
	return result
}

// fails verifies everything, and expects differences that have these words.
func (s *site) fails(words ...string) {
	s.t.Helper()
	result := s.verifyIn(model.Window{})
	require.False(s.t, result.Verified)
	var text strings.Builder
	for _, d := range result.Differences {
		fmt.Fprintln(&text, d.Text)
	}
	for _, word := range words {
		assert.Contains(s.t, text.String(), word)
	}
}

func (s *site) replay(wanted model.Selection) {
	s.t.Helper()
	s.Replay(wanted, operator)
}

func (s *site) writeOff(facts bool) []books.WriteOff {
	s.t.Helper()
	done, _, err := writeoff.Run(s.t.Context(), s.DB.DB,
		writeoff.Request{Stream: plant, Results: facts, Signature: operator})
	require.NoError(s.t, err)
	return done
}

// unguarded runs a statement on a table whose triggers refuse it.
func (s *site) unguarded(table, sql string) {
	s.t.Helper()
	s.Exec(fmt.Sprintf(`ALTER TABLE reckon.%[1]s DISABLE TRIGGER USER; %[2]s;
		ALTER TABLE reckon.%[1]s ENABLE TRIGGER USER`,
		table, sql))
}

const swapRooms = `
	UPDATE reckon.signals SET device = device || '~' WHERE device IN ('room-1', 'room-2');
	UPDATE reckon.signals SET device = CASE device WHEN 'room-1~' THEN 'room-2' ELSE 'room-1' END WHERE device LIKE '%~'`
