package seal_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/model"
	"reckon/internal/repair/rename"
	"reckon/internal/repair/seal"
	"reckon/internal/store/alerts"
	"reckon/internal/store/books"
	"reckon/internal/store/pg"
	"reckon/internal/store/seals"
)

// twoRooms has room-1 at seq 0 to 3 and room-2 at seq 4 to 7, both over the first two hours of March.
func twoRooms(t *testing.T) *site {
	t.Parallel()
	return newSite(t).withTwoRooms()
}

func (s *site) withTwoRooms() *site {
	s.measure("room-1", 0, 4, 9, 5, 6)
	s.measure("room-2", 0, 1, 2, 3, 4)
	return s
}

// changesByHandAreNamed makes each change to twoRooms, and undoes it.
func changesByHandAreNamed(s *site) {
	const columns = `time, signal_id, seq, batch_key, value, time_source`
	s.passes()
	s.Exec(`UPDATE reckon.facts SET value = 7 WHERE seq = 1`)
	s.fails(`The facts of the hour from 2026-03-01T00:00:00Z, out of seq 0 to 7, were changed. ` +
		`The difference is in "temp" of device "room-1", at seq 1.`)
	assert.False(s.t, s.verifyIn(hours(0, 1)).Verified)
	assert.True(s.t, s.verifyIn(hours(1, 9)).Verified)
	s.Exec(`UPDATE reckon.facts SET value = 9 WHERE seq = 1`)

	s.Exec(`CREATE TABLE saved AS SELECT * FROM reckon.facts WHERE seq IN (6, 7);
		DELETE FROM reckon.facts WHERE seq IN (6, 7)`)
	s.fails(`01:00:00Z, out of seq 0 to 7, number 2, but 4 were sealed. The difference is in "temp" of device "room-2".`)
	s.Exec(`INSERT INTO reckon.facts SELECT * FROM saved`)

	for _, key := range []string{"batch_key", "0", "batch_key + 1000"} {
		s.Exec(`INSERT INTO reckon.facts (` + columns + `)
			SELECT time + interval '5 hours', signal_id, seq, ` + key + `, 55, 0 FROM saved WHERE seq = 7`)
		s.fails(`The hour from 2026-03-01T06:00:00Z has facts that Reckon did not put there, 1 in all`, "room-2")
		assert.False(s.t, s.verifyIn(hours(6, 7)).Verified)
		s.Exec(`DELETE FROM reckon.facts WHERE value = 55`)
	}

	s.Exec(swapRooms)
	s.fails(`sealed as "temp" of device "room-1", and is now "temp" of device "room-2"`,
		`sealed as "temp" of device "room-2", and is now "temp" of device "room-1"`)
	s.Exec(swapRooms + `; DROP TABLE saved`)
	s.passes()
}

func TestChangesByHandAreNamedBeforeAndAfterTheArchiveExpires(t *testing.T) {
	s := twoRooms(t)
	kept := s.seal()
	assert.Equal(t, kept, s.seal(), "with nothing new, the seal stays the same")
	changesByHandAreNamed(s)
	s.Exec(`UPDATE reckon.archive SET source_text = 'x' WHERE seq = 5`)
	s.fails("The messages that arrived in the hour", "The difference is in seq 5.",
		"the archived row of seq 5 was changed")
	s.Exec(`UPDATE reckon.archive SET source_text = NULL`)

	require.EqualValues(t, 8, s.Expire().Messages)
	changesByHandAreNamed(s)
	result := s.passes(kept)
	assert.Equal(t, []seal.Checked{{Stream: plant, Facts: 8, Names: 2, ExpiredMessages: 8}}, result.Streams)
	require.Len(t, result.Changes, 1)
	assert.Equal(t, "retention", result.Changes[0].Kind)
}

