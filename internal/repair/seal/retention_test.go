package seal_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/config"
	"reckon/internal/model"
	"reckon/internal/repair/refill"
	"reckon/internal/repair/retention"
	"reckon/internal/repair/seal"
	"reckon/internal/repair/writeoff"
	"reckon/internal/store/pg"
	"reckon/internal/store/replays"
	"reckon/internal/store/seals"
)

// dropFacts drops those before so many hours into March.
func (s *site) dropFacts(hour int) retention.FactExpiry {
	s.t.Helper()
	s.RollUp()
	return s.DropFacts(hours(0, hour).To)
}

func coldFiles(t testing.TB, folder string) []string {
	files, err := filepath.Glob(filepath.Join(folder, plant, "*.parquet"))
	require.NoError(t, err)
	return files
}

func TestDroppedFactsAreAccountedForAndHideNoChange(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.chunksOf("36500 days")
	s.withTwoRooms()
	kept := s.seal()
	s.Expire()
	s.Exec(`CREATE TABLE saved AS SELECT * FROM reckon.facts WHERE seq = 0;
		UPDATE reckon.facts SET value = 7 WHERE seq = 3`)
	expiry := s.dropFacts(2)
	assert.EqualValues(t, 4, expiry.Deleted, "only the hour before the change goes")
	assert.Contains(t, expiry.Held[plant], "verify --from 2026-03-01T01:00:00Z")
	s.Exec(`UPDATE reckon.facts SET value = 6 WHERE seq = 3`)
	assert.Equal(t, []seal.Checked{{Stream: plant, Facts: 4, Names: 2, ExpiredMessages: 8, DroppedFacts: 4}},
		s.passes(kept).Streams)

	assert.EqualValues(t, 4, s.dropFacts(2).Deleted)
	assert.Equal(t, "facts were dropped", s.passes(kept).Changes[1].Detail)
	last := s.seal()
	s.dropFacts(3)
	assert.Equal(t, last, s.seal(), "a run that drops nothing logs nothing")
	s.Exec(`INSERT INTO reckon.facts SELECT * FROM saved`)
	s.fails("number 1, but 4 were sealed")
}

func TestRetentionIsListedWithEveryHourThatItExcuses(t *testing.T) {
	s := twoRooms(t)
	kept, firstHour := s.seal(), seals.Hours{seals.SpanOf(hours(0, 1))}
	require.NoError(t, s.Write(t.Context(), func(tx pg.Tx) error {
		return seals.Append(t.Context(), tx,
			seals.Entry{Kind: seals.KindDrop, Stream: plant, Hours: firstHour,
				Removal: &seals.Removal{NextSeq: 8, Before: seals.HourOf(march) + 9, Age: "30d"}},
			seals.Entry{Kind: seals.KindExpiry, Stream: plant, Hours: firstHour,
				Removal: &seals.Removal{NextSeq: 8, Age: "30d"}})
	}))
	s.Exec(`DELETE FROM reckon.facts; DELETE FROM reckon.archive`)

	changes := s.passes(kept).Changes
	require.Len(t, changes, 2)
	assert.Equal(t, hours(0, 2), model.Window{From: changes[0].From, To: changes[0].To})
	assert.WithinDuration(t, time.Now(), changes[1].To, time.Hour, "the messages arrived just now")
}

func TestColdFilesAreComparedWithASealThatIsOlder(t *testing.T) {
	s := twoRooms(t)
	folder := s.UseColdFolder()
	s.Exec(`INSERT INTO reckon.landing (stream, topic, payload, client_ts, qos, retain, properties, raw_topic) VALUES
		('plant', 'cold/room-3', '', 17, 1, true, '{"content_type":"text/plain"}', '\xff'),
		('plant', 'other', convert_to(repeat('long', 2000), 'UTF8'), NULL, 0, false, '', NULL)`)
	s.Drain()
	kept := s.seal()
	s.Exec(`UPDATE reckon.archive SET properties = '{}' WHERE seq = 8`)
	s.fails("The difference is in seq 8.")
	s.Exec(`UPDATE reckon.archive SET properties = '{"content_type":"text/plain"}' WHERE seq = 8;
		INSERT INTO reckon.archive SELECT * FROM reckon.archive WHERE seq = 2`)
	s.writeOff(false)
	require.Empty(t, s.Expire().Held)
	assert.Equal(t, []seal.Checked{{Stream: plant, Messages: 10, ColdMessages: 10, Facts: 8, Names: 2}},
		s.passes(kept).Streams)

	file := coldFiles(t, folder)[0]
	require.NoError(t, os.Rename(file, file+".away"))
	s.fails("The cold file plant/0000000000000000000.parquet, with seq 0 to 9, is missing.")
	assert.True(t, s.verifyIn(hours(0, 2)).Verified, "no message arrived then")
	require.NoError(t, os.Rename(file+".away", file))
	s.Exec(`UPDATE reckon.cold_files SET sha256 = sha256(sha256)`)
	s.fails("is not listed in reckon.cold_files as it was sealed")

	require.NoError(t, seal.Deposit(t.Context(), s.DB.DB, kept))
	texts, _ := filepath.Glob(filepath.Join(folder, "_seals", "*", "*.txt"))
	require.Len(t, texts, 1, "in a folder that can be no stream's")
	text, err := os.ReadFile(texts[0])
	require.NoError(t, err)
	assert.Equal(t, kept.Text(), string(text))
}

