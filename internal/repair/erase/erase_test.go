package erase_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"reckon/internal/config"
	"reckon/internal/model"
	"reckon/internal/pipeline/pipelinetest"
	"reckon/internal/repair/erase"
	"reckon/internal/repair/replay"
	"reckon/internal/repair/retention"
	"reckon/internal/repair/seal"
	"reckon/internal/repair/writeoff"
	"reckon/internal/store/archive"
	"reckon/internal/store/replays"
	"reckon/internal/store/storetest"
)

// leak puts the secret into every part of a message, from seq 2 to 10, among honest ones.
func (s *site) leak() []int64 {
	s.t.Helper()
	s.Send("cold/a", reading(0, `"t":4,"state":"idle"`), reading(1, `"t":"warm"`),
		reading(2, `"t":99,"state":"hunter2"`), reading(3, `"t":"hunter2"`), reading(4, `"hunter2":1`))
	s.Send("cold/hunter2", reading(5, `"t":1`))
	s.Send("cold/b/hunter2", reading(6, `"t":2`))
	s.Send("hunter2", "1")
	s.Send("spBv1.0/hunter2/NBIRTH/node", "hunter2")
	s.Exec(`INSERT INTO reckon.landing (stream, topic, raw_topic, payload, properties)
		VALUES ('plant', 'cold/a/x', 'hunter2', $1, '{"user":[["password","hunter2"]]}')`, []byte(reading(7, `"t":5`)))
	s.Drain()
	s.Exec(`INSERT INTO reckon.rebirth_requests (stream, topic) VALUES ('plant', 'spBv1.0/hunter2/NCMD/node')`)
	require.NoError(s.t, s.Log(plant).Write(s.t.Context(), archive.Layout{MaxMessages: 3, MaxBytes: 1 << 20},
		func(w *archive.LogWriter) error {
			row := model.Message{Topic: "cold/a", Payload: []byte(reading(8, `"t":7`)), SourceText: "7;hunter2"}
			return w.Append(s.t.Context(), []model.Message{row}, archive.Imported)
		}))
	s.Send("cold/b", reading(9, `"t":6`))
	s.RollUp()
	return []int64{2, 3, 4, 5, 6, 7, 8, 9, 10}
}

func TestTheTextGoesWhereverTheMessageIs(t *testing.T) {
	t.Parallel()
	everywhere := []string{"dead_letters", "device_slots", "facts", "metadata", "problems", "signal_hours",
		"signal_sources", "signals"}
	for name, c := range map[string]struct {
		cold, sealed, expired bool
		holders               []string
	}{
		"unsealed": {holders: []string{"archive"}},
		"sealed":   {sealed: true, holders: []string{"archive", "seal_log"}},
		"cold": {cold: true, sealed: true, expired: true,
			holders: []string{"kept_messages", "plant/0000000000000000000.parquet"}},
		"expired": {sealed: true, expired: true, holders: []string{"kept_messages"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			if c.cold {
				s.UseColdFolder()
			}
			kept, seqs := s.Seal(), s.leak()
			if c.sealed {
				kept = s.Seal()
			}
			if c.expired && !c.cold {
				// The topic of a message that has expired is not known, so it cannot be looked for.
				s.Exec(`UPDATE reckon.signal_sources SET topic = 'cold/b' WHERE topic = 'cold/b/hunter2'`)
			}
			if c.expired {
				s.ExpireAll()
			}
			require.Subset(t, s.holders(), append(c.holders, everywhere...))

			plan := s.erase(seqs...)
			assert.Empty(t, s.holders())
			assert.Equal(t, "seq 2 to 10, with 7 facts and 3 dead letters", plan.What())
			assert.True(t, plan.Needed)
			assert.Equal(t, []string{plan.What()}, s.sound(kept))
			assert.Equal(t, []string{"a t 1 4", "b t 1 6"},
				s.rows(`SELECT concat_ws(' ', device, signal, count, max) FROM reckon.rollups ORDER BY 1`))
			assert.Equal(t, []string{"a", "b"}, s.rows(`SELECT device FROM reckon.devices ORDER BY 1`))
			assert.Contains(t, storetest.Value[string](s.DB, `SELECT string_agg(reason, '') FROM reckon.problems`), "warm")
			trace := s.trace(2)
			assert.Equal(t, []any{operator, model.Ignored, false},
				[]any{trace.Erasure.Signature, trace.Outcome, trace.Erasure.Unfinished})
			assert.Nil(t, s.trace(1).Erasure)

			assert.Zero(t, s.replay().Changed)
			assert.Equal(t, seqs, s.erase(seqs...).AlreadyErased)
			s.Send("cold/c", reading(10, `"t":1`))
			s.Send("cold/hunter2", reading(11, `"t":1`))
			assert.EqualValues(t, 2,
				s.Int(`SELECT count(*) FROM reckon.latest JOIN reckon.devices USING (device) WHERE seq > 11`))
			s.erase(13)
			s.ExpireAll()
			assert.Empty(t, s.holders())
			assert.Len(t, s.sound(kept), 2)
		})
	}
}

