package replay_test

import (
	"context"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/model"
	"reckon/internal/repair/retention"
	"reckon/internal/repair/writeoff"
	"reckon/internal/store/books"
	"reckon/internal/test/testenv"
)

func TestAWriteOffBalancesTheBooksAndStaysVisible(t *testing.T) {
	s := newSite(t, `{}`)
	s.Send("kiln", "1", "2", "3", "4")
	s.Land(plant, "kiln", "5")
	s.Exec(`DELETE FROM reckon.landing; DELETE FROM reckon.archive WHERE seq = 0;
		UPDATE reckon.archive SET payload = '9' WHERE seq = 1; DELETE FROM reckon.facts WHERE seq = 2`)
	assert.Contains(t, s.Expire().Held, "does not balance")
	writeOff := func(results, dryRun bool) int64 {
		_, mendable, err := writeoff.Run(t.Context(), s.DB.DB,
			writeoff.Request{Stream: plant, Results: results, DryRun: dryRun, Signature: operator})
		require.NoError(t, err)
		return mendable
	}
	writeOff(true, true)
	assert.Zero(t, s.Recount(plant).WrittenOff)
	assert.EqualValues(t, 1, writeOff(false, false))
	assert.False(t, s.Recount(plant).Balanced)
	writeOff(true, false)
	assert.Equal(t, books.Counts{Received: 5, Archived: 1, WrittenOff: 4, Outcomes: model.Outcomes{Stored: 1}, Facts: 1},
		s.sound().Counts)
	assert.Equal(t, operator, s.trace(0).WriteOff.Signature)

	assert.EqualValues(t, 3, s.replay(everything).Skipped)
	assert.EqualValues(t, 1, s.Expire().Messages)
	s.sound()
	assert.Len(t, s.report().Streams[0].Books.WriteOffs, 3)
}

func TestNewDamageToAWrittenOffMessageGoesOnRecord(t *testing.T) {
	s := newSite(t, `{}`)
	s.Send("kiln", "1", "2")
	writeOff := func(dryRun bool) (kinds []books.LossKind) {
		done, _, err := writeoff.Run(t.Context(), s.DB.DB,
			writeoff.Request{Stream: plant, DryRun: dryRun, Signature: operator})
		require.NoError(t, err)
		for _, off := range done {
			kinds = append(kinds, off.Kind)
		}
		return kinds
	}
	s.Exec(`DELETE FROM reckon.archive WHERE seq = 0`)
	assert.Equal(t, []books.LossKind{books.LostFromArchive}, writeOff(false))

	s.Exec(`UPDATE reckon.facts SET value = 99 WHERE seq = 0`)
	require.False(t, s.Recount(plant).Balanced)
	assert.Equal(t, []books.LossKind{books.ChangedAgain}, writeOff(true))
	assert.Equal(t, []books.LossKind{books.ChangedAgain}, writeOff(false))
	books := s.sound()
	assert.EqualValues(t, 1, books.WrittenOff)
	assert.Len(t, books.WriteOffs, 2)
	assert.Equal(t, operator, s.trace(0).WriteOff.Signature)
	assert.Empty(t, writeOff(false))
}

func TestRetentionWaitsForAWriteOffUnderWay(t *testing.T) {
	s := newSite(t, `{}`)
	s.Send("kiln", "1")
	other, err := pgx.Connect(t.Context(), s.URL)
	require.NoError(t, err)
	defer func() { _ = other.Close(context.Background()) }()
	_, err = other.Exec(t.Context(), `SELECT pg_advisory_lock(hashtext('reckon.write_off'), hashtext('plant'))`)
	require.NoError(t, err)

	ended := make(chan error, 1)
	go func() {
		_, err := retention.Run(t.Context(), s.DB.DB, plant, time.Microsecond)
		ended <- err
	}()
	testenv.Eventually(t, "retention waits for the lock", func() bool {
		return s.Int(`
			SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'`) > 0
	})
	require.NoError(t, other.Close(t.Context()))
	require.NoError(t, <-ended)
	assert.EqualValues(t, 1, s.sound().Expired)
}