func TestSealingDoesNotBlessAnEarlierChange(t *testing.T) {
	s := twoRooms(t)
	s.Exec(swapRooms + `; UPDATE reckon.facts SET value = 7 WHERE seq = 1`)
	kept := s.seal()
	s.fails("already been changed when they were sealed", "the facts or dead letters of seq 1 are not", "is now")
	s.Exec(swapRooms + `; UPDATE reckon.facts SET value = 9 WHERE seq = 1`)
	s.seal()
	assert.Equal(t, "mended", s.passes(kept).Changes[0].Kind)

	s.measure("room-1", 48, 1, 2)
	s.Exec(`DELETE FROM reckon.facts WHERE seq = 9`)
	s.seal()
	assert.False(t, s.verifyIn(hours(48, 49)).Verified)
	assert.True(t, s.verifyIn(hours(0, 24)).Verified)
	s.replay(everything)
	s.passes(kept)
}

func TestWhatExpiredBeforeThereWereSealsIsSealedAsFound(t *testing.T) {
	s := twoRooms(t)
	s.Exec(`SELECT reckon.drop_segment(1); UPDATE reckon.seal_start SET at = now();
		UPDATE reckon.facts SET value = 7 WHERE seq = 1; DELETE FROM reckon.facts WHERE seq = 5`)
	s.measure("room-1", 5, 1)
	s.seal()
	s.fails("Batch 0 (seq 0 to 3) does not balance: its facts are not those that were written. In all, 2 batches")
	assert.Empty(t, s.writeOff(false))
	assert.Equal(t, books.ChangedSinceSeal, s.writeOff(true)[0].Kind)
	s.seal()
	assert.Equal(t, []seal.Checked{{Stream: plant, Messages: 1, Facts: 8, FactsAsFound: 7, Names: 2}}, s.passes().Streams)
}

func TestReplaysAndWriteOffsAreListedAgainstAKeptSeal(t *testing.T) {
	s := twoRooms(t)
	kept := s.seal()
	s.measure("room-1", 3, 5)
	s.seal()
	s.apply(rooms(10, 1000))
	s.replay(model.Selection{FromSeq: new(int64(8))})
	result := s.passes(kept)
	assert.Empty(t, result.Changes, "the seal did not cover seq 8")
	assert.EqualValues(t, 1, result.Streams[0].FactsBackdated)
	assert.Contains(t, result.AboutKept(), "added to the time before it")
	s.Send("cold/room-1", `{"ts":"`+time.Now().UTC().Format(time.RFC3339)+`","temp":1}`)
	s.seal()
	checked := s.passes(kept).Streams[0]
	assert.Equal(t, []int64{2, 1}, []int64{checked.FactsAfterSeal, checked.FactsBackdated})

	s.replay(model.Selection{ToSeq: new(int64(2))})
	s.Exec(`DELETE FROM reckon.archive WHERE seq = 7; DELETE FROM reckon.facts WHERE seq IN (5, 7)`)
	s.writeOff(false)
	s.fails("seq 5")
	s.writeOff(true)
	changes := s.passes(kept).Changes
	require.Len(t, changes, 3)
	assert.Equal(t, []string{"replay", "write_off"}, []string{changes[0].Kind, changes[2].Kind})
	assert.Equal(t, hours(0, 1), model.Window{From: changes[0].From, To: changes[0].To})
	assert.Contains(t, changes[0].By, "Days")
	assert.Equal(t, operator.Reason, changes[2].Reason)
	assert.Empty(t, s.verifyIn(hours(24, 48), kept).Changes)
	assert.Empty(t, s.passes(s.seal()).Changes)
}

func TestAReplayDoesNotBlessAChangeBesideIt(t *testing.T) {
	s := twoRooms(t)
	s.measure("room-1", 0, 2000)
	require.EqualValues(t, 9, s.Expire().Messages)
	s.Exec(`UPDATE reckon.facts SET value = 7 WHERE seq = 1`)
	s.apply(rooms(1, 5000))
	s.replay(model.Selection{DeadLetters: true})
	s.seal()
	s.fails("The facts of the hour from 2026-03-01T00:00:00Z")
	assert.EqualValues(t, 5, s.writeOff(true)[0].Messages, "those of that hour")
	s.passes()
}