func TestWhatReplaysAndPreviewsQuotedGoesToo(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.Send("cold/a", reading(0, `"t":"hunter2"`), reading(1, `"t":"warm"`), reading(2, `"hunter2":1`))
	s.Rig = pipelinetest.On(t, s.DB, `{routes: [{topic: "#", device: one, time: ts}]}`)
	require.EqualValues(t, 2, s.replay().Mended)
	previews := s.Jobs(plant, "preview")
	id, _, err := previews.Begin(t.Context(), "--all", 1)
	require.NoError(t, err)
	require.NoError(t, previews.End(t.Context(), id, []byte(`{"after":"hunter2"}`), ""))
	kept := s.Seal()
	require.Subset(t, s.holders(), []string{"jobs", "replays", "resolved_dead_letters"})

	s.erase(0, 2)
	assert.Empty(t, s.holders())
	assert.Equal(t, []string{"1 1"}, s.rows(`SELECT resolved || ' ' || last_seq FROM reckon.problems`))
	assert.Contains(t, storetest.Value[string](s.DB, `SELECT changes::text FROM reckon.replays`), "warm")
	assert.Equal(t, []string{"3 1 2"},
		s.rows(`SELECT concat_ws(' ', sum(messages), sum(stored), sum(ignored)) FROM reckon.books`))
	s.sound(kept)
}

func TestRollupsOfDroppedFactsLoseTheReading(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.UseColdFolder()
	s.Send("cold/a", reading(0, `"t":1,"state":"idle"`), reading(1, `"t":3,"state":"hunter2"`),
		reading(60, `"t":7,"hunter2":1`))
	s.RollUp()
	s.ExpireAll()
	dropped, err := retention.DropFacts(t.Context(), s.DB.DB, map[string]time.Duration{plant: time.Hour}, time.Minute)
	require.NoError(t, err)
	require.Zero(t, s.Int(`SELECT count(*) FROM reckon.facts`), dropped)
	s.Send("cold/a", reading(2, `"state":"late"`))
	s.RollUp()
	kept := s.Seal()
	require.Subset(t, s.holders(), []string{"dropped_parts", "signals"})

	assert.True(t, s.erase(1, 2).Dropped)
	assert.Empty(t, s.holders())
	assert.Equal(t, []string{"t 2"}, s.rows(`SELECT signal || ' ' || count FROM reckon.rollups`))
	assert.Len(t, s.sound(kept), 1)
}

func TestAnErasureThatCannotWriteItsFileIsFinishedLater(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	folder := s.UseColdFolder()
	s.Send("cold/a", reading(0, `"state":"hunter2"`), reading(1, `"t":1`))
	// Other rules start another file, within the same sealed hour.
	s.Rig = pipelinetest.On(t, s.DB, `{routes: [{topic: "#", device: a, time: ts}]}`)
	s.Send("cold/a", reading(2, `"state":"hunter2"`), reading(3, `"t":"hunter2"`))
	s.ExpireAll()
	kept := s.Seal()
	drafts := filepath.Join(folder, ".unfinished")
	require.NoError(t, os.Remove(drafts))
	require.NoError(t, os.WriteFile(drafts, nil, 0o600))

	_, err := s.try(0, 2)
	require.ErrorAs(t, err, new(erase.UnfinishedError))
	_, err = s.try(3)
	require.ErrorContains(t, err, "cannot write the cold file")
	assert.True(t, s.trace(0).Erasure.Unfinished)
	assert.Equal(t, []string{"erase"}, s.rows(`SELECT subject FROM reckon.cold_faults`))
	assert.Zero(t, s.replay().Changed)
	page, err := s.Reader(plant).Page(t.Context(), archive.PageQuery{Count: 1, Bytes: 1 << 20})
	require.NoError(t, err)
	assert.True(t, page.Messages[0].IsErased())
	assert.Len(t, s.holders(), 2)

	require.NoError(t, os.Remove(drafts))
	require.NoError(t, erase.Finish(t.Context(), s.DB.DB, plant))
	// This is what an attempt leaves that died just after it replaced a file.
	s.Exec(`UPDATE reckon.cold_files SET next_sha256 = sha256, sha256 = 'old' WHERE first_seq = 0`)
	s.Exec(`UPDATE reckon.erasures SET unfinished = true WHERE seq = 0`)
	s.erase(0)
	assert.Empty(t, s.holders())
	assert.Empty(t, s.rows(`SELECT subject FROM reckon.cold_faults`))
	assert.Len(t, s.sound(kept), 2)

	first := filepath.Join(folder, plant, "0000000000000000000.parquet")
	whole, err := os.ReadFile(first)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(first, bytes.Replace(whole, []byte("parquet-go"), []byte("parquet-GO"), 1), 0o600))
	_, err = s.try(1)
	require.ErrorContains(t, err, "was altered")
}

