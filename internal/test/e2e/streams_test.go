package e2e_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"reckon/internal/store/storetest"
	"reckon/internal/test/e2e"
	"reckon/internal/test/testenv"
)

func TestManyStreamsAreAllServedWithinTheUsersConnectionLimit(t *testing.T) {
	t.Parallel()
	const streams, limit = 40, 24
	broker, url := testenv.NewMosquitto(t, testenv.MosquittoOptions{}), testenv.Database(t)
	options := e2e.Options{Database: url}
	var messages []testenv.Message
	for i := range streams {
		options.Streams += fmt.Sprintf(`s%d: {mqtt: {url: %q, topics: ["s%[1]d/#"]}}, `, i, broker.URL)
		messages = append(messages, testenv.Message{Topic: fmt.Sprintf("s%d/kiln", i), Payload: []byte("1")})
	}
	site := e2e.NewSite(t, options)
	site.Exec(fmt.Sprintf(`DO $$ BEGIN EXECUTE format('ALTER DATABASE %%I CONNECTION LIMIT %d',
		current_database()); END $$`, limit))
	connections := func() int64 {
		return site.Int(`
			SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'reckon'`)
	}
	ours := connections()
	worker := site.StartWorker()
	broker.Publish(messages...)
	testenv.Eventually(t, "every stream has its fact", func() bool {
		assert.LessOrEqual(t, connections()-ours, int64(limit/2))
		return site.Int(`SELECT count(DISTINCT stream) FROM reckon.readings`) == streams
	})
	assert.NotContains(t, worker.Stderr(), "too many connections")
}

func TestAStreamWithTheNameOfADroppedOneHasItsOwnRulesAndNoGap(t *testing.T) {
	t.Parallel()
	yard := func(device, mode string) string {
		return fmt.Sprintf(`yard: {batch: {interval: 100ms}, timestamping: {mode: %s}, routes: [{topic: "#", device: %s}]}`,
			mode, device)
	}
	site := e2e.NewSite(t, e2e.Options{Streams: yard("old", "client-prefer")})
	apply := func(streams string) {
		site.Options.Streams = streams
		site.WriteConfig()
		site.Run(0, "apply")
	}
	store := func(stream string, nth int64) {
		site.Exec(`INSERT INTO reckon.landing (stream, topic, payload, client_ts) VALUES ($1, 'gate', '1', $2)`, stream, nth)
		site.AwaitDrained(stream, nth)
	}
	worker := site.StartWorker()
	store("yard", 1)
	store("yard", 2)
	apply("")
	site.Run(0, "drop", "yard", "--yes")
	apply(yard("new", "arrival"))
	store("yard", 1)
	assert.Equal(t, []string{"new"}, storetest.Column[string](site.DB, `SELECT device FROM reckon.readings`))
	assert.Greater(t, site.Int(`SELECT stream_ts FROM reckon.messages`), int64(1), "the client's time was taken")

	// A worker asks Temporal what it remembers before it starts a batch.
	worker.Stop()
	site.StartWorker()
	store(e2e.Stream, 1)
	assert.Empty(t, storetest.Column[string](site.DB, `SELECT detail FROM reckon.gaps WHERE kind <> 'silent'`))
}
