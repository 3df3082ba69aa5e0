package replay_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/model"
	"reckon/internal/repair/replay"
	"reckon/internal/repair/retention"
	"reckon/internal/store/archive"
	"reckon/internal/test/testenv"
)

func TestOpenDeadLettersOutliveTheArchive(t *testing.T) {
	s := newSite(t, `{routes: [{topic: kiln, signals: {b: {max: 1}}}]}`)
	s.Send("kiln", "1", `{"a":2,"b":3}`)
	s.Send("<b>press", "4")
	assert.Equal(t, retention.Expiry{Segments: 1, Messages: 3}, s.Expire())
	s.Send("kiln", "5")
	assert.EqualValues(t, 3, s.sound().Expired)
	assert.Equal(t, []string{`{"a":2,"b":3}`, "4"}, s.rows(`
		SELECT convert_from(payload, 'UTF8') FROM reckon.open_dead_letters ORDER BY seq`))
	assert.Equal(t, []archive.Custody{archive.Expired, archive.Kept},
		[]archive.Custody{s.trace(0).Custody, s.trace(1).Custody})
	assert.Zero(t, s.Int(`SELECT count(*) FROM reckon.outcome_runs`))
	var page strings.Builder
	require.NoError(t, s.report().Document().WriteHTML(&page))
	assert.Contains(t, page.String(), "&lt;b&gt;press")
	assert.False(t, s.report().Clean)

	s.apply(tenfold)
	assert.EqualValues(t, 2, s.replay(deadLetters).Mended)
	_, err := replay.Start(t.Context(), s.DB.DB, nil, request(everything))
	require.ErrorContains(t, err, "--partial")
	s.replay(model.Selection{All: true, Partial: true})
	assert.Equal(t, []string{"0 1", "1 2", "1 3", "2 40", "3 50"}, s.values())
	s.Expire()
	assert.EqualValues(t, 4, s.sound().Expired)
	assert.Zero(t, s.Int(`SELECT count(*) FROM reckon.kept_messages`))
	after := s.report()
	assert.True(t, after.Clean)
	assert.Len(t, after.Streams[0].Replays, 2)
	var stored int64
	for _, day := range after.Streams[0].Days {
		stored += day.Stored
	}
	assert.EqualValues(t, 4, stored)
}

func TestRetentionWaitsForBatchesAndReplays(t *testing.T) {
	s := newSite(t, `{}`)
	s.Land(plant, "kiln", "1")
	_, err := s.Pipeline.Archive(t.Context(), plant, 0)
	require.NoError(t, err)
	assert.Contains(t, s.Expire().Held, "processed")
	s.Drain()
	r := s.start(everything)
	assert.Contains(t, s.Expire().Held, "Replay")
	s.run(r, time.Minute)
	assert.EqualValues(t, 1, s.Expire().Messages)
}

func TestRetentionGivesWayToAReaderAndTriesAgain(t *testing.T) {
	s := newSite(t, `{}`)
	s.Send("kiln", "1")
	// A sequence counts the attempts, since it is not rolled back with them.
	s.Exec(`CREATE SEQUENCE reckon.attempts;
		CREATE FUNCTION reckon.count_attempt() RETURNS trigger LANGUAGE plpgsql AS
			$$ BEGIN PERFORM nextval('reckon.attempts'); RETURN NULL; END $$;
		CREATE TRIGGER count_attempt AFTER UPDATE OF expired_at ON reckon.segments EXECUTE FUNCTION reckon.count_attempt()`)
	attempts := func() int64 { return s.Int(`SELECT last_value FROM reckon.attempts`) }
	reader, err := s.SQL.Begin(t.Context())
	require.NoError(t, err)
	defer func() { _ = reader.Rollback(t.Context()) }()
	_, err = reader.Exec(t.Context(), `SELECT FROM reckon.messages`)
	require.NoError(t, err)

	assert.Equal(t, retention.Expiry{Held: "A long query or a backup is reading the archive."}, s.Expire())
	assert.Zero(t, s.sound().Expired)

	failed := attempts()
	ended := make(chan error, 1)
	go func() {
		_, err := retention.Run(t.Context(), s.DB.DB, plant, time.Microsecond)
		ended <- err
	}()
	testenv.Eventually(t, "a second attempt", func() bool { return attempts() >= failed+2 })
	require.NoError(t, reader.Rollback(t.Context()))
	require.NoError(t, <-ended)
	assert.EqualValues(t, 1, s.sound().Expired)
}
