package erase_test

import (
	"encoding/hex"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/internal/model"
	"reckon/internal/model/change"
	"reckon/internal/pipeline/pipelinetest"
	"reckon/internal/repair/erase"
	"reckon/internal/repair/seal/sealtest"
	"reckon/internal/store/books"
	"reckon/internal/store/seals"
	"reckon/internal/store/storetest"
	"reckon/internal/test/testenv"
)

const (
	plant  = pipelinetest.Stream
	secret = "hunter2"
	rooms  = `{batch: {max_messages: 3}, routes: [{topic: "cold/{room}/#", device: "{room}", time: ts,
		signals: {t: {type: float}}}]}`
)

func TestMain(m *testing.M) { testenv.Main(m) }

var (
	operator   = model.Signature{By: "Days", Reason: "It held a password."}
	everything = model.Selection{All: true, Partial: true}
	start      = time.Now().UTC().Truncate(24*time.Hour).AddDate(0, 0, -30)
)

// reading is a payload with a time so many minutes after the start.
func reading(minute int, fields string) string {
	return fmt.Sprintf(`{"ts":%d,%s}`, start.Add(time.Duration(minute)*time.Minute).UnixMilli(), fields)
}

// site is a stream of cold rooms, run without Temporal.
type site struct {
	*pipelinetest.Rig
	sealtest.Auditor
	t *testing.T
}

func newSite(t *testing.T) *site { return newSiteWith(t, rooms) }

func newSiteWith(t *testing.T, settings string) *site {
	rig := pipelinetest.New(t, settings)
	return &site{rig, sealtest.New(t, rig.DB.DB, plant), t}
}

func (s *site) try(seqs ...int64) (erase.Plan, error) {
	return erase.Run(s.t.Context(), s.DB.DB, erase.Request{Stream: plant, Seqs: seqs, Signature: operator})
}

func (s *site) erase(seqs ...int64) erase.Plan {
	s.t.Helper()
	plan, err := s.try(seqs...)
	require.NoError(s.t, err)
	return plan
}

func (s *site) rows(sql string, args ...any) []string {
	s.t.Helper()
	return storetest.Column[string](s.DB, sql, args...)
}

// holders names each table and each cold file that has the secret, whatever the column.
func (s *site) holders() []string {
	s.t.Helper()
	holders := s.rows(`
		SELECT relname::text FROM pg_class
		WHERE relnamespace = 'reckon'::regnamespace AND relkind IN ('r', 'p') AND NOT relispartition
			AND query_to_xml(format('SELECT 1 AS found FROM reckon.%I r WHERE r::text ~ %L', relname, $1::text),
				false, true, '')::text LIKE '%found%'
		ORDER BY 1`, secret+"|"+hex.EncodeToString([]byte(secret)))
	if _, err := s.Cold().Place(s.t.Context()); err != nil {
		return holders
	}
	starts, err := s.Cold().Starts(s.t.Context(), plant)
	require.NoError(s.t, err)
	for _, first := range starts {
		file, err := s.Cold().Written(s.t.Context(), plant, first)
		require.NoError(s.t, err)
		var text string
		for block := range file.Blocks {
			messages, err := file.Read(block)
			require.NoError(s.t, err)
			for _, m := range messages {
				text += fmt.Sprintln(m.Topic, string(m.RawTopic), string(m.Payload), m.Properties, m.SourceText)
			}
		}
		if strings.Contains(text, secret) {
			holders = append(holders, file.Name())
		}
	}
	return holders
}

func (s *site) trace(seq int64) books.Trace {
	s.t.Helper()
	trace, err := s.Books().Trace(s.t.Context(), plant, seq)
	require.NoError(s.t, err)
	return trace
}

func (s *site) replay() change.Summary {
	s.t.Helper()
	r := s.Replay(everything, operator)
	require.Zero(s.t, r.Changes.Skipped)
	return r.Changes
}

// sound requires that the books, the problems and the seals agree with the rows, and returns the erasures that verify
// lists.
func (s *site) sound(kept ...seals.Seal) (erasures []string) {
	s.t.Helper()
	s.Balanced(plant)
	require.Equal(s.t,
		s.rows(`SELECT concat_ws(' ', device, code, count(*) - count(dismissal_id), count(dismissal_id))
			FROM reckon.dead_letters GROUP BY device, code ORDER BY 1`),
		s.rows(`SELECT concat_ws(' ', device, code, open, dismissed)
			FROM reckon.problems WHERE open + dismissed > 0 ORDER BY 1`))
	for _, c := range s.ChangesSince(kept...) {
		if c.Kind == "erase" {
			require.Contains(s.t, c.By, operator.By)
			require.Equal(s.t, operator.Reason, c.Reason)
			erasures = append(erasures, c.Detail)
		}
	}
	return erasures
}
