package releases

import (
	"bytes"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/config"
	"reckon/internal/model"
	"reckon/internal/pipeline"
	"reckon/internal/pipeline/pipelinetest"
	"reckon/internal/repair/seal"
	"reckon/internal/store/access"
	"reckon/internal/store/archive"
	"reckon/internal/store/seals"
	"reckon/internal/store/storetest"
)

// carryOn makes this build rely on each thing that writeSample left.
func carryOn(t *testing.T, coldFiles string, db *storetest.DB) {
	db.Balanced(plant)
	versions := db.Int(`SELECT count(*) FROM reckon.rules`)
	s := &site{pipelinetest.On(t, db, settings(doorRoute)), t}
	assert.Equal(t, versions, s.Int(`SELECT count(*) FROM reckon.rules`),
		"the stored rules no longer equal the config that they came from")

	s.movesTheColdFiles(coldFiles)
	s.readsThePast()
	kept := s.sealsThePast()
	s.finishesTheWork()
	s.knowsWhatCameBefore()
	s.knowsNamesAndKeys()
	s.replaysAndExpires()
	assert.NotEmpty(t, s.verified(kept).Changes)
}

// movesTheColdFiles copies them to a new folder, and names that in the settings, as a user with a new machine would.
func (s *site) movesTheColdFiles(from string) {
	if s.Int(`SELECT count(*) FROM reckon.cold_files`) == 0 {
		return
	}
	folder := s.t.TempDir()
	require.NoError(s.t, os.CopyFS(folder, os.DirFS(from)))
	s.UseColdStorage(config.ColdStorage{URL: "file://" + folder})
	s.UseColdStorage(config.ColdStorage{})
}

// sealsThePast goes on with the release's log. What the first release stored is sealed as found.
func (s *site) sealsThePast() seals.Seal {
	hadSeals := s.Int(`SELECT count(*) FROM reckon.seal_log`) > 0
	kept, err := seal.All(s.t.Context(), s.DB.DB)
	require.NoError(s.t, err)
	checked := s.verified(kept).Streams[0]
	assert.NotZero(s.t, checked.Facts)
	if !hadSeals {
		assert.Equal(s.t, checked.Facts, checked.FactsAsFound)
	}
	return kept
}

func (s *site) verified(kept seals.Seal) seal.Result {
	result, err := seal.Verify(s.t.Context(), s.DB.DB, seal.Request{Streams: []string{plant}, Kept: []seals.Seal{kept}})
	require.NoError(s.t, err)
	assert.Empty(s.t, result.Differences)
	return result
}

func (s *site) readsThePast() {
	ctx := s.t.Context()
	for _, seq := range storetest.Column[int64](s.DB, `SELECT seq FROM reckon.messages WHERE stream = $1`, plant) {
		trace, err := s.Books().Trace(ctx, plant, seq)
		require.NoError(s.t, err)
		assert.EqualValues(s.t, s.text(`SELECT outcome FROM reckon.messages WHERE stream = $1 AND seq = $2`, plant, seq),
			trace.Outcome, "seq %d", seq)
	}
	records, err := s.Books().Records(ctx, plant, model.Window{}, time.UTC)
	require.NoError(s.t, err)
	assert.Equal(s.t, request(model.Selection{DeadLetters: true}), records.Replays[0].Request)
	assert.EqualValues(s.t, 1, records.Replays[0].Changes.Mended)
	assert.Equal(s.t, operator, records.Dismissals[0].Signature)
	assert.Equal(s.t, operator, s.Balanced(plant).WriteOffs[0].Signature)
	assert.Subset(s.t, storetest.Column[string](s.DB, `SELECT kind FROM reckon.acts`),
		[]string{"apply", "replay", "write_off", "dismiss", "silence", "import"})
}

func (s *site) finishesTheWork() {
	s.Drain()
	running, err := s.Replays().Running(s.t.Context())
	require.NoError(s.t, err)
	require.Len(s.t, running, 1)
	assert.Equal(s.t, "oven/+", running[0].Selection.Topic)
	assert.NotZero(s.t, s.finish(running[0]).Changes.Messages)
	books := s.Balanced(plant)
	assert.Zero(s.t, books.Pending+books.InFlight)
}

