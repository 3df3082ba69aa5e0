package e2e_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"reckon/internal/health/alert"
	"reckon/internal/health/alert/alerttest"
	"reckon/internal/test/e2e"
	"reckon/internal/test/testenv"
)

func TestAnOldFileDropsNoArchiveAndNoTopicAndEndsNoAlert(t *testing.T) {
	t.Parallel()
	broker, hook := testenv.NewMosquitto(t, testenv.MosquittoOptions{}), alerttest.New(t)
	site := e2e.NewSite(t, e2e.Options{
		Broker: broker.URL, Topics: `"plant/#", "extra/#"`, Settings: "retention: {archive: off}",
		Streams: "quiet: {freshness: {max_silence: 1s}}",
		Config: fmt.Sprintf(`schedules: {freshness: "@every 1s", retention: "@every 1s"}
alerts: {webhooks: [{url: %q}], heartbeat_url: %q}`, hook.URL, hook.HeartbeatURL),
	})
	old := site.WithFile(func(o *e2e.Options) { o.Topics, o.Settings, o.Streams = "", "retention: {archive: 1s}", "" })
	first := site.StartWorker()
	hook.Await(alert.Freshness, "quiet", alert.Firing)
	second := old.StartWorker()

	text := hook.Await(alert.Settings, alert.Settings, alert.Firing).Text
	for _, named := range []string{
		"streams.plant.mqtt.topics", "streams.plant.retention.archive", "streams.quiet", fmt.Sprint("pid ", second.PID()),
	} {
		assert.Contains(t, text, named)
	}
	assert.Contains(t, old.Run(1, "status").Stdout, "differs from the stored settings")

	first.Stop()
	testenv.Eventually(t, "the second worker has the session", func() bool {
		return site.Int(`SELECT count(*) FROM reckon.intake_leases JOIN reckon.intake_sessions USING (key)
			WHERE connected AND pid = $1`, second.PID()) == 1
	})
	broker.Publish(testenv.Message{Topic: "extra/kiln", Payload: []byte("1")})
	site.AwaitDrained(plant, 1)
	awaitChecks(t, hook)
	awaitChecks(t, hook)
	assert.EqualValues(t, 1, site.Balanced(plant).Archived)
	assert.Len(t, hook.Notices(alert.Freshness, "quiet"), 1)

	assert.Contains(t, old.Run(0, "apply").Stdout, "streams.plant.retention.archive from off to 1s")
	hook.Await(alert.Settings, alert.Settings, alert.Firing, alert.Resolved)
	hook.Await(alert.Freshness, "quiet", alert.Firing, alert.Resolved)
	testenv.Eventually(t, "the running worker obeys what was applied", func() bool {
		return site.Recount(plant).Expired == 1 &&
			site.Int(`SELECT count(*) FROM reckon.intake_sessions WHERE filters = '{plant/#}'`) == 1
	})
}

func TestRemovingAStreamWithABrokerNeedsNoRestart(t *testing.T) {
	t.Parallel()
	broker := testenv.NewMosquitto(t, testenv.MosquittoOptions{})
	site := e2e.NewSite(t, e2e.Options{
		Streams: fmt.Sprintf(`annex: {mqtt: {url: %q, topics: ["annex/#"]}}`, broker.URL),
	})
	site.StartWorker()
	site.Options.Streams = ""
	site.WriteConfig()
	assert.Contains(t, site.Run(0, "apply").Stdout, "streams.annex from present to absent")
	testenv.Eventually(t, "the worker agrees with the stored settings", func() bool {
		disagreeing, err := site.DB.Workers().Disagreeing(t.Context())
		return err == nil && len(disagreeing) == 0
	})
}