func TestRollupsFollowAWriteOffOfFactsWhoseMessagesHaveExpired(t *testing.T) {
	s := twoRooms(t)
	rolledUp := func() int64 {
		s.RollUp()
		return s.Int(`SELECT sum(count)::bigint FROM reckon.rollups`)
	}
	require.EqualValues(t, 8, rolledUp())
	require.EqualValues(t, 8, s.Expire().Messages)
	s.Exec(`DELETE FROM reckon.facts WHERE seq IN (1, 6, 7)`)
	s.writeOff(true)
	assert.EqualValues(t, 5, rolledUp(), "or the holes would close once retention drops the facts")
	s.passes()
}

func TestRetentionDoesNotHideAChange(t *testing.T) {
	s := twoRooms(t)
	s.seal()
	// The ledger's checksums do not cover this column.
	s.Exec(`UPDATE reckon.archive SET archived_at = archived_at - interval '1 day' WHERE seq = 2`)
	assert.Contains(t, s.Expire().Held, "Seq 0 to 7 are not as they were sealed")
	s.Exec(`SELECT reckon.drop_segment(1)`)
	s.seal()
	s.fails("number 0, but")
	s.writeOff(false)
	s.passes()
}

func TestActsAndTheLogItselfAreChecked(t *testing.T) {
	s := twoRooms(t)
	early := s.seal()
	s.apply(rooms(10, 1000))
	s.replay(everything)
	// These fill the log past two blocks, so that a range of time skips one.
	s.Exec(`INSERT INTO reckon.act_log (kind, name, reason, detail)
		SELECT 'retire', '', '', '' FROM generate_series(1, 2100)`)
	s.measure("room-1", 30, 1)
	kept := s.seal()
	s.measure("room-1", 31, 1)
	s.seal()
	for _, window := range []model.Window{{}, hours(0, 1), hours(30, 31), hours(99, 100)} {
		assert.Empty(t, s.verifyIn(window, early, kept).Differences)
	}
	assert.EqualValues(t, 4, s.verifyIn(hours(0, 1), kept).Streams[0].Facts)

	// The audit's own check of the log skips this entry, and so must not call it mended.
	const firstRows = ` WHERE position = (SELECT min(position) FROM reckon.seal_log WHERE kind = 'rows')`
	afterAudit := func() string {
		require.NoError(t, seal.Patrol(t.Context(), s.DB.DB, []string{plant}, time.Minute))
		standing, err := seals.ReadStanding(t.Context(), s.DB.DB, plant)
		require.NoError(t, err)
		return standing.Failure
	}
	s.unguarded("seal_log", `UPDATE reckon.seal_log SET body = body || ' '`+firstRows)
	damaged := s.verifyIn(model.Window{})
	require.NoError(t, damaged.Record(t.Context(), s.DB.DB))
	assert.Contains(t, afterAudit(), "Entries of reckon.seal_log were changed")
	s.unguarded("seal_log", `UPDATE reckon.seal_log SET body = rtrim(body)`+firstRows)
	assert.Empty(t, afterAudit())

	s.Exec(`UPDATE reckon.replays SET reason = 'Routine'`)
	s.fails("The record of replay 1 was changed")
	s.unguarded("act_log", `UPDATE reckon.act_log SET reason = 'Routine' WHERE kind = 'replay'`)
	s.fails(`by Days (database user`, `for "A probe was wrong."`)
	s.unguarded("seal_log", `UPDATE reckon.seal_log SET body = replace(body, 'A probe was wrong.', 'Routine')`)
	s.fails("Entries of reckon.seal_log were changed or deleted, 1 or more")

	// A log that is made anew agrees with the tables, and only a kept seal can tell.
	s.unguarded("seal_log", `DELETE FROM reckon.seal_log`)
	assert.Contains(t, s.verifyIn(hours(0, 1), kept).Differences[0].Text, "but the log has only 0")
	s.seal()
	s.passes()
	assert.Contains(t, s.verifyIn(hours(99, 100), early).Differences[0].Text, "does not match the log's first")
}