func TestAFileThatRetentionLeftBehindIsErasedToo(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	folder := s.UseColdFolder()
	s.Send("cold/a", reading(0, `"state":"hunter2"`), reading(1, `"t":1`))
	segment, err := s.Segments(plant).Oldest(t.Context(), s.DB.DB, 0)
	require.NoError(t, err)
	_, err = s.Segments(plant).Copy(t.Context(), segment)
	require.NoError(t, err)
	file := filepath.Join(folder, plant, "0000000000000000000.parquet")
	stale, err := os.ReadFile(file)
	require.NoError(t, err)
	kept := s.Seal()

	s.erase(0)
	assert.Empty(t, s.holders())
	// A copy that read the archive before the erasure may write its file afterwards.
	require.NoError(t, os.WriteFile(file, stale, 0o600))
	s.ExpireAll()
	assert.Empty(t, s.holders())
	assert.Len(t, s.sound(kept), 1)
}

func TestErasingHidesNoChangeByHand(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.Send("cold/a", reading(0, `"t":1`), reading(1, `"t":2,"hunter2":1`), reading(2, `"pin":1`))
	kept := s.Seal()
	for _, change := range []string{
		`UPDATE reckon.facts SET value = -value WHERE seq = 0`,
		`UPDATE reckon.archive SET retain = NOT retain WHERE seq = 0`,
		`UPDATE reckon.signals SET name = reverse(name) WHERE name <> 't'`,
	} {
		s.Exec(change)
		_, err := s.try(1)
		require.ErrorContains(t, err, "would seal the change as good", change)
		s.Exec(change)
	}
	const hashed = `SELECT body FROM reckon.seal_log WHERE position < $1 ORDER BY position`
	before := s.rows(hashed, kept.Entries)
	s.erase(1)
	s.erase(2)
	assert.Equal(t, before, s.rows(hashed, kept.Entries), "the kept seal still answers for the other names")
	assert.Contains(t, s.ChangesSince(kept)[0].Concerns(time.Time.String), "1 signal's name")

	s.Exec(`UPDATE reckon.signals SET name = 'u'`)
	differences := s.Verify(kept).Differences
	require.Len(t, differences, 1)
	assert.Contains(t, differences[0].Text, `was sealed as "t" of device "a", and is now "u"`)
}

func TestARefilledDatabaseIsSealedBeforeItsFilesAreErased(t *testing.T) {
	t.Parallel()
	old, s := newSite(t), newSite(t)
	s.UseColdStorage(config.ColdStorage{URL: "file://" + old.UseColdFolder()})
	old.Send("cold/a", reading(0, `"state":"hunter2"`), reading(1, `"t":1`))
	old.ExpireAll()
	file, err := s.Cold().Written(t.Context(), plant, 0)
	require.NoError(t, err)
	require.NoError(t, s.Segments(plant).Adopt(t.Context(), file, operator))
	_, err = s.try(0)
	assert.ErrorContains(t, err, "run `reckon refill` again")

	// A worker finishes the replay of a refill that was cut short, and nothing has sealed its work.
	s.replay()
	s.erase(0)
	assert.Empty(t, s.holders())
	assert.Len(t, s.sound(), 1)
}

func TestAMessageThatWasWrittenOffStaysSo(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.Send("cold/a", reading(0, `"state":"hunter2"`), reading(1, `"t":1`))
	s.Exec(`INSERT INTO reckon.archive SELECT * FROM reckon.archive WHERE seq = 0`)
	_, _, err := writeoff.Run(t.Context(), s.DB.DB, writeoff.Request{Stream: plant, Signature: operator})
	require.NoError(t, err)
	kept := s.Seal()

	s.erase(0)
	assert.Empty(t, s.holders())
	assert.Equal(t, model.WrittenOff, s.trace(0).Outcome)
	s.sound(kept)
}

func TestARefusalErasesNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.Send("cold/a", reading(0, `"state":"hunter2"`))
	s.Land(plant, "cold/a", "1")
	_, err := s.Pipeline.Archive(t.Context(), plant, 1)
	require.NoError(t, err)
	refused := func(why string, seqs ...int64) {
		t.Helper()
		_, err := s.try(seqs...)
		require.ErrorAs(t, err, new(model.RefusedError))
		require.ErrorContains(t, err, why)
	}
	refused("seq 1 is still in flight", 0, 1)
	refused("no message with seq 2", 0, 2)
	refused("from 1 to 1000")
	s.Drain()
	_, err = replay.Register(t.Context(), s.DB.DB,
		replays.Request{Stream: plant, Selection: everything, Signature: operator})
	require.NoError(t, err)
	refused("still running", 0)
	assert.Len(t, s.trace(0).Facts, 1)
	assert.Zero(t, s.Int(`SELECT count(*) FROM reckon.acts WHERE kind = 'erase'`))
}

func TestTheArchiveCanBeErasedWhileItIsPublished(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.Send("cold/a", reading(0, `"hunter2":1`))
	s.Seal()
	s.Exec(`CREATE PUBLICATION copy FOR TABLE reckon.archive, reckon.erasures, reckon.metadata, reckon.kept_messages`)
	s.erase(0)
	assert.Empty(t, s.holders())
}

func TestNoMessageIsReadByTheBirthBeforeAnErasedOne(t *testing.T) {
	t.Parallel()
	s := newSiteWith(t, `{routes: [{preset: sparkplug}]}`)
	// Each birth gives the alias 1 to the metric that it names, and the data has only that alias.
	for _, metric := range []string{"x", "y"} {
		s.Land(plant, "spBv1.0/g/NBIRTH/n", "\x12\x09\x0a\x01"+metric+"\x10\x01\x20\x03\x50\x01")
		s.Land(plant, "spBv1.0/g/NDATA/n", "\x12\x04\x10\x01\x50\x07")
	}
	s.Drain()
	require.Len(t, s.trace(3).Facts, 1)

	assert.True(t, s.erase(2).Needed)
	assert.EqualValues(t, 1, s.replay().NewlyDead)
	assert.Empty(t, s.trace(3).Facts)
	s.sound()
}

func TestBatchesRollupsAndSealsGoOnBesideErasures(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	const leaks = 8
	for i := range leaks {
		s.Land(plant, "cold/a", reading(i, fmt.Sprintf(`"t":"hunter2","hunter2-%d":1,"u":1`, i)))
	}
	s.Drain()
	kept := s.Seal()
	for i := range 3 * leaks {
		s.Land(plant, "cold/a", reading(i, `"t":"warm","u":2`))
	}
	var worker errgroup.Group
	worker.Go(func() (err error) {
		for more := true; more && err == nil; {
			if more, err = s.TryBatch(t.Context()); err == nil {
				_, err = s.Rollups(plant).CatchUp(t.Context(), time.Minute)
			}
			if err == nil {
				_, err = seal.All(t.Context(), s.DB.DB)
			}
		}
		return err
	})
	for seq := range int64(leaks) {
		_, err := s.try(seq)
		assert.NoError(t, err)
	}
	require.NoError(t, worker.Wait())
	assert.Empty(t, s.holders())
	assert.Len(t, s.sound(kept), leaks)
	assert.Equal(t, []string{"u 24 2"}, s.rows(`SELECT concat_ws(' ', signal, count, min) FROM reckon.rollups`))
}

func TestAFileThatWasWrittenOffHoldsUpNoOthersErasure(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	lost := filepath.Join(s.UseColdFolder(), plant, "0000000000000000000.parquet")
	s.Send("cold/a", reading(0, `"t":1`))
	s.Rig = pipelinetest.On(t, s.DB, `{routes: [{topic: "#", device: a, time: ts}]}`)
	s.Send("cold/a", reading(1, `"state":"hunter2"`))
	s.ExpireAll()
	kept := s.Seal()
	require.NoError(t, os.Remove(lost))
	_, _, err := writeoff.Run(t.Context(), s.DB.DB, writeoff.Request{Stream: plant, ColdFile: lost, Signature: operator})
	require.NoError(t, err)

	s.erase(0, 1)
	assert.Empty(t, s.holders())
	assert.Len(t, s.sound(kept), 1)
}