func (s *site) knowsWhatCameBefore() {
	ctx, first := s.t.Context(), s.Int(`SELECT next_seq FROM reckon.streams WHERE name = $1`, plant)
	lease := s.takeLease()
	filters, err := lease.AddFilters(ctx, nil)
	require.NoError(s.t, err)
	assert.Equal(s.t, []string{"oven/#"}, filters, "the MQTT session was taken for a new one")

	s.landWith(lease, retained)
	s.Send("oven/1", earlyReading, lateReading, `{"temp":1900}`)
	s.Send(dataTopic, data)
	assert.Equal(s.t, "duplicate duplicate duplicate stored stored",
		s.text(`SELECT string_agg(outcome, ' ' ORDER BY seq) FROM reckon.messages WHERE stream = $1 AND seq >= $2`,
			plant, first))
	assert.Equal(s.t, "temp 190, x 7",
		s.text(`SELECT string_agg(signal || ' ' || value, ', ' ORDER BY seq)
			FROM reckon.readings WHERE stream = $1 AND seq >= $2`, plant, first))

	s.apply(doorRoute + `{topic: other},`)
	s.must(s.Devices().FollowRules(ctx, plant))
	assert.Equal(s.t, "00:05:00", s.text(`SELECT coalesce(max_silence::text, '')
		FROM reckon.devices WHERE device = 'oven/4'`), "the device has lost its route")

	assert.Zero(s.t, s.importFile(importedFile), "the file was imported twice")
	if s.Int(`SELECT count(fingerprints) FROM reckon.import_rows`) > 0 { // The first release's sample has no table.
		assert.EqualValues(s.t, 1, s.importFile("time,a\n2026-03-02T08:00:00Z,0\n"+importedRow), "a row was imported twice")
	}
	imports, err := s.Imports(plant).Touching(s.t.Context(), model.Window{From: time.UnixMilli(1772445700000)})
	require.NoError(s.t, err)
	require.NotEmpty(s.t, imports)
	assert.EqualValues(s.t, 1, imports[0].Messages)
	s.Exec(`UPDATE reckon.append_keys SET appended_at = now()`)
	require.NoError(s.t, s.Log(plant).Write(ctx, pipeline.Layout(s.Settings), func(w *archive.LogWriter) error {
		receipt, err := w.AppendKeys().Find(ctx, appendKey)
		assert.Equal(s.t, digest(appended), receipt.Digest, "a retried append would be refused")
		return err
	}))
}

func (s *site) knowsNamesAndKeys() {
	if s.Int(`SELECT count(*) FROM reckon.acts WHERE kind = 'rename'`) == 0 {
		return // The first release had neither.
	}
	s.Send("oven/8", `{"temp":890}`)
	assert.Equal(s.t, "kiln", s.text(`SELECT device FROM reckon.readings WHERE value = 89`), "a rename was forgotten")
	keys, err := s.Keys().All(s.t.Context())
	require.NoError(s.t, err)
	assert.True(s.t, slices.ContainsFunc(keys, func(k access.Key) bool {
		return bytes.Equal(k.Hash, access.Hash("token")) && k.Role == model.Viewer && !k.Ended
	}), "a token no longer opens")
}

func (s *site) replaysAndExpires() {
	s.Drain()
	// A replay skips a message whose archived row does not match the ledger's mark.
	again := s.replay(model.Selection{All: true, Partial: true}).Changes
	assert.Equal(s.t, s.Int(`SELECT count(*) FROM reckon.messages WHERE stream = $1 AND outcome <> 'written_off'`, plant)+
		s.Balanced(plant).Cold, again.Messages)
	assert.Zero(s.t, again.Facts, "the same rules give other facts")

	s.apply(doorRoute + `{topic: press},`)
	assert.EqualValues(s.t, 1, s.replay(model.Selection{Device: "press"}).Changes.Mended,
		"the expired message with an open dead letter")
	s.Balanced(plant)
	s.expire()
	assert.Zero(s.t, s.Balanced(plant).Archived)
}

func (s *site) text(sql string, args ...any) string {
	s.t.Helper()
	return storetest.Value[string](s.DB, sql, args...)
}
