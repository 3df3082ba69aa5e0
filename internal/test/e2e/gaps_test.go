package e2e_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/internal/health/alert"
	"reckon/internal/health/alert/alerttest"
	"reckon/internal/store/storetest"
	"reckon/internal/test/e2e"
	"reckon/internal/test/testenv"
)

func TestDropsAtTheBrokerShowAlthoughTheBooksBalance(t *testing.T) {
	t.Parallel()
	broker := testenv.NewMosquitto(t,
		testenv.MosquittoOptions{Window: 5, QueueLimit: 10, Config: []string{"sys_interval 1"}})
	hook := alerttest.New(t)
	site := e2e.NewSite(t, e2e.Options{Broker: broker.URL, Config: watchConfig(hook)})
	worker := site.StartWorker("--roles", "intake")
	testenv.Eventually(t, "a first reading", func() bool {
		return site.Int(`SELECT count(*) FROM reckon.drop_counters WHERE value = 0`) == 1
	})
	worker.Kill()
	for i := range 50 {
		broker.Publish(testenv.Message{Topic: "plant/oven", Payload: []byte(strconv.Itoa(i))})
	}

	site.StartWorker()
	expectText(t, hook.Await(alert.Gap, plant, alert.Firing).Text, "broker_dropped")
	site.AwaitDrained(plant, 10)
	require.Equal(t, []string{"broker_dropped"},
		storetest.Column[string](site.DB, `SELECT DISTINCT kind FROM reckon.gaps`))

	books := e2e.JSON[reconciliation](site, 0, "reconcile")
	require.True(t, books.Balanced && books.Streams[0].Balanced)
	require.Less(t, books.Streams[0].Received, int64(50))
	require.Positive(t, books.Streams[0].Gaps)
	status := site.Run(1, "status").Stdout
	require.Regexp(t, `Gaps +[1-9]`, status)
	expectText(t, status, "firing gap: plant", "the broker dropped messages")
}

func TestAStandbyTakesOverFromAKilledWorker(t *testing.T) {
	t.Parallel()
	broker := testenv.NewMosquitto(t, testenv.MosquittoOptions{})
	site := e2e.NewSite(t, e2e.Options{Broker: broker.URL})
	first := site.StartWorker("--roles", "intake")
	broker.Publish(testenv.Message{Topic: "plant/oven", Payload: []byte("1"), QoS0: true})
	testenv.Eventually(t, "the first message", func() bool { return site.Int(`SELECT count(*) FROM reckon.landing`) == 1 })
	second := site.StartWorker("--roles", "intake")
	first.Kill()
	broker.Publish(testenv.Message{Topic: "plant/oven", Payload: []byte("2")})

	second.WaitFor("recorded a gap")
	testenv.Eventually(t, "the second message", func() bool {
		return site.Int(`SELECT count(*) FROM reckon.landing`) == 2
	})
	require.Equal(t, []string{"intake_down"},
		storetest.Column[string](site.DB, `SELECT kind FROM reckon.gaps WHERE ended_at > started_at`))
}