func TestTheFilesOfARefillAreSealedAsFound(t *testing.T) {
	old := twoRooms(t)
	folder := old.UseColdFolder()
	old.Expire()
	old.measure("room-1", 2, 1, 2)
	old.Expire()

	// A worker tries to seal while only the last file has been taken in.
	s := newSite(t)
	s.UseColdStorage(config.ColdStorage{URL: "file://" + folder})
	last, err := s.Cold().Written(t.Context(), plant, 8)
	require.NoError(t, err)
	require.NoError(t, s.Segments(plant).Adopt(t.Context(), last, operator))
	early := s.seal()
	_, err = refill.Run(t.Context(), s.DB.DB, plant, operator, func(replays.Replay) {})
	require.NoError(t, err)
	assert.Equal(t, []seal.Checked{{Stream: plant, Messages: 10, ColdMessages: 10, Facts: 10, FactsAsFound: 10, Names: 2}},
		s.passes().Streams)
	assert.Equal(t, "cold files were taken in", s.passes(early).Changes[0].Detail)

	s.measure("room-1", 3, 1)
	s.apply(rooms(10, 1000))
	s.replay(everything)
	require.Empty(t, s.Expire().Held)
	assert.EqualValues(t, 11, s.passes(early).Streams[0].ColdMessages)
	require.NoError(t, os.Remove(coldFiles(t, folder)[0]))
	s.fails("with seq 0 to 7, is missing")
}

func TestAMergeOfBatchesEndsNoDoubt(t *testing.T) {
	s := twoRooms(t)
	s.seal()
	s.measure("room-1", 2, 1)
	s.Exec(`SELECT reckon.drop_segment(1); DELETE FROM reckon.facts WHERE seq = 8`)
	s.Expire()
	require.EqualValues(t, 1, s.Int(`SELECT count(*) FROM reckon.batches`))
	s.seal()
	s.fails("Batch 2 (seq 8 to 8) does not balance")
}

func TestTheScheduleSealsEarlierHours(t *testing.T) {
	s := twoRooms(t)
	sealedBelow := func(cut string) int64 {
		s.Exec(`UPDATE reckon.batches SET cut_at = now() + interval '` + cut + `';
			UPDATE reckon.seal_start SET at = '2020-01-01'`)
		require.NoError(t, seal.Due(t.Context(), s.DB.DB, []string{plant}, time.Minute))
		standing, err := seals.ReadStanding(t.Context(), s.DB.DB, plant)
		require.NoError(t, err)
		return standing.NextSeq
	}
	assert.Zero(t, sealedBelow("1 minute"))
	assert.EqualValues(t, 8, s.verifyIn(model.Window{}).Streams[0].UnsealedFacts)
	assert.EqualValues(t, 8, sealedBelow("-1 hour"))
}

func TestALostColdFileCanBeWrittenOff(t *testing.T) {
	s := twoRooms(t)
	folder := s.UseColdFolder()
	s.ExpireAll()
	s.measure("room-1", 5, 1, 2)
	s.ExpireAll()
	s.measure("room-1", 6, 3)
	kept, lost := s.seal(), coldFiles(t, folder)[0]
	writeOff := func(name string, dryRun bool) error {
		_, _, err := writeoff.Run(t.Context(), s.DB.DB,
			writeoff.Request{Stream: plant, ColdFile: name, DryRun: dryRun, Signature: operator})
		return err
	}
	require.ErrorContains(t, writeOff(lost, false), "nothing to write off")
	require.NoError(t, os.Rename(filepath.Dir(lost), filepath.Dir(lost)+".away"))
	require.ErrorContains(t, writeOff(lost, false), "mount the folder")
	require.NoError(t, os.Rename(filepath.Dir(lost)+".away", filepath.Dir(lost)))
	s.Exec(`UPDATE reckon.cold_files SET next_sha256 = sha256, sha256 = 'old', bytes = bytes - 9 WHERE first_seq = 0`)
	require.ErrorContains(t, writeOff(lost, false), "writing it again")
	s.Exec(`UPDATE reckon.cold_files SET sha256 = next_sha256, next_sha256 = NULL, bytes = bytes + 9 WHERE first_seq = 0`)
	require.NoError(t, os.Remove(lost))
	require.NoError(t, os.Mkdir(lost, 0o700))
	require.ErrorContains(t, writeOff(lost, false), "cannot read", "a file that cannot be read may still be whole")
	require.NoError(t, os.Remove(lost))
	require.ErrorContains(t, writeOff("other/"+filepath.Base(lost), false), "no cold file")
	require.NoError(t, writeOff(filepath.Base(lost), true))
	require.Contains(t, s.Expire().Held, "is missing")

	require.NoError(t, writeOff("file://"+lost, false))
	require.Empty(t, s.Expire().Held)
	recount := s.Balanced(plant)
	assert.Equal(t, []int64{11, 3, 8}, []int64{recount.Expired, recount.Cold, recount.WriteOffs[0].Messages})
	result := s.passes(kept)
	assert.Equal(t, []seal.Checked{{Stream: plant, Messages: 3, ColdMessages: 3, ExpiredMessages: 8, Facts: 11, Names: 2}},
		result.Streams)
	assert.Equal(t, operator.Reason, result.Changes[0].Reason)
	trace, err := s.Books().Trace(t.Context(), plant, 0)
	require.NoError(t, err)
	assert.Len(t, trace.Facts, 1)
	s.replay(model.Selection{All: true, Partial: true})
}