func TestEachOfSeveralKeptSealsListsWhatItCovered(t *testing.T) {
	s := twoRooms(t)
	first := s.seal()
	s.measure("room-1", 3, 5)
	second := s.seal()
	s.apply(rooms(10, 1000))
	s.replay(model.Selection{FromSeq: new(int64(8))})

	result := s.passes(first, second)
	require.Len(t, result.Changes, 1, "only the second seal covered seq 8")
	assert.Equal(t, "replay", result.Changes[0].Kind)
	assert.Contains(t, result.AboutKept(), "matches the 2 kept seals")
	assert.Empty(t, s.passes(first, s.seal()).Changes, "the replay came before the one seal that covers seq 8")
}

func TestAnEntryCannotActAsOneOfAnotherKind(t *testing.T) {
	for name, forged := range map[string]seals.Entry{
		"a removal": {Kind: seals.KindFile, Stream: plant,
			Removal: &seals.Removal{NextSeq: 8, Before: seals.HourOf(time.Now())}},
		"an act": {Kind: seals.KindNames, Stream: plant, Cause: 1, Act: &seals.Act{ID: 1}},
	} {
		t.Run(name, func(t *testing.T) {
			s := twoRooms(t)
			s.seal()
			require.NoError(t, s.Write(t.Context(), func(tx pg.Tx) error { return seals.Append(t.Context(), tx, forged) }))
			s.fails("Entries of reckon.seal_log were changed or deleted")
		})
	}
}

func TestASilenceThatWasEndedCannotBeStretchedOrBackdated(t *testing.T) {
	s := twoRooms(t)
	silence, err := s.Silences().Add(t.Context(),
		alerts.Silence{Stream: plant, StartsAt: march, EndsAt: time.Now().Add(time.Hour)})
	require.NoError(t, err)
	_, err = s.Silences().End(t.Context(), silence.ID, operator.By)
	require.NoError(t, err)
	s.passes(s.seal())

	s.Exec(`UPDATE reckon.silences SET starts_at = starts_at - interval '1 day'`)
	s.fails("The record of silence 1 was changed")
	s.Exec(`UPDATE reckon.silences SET starts_at = starts_at + interval '1 day', ends_at = ends_at + interval '1 day'`)
	s.fails("The record of silence_end 1 was changed")
	s.Exec(`UPDATE reckon.silences SET ends_at = ends_at - interval '1 day'`)
	s.passes()
	s.Exec(`UPDATE reckon.silences SET created_at = starts_at`)
	s.fails("The record of silence 1 was changed")
}

func TestASilenceMovesToAnotherDeviceOnlyByARename(t *testing.T) {
	s := twoRooms(t)
	_, err := s.Silences().Add(t.Context(),
		alerts.Silence{Stream: plant, Device: "room-1", StartsAt: march, EndsAt: time.Now()})
	require.NoError(t, err)
	s.seal()
	s.Exec(`UPDATE reckon.silences SET device = 'room-2', first_device = 'room-1'`)
	s.fails("The record of silence 1 was changed")

	s.Exec(`UPDATE reckon.silences SET device = 'room-1', first_device = NULL`)
	_, err = rename.Run(t.Context(), s.DB.DB,
		rename.Request{Stream: plant, Old: "room-1", New: "room-3", Signature: operator})
	require.NoError(t, err)
	s.passes()
	s.Exec(`UPDATE reckon.silences SET device = NULL`)
	s.fails("The record of silence 1 was changed")
}
