package doctor

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/internal/config"
	"reckon/internal/mqtt/intake"
	"reckon/internal/pipeline/pipelinetest"
	"reckon/internal/store"
	"reckon/internal/store/storetest"
	"reckon/internal/test/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

var quiet = slog.New(slog.DiscardHandler)

// configFor has one stream, which subscribes to broker if that is not nil.
func configFor(t *testing.T, database string, broker *testenv.Mosquitto, more string) *config.Config {
	stream := ""
	if broker != nil {
		stream = fmt.Sprintf(`mqtt: {url: %q, topics: ["plant/#"]}`, broker.URL)
	}
	cfg, err := config.Parse("reckon.yaml",
		fmt.Appendf(nil, "database: %q\ntemporal: {address: %q}\nstreams: {plant: {%s}}\n%s",
			database, testenv.Temporal(t), stream, more))
	require.NoError(t, err)
	return cfg
}

func examine(t *testing.T, cfg *config.Config, queue int) Report {
	return Examine(t.Context(), cfg, Options{Listen: 500 * time.Millisecond, BrokerQueue: queue, Log: quiet})
}

func requireFinding(t *testing.T, findings []Finding, check string, level Level, text string) {
	t.Helper()
	texts := ""
	for _, f := range findings {
		if f.Check == check && f.Level == level {
			texts += f.Text + "\n"
		}
	}
	require.NotEmpty(t, texts, "no %s for %s in %+v", level, check, findings)
	require.Regexp(t, text, texts)
}

func runIntake(t *testing.T, db *storetest.DB, settings config.MQTT) *intake.Intake {
	in := intake.New(intake.Options{Stream: "plant", MQTT: settings, DB: db.DB, Log: quiet})
	ctx, cancel := context.WithCancel(t.Context())
	var run sync.WaitGroup
	run.Go(func() { in.Run(ctx) })
	t.Cleanup(func() {
		cancel()
		run.Wait()
	})
	require.NoError(t, in.Started(ctx))
	return in
}

func TestASoundSiteHasNoWarningAndIsLeftAlone(t *testing.T) {
	t.Parallel()
	db, broker := storetest.At(t, testenv.NewPostgres(t).URL), testenv.NewMosquitto(t, testenv.MosquittoOptions{})
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("doctor sent a request")
	}))
	defer receiver.Close()
	cfg := configFor(t, db.URL, broker,
		fmt.Sprintf(`alerts: {webhooks: [{url: "%[1]s/secret"}], heartbeat_url: "%[1]s/secret"}`, receiver.URL))
	in := runIntake(t, db, *cfg.Streams["plant"].MQTT)
	broker.Publish(testenv.Message{Topic: "plant/oven", Payload: []byte("1"), Retain: true})
	testenv.Eventually(t, "the message", func() bool { return in.Status().Messages == 1 })

	report := examine(t, cfg, 1_000_000)
	require.Contains(t, []Level{OK, Note}, report.Level, "%+v", report.Findings)
	for _, check := range []string{"postgresql", "pooler", "fsync", "synchronous_commit", "clock", "grants", "schema",
		"chunks", "temporal", "http", "alerts", "heartbeat", "broker", "session", "qos", "queue", "sources", "uncapped"} {
		requireFinding(t, report.Findings, check, OK, "")
	}
	printed, err := json.Marshal(report)
	require.NoError(t, err)
	require.NotContains(t, string(printed), "secret")
	require.Equal(t, intake.Counts{Messages: 1, Bytes: 1, Commits: 1, Connections: 1}, in.Status().Counts)
}

func TestEachUnreachableServerIsReported(t *testing.T) {
	t.Parallel()
	closed := testenv.FreeAddress(t)
	cfg := configFor(t, "postgres://reckon:hunter2@"+closed+"/reckon", &testenv.Mosquitto{URL: "tcp://" + closed},
		fmt.Sprintf(`alerts: {webhooks: [{url: "http://%s/"}]}`, closed))
	cfg.Temporal.Address = closed
	report := examine(t, cfg, 0)
	require.Equal(t, Unreachable, report.Level)
	for _, check := range []string{"postgresql", "temporal", "broker"} {
		requireFinding(t, report.Findings, check, Unreachable, closed)
	}
	requireFinding(t, report.Findings, "alerts", Failed, "Webhook 1 cannot be reached")
	require.NotContains(t, fmt.Sprint(report), "hunter2")
}

func TestRiskyDatabase(t *testing.T) {
	t.Parallel()
	rig := pipelinetest.New(t, `{timestamping: {uncapped: true}}`)
	admin := storetest.At(t, testenv.Superuser(t, rig.URL))
	// A role belongs to the whole server, and so outlives this run of the test.
	intern := "intern_" + strings.ToLower(rand.Text()[:8])
	admin.Exec(`CREATE USER ` + intern)
	admin.Exec(`GRANT DELETE ON reckon.facts TO ` + intern)
	rig.Exec(`ALTER TABLE reckon.landing SET UNLOGGED`)

	found := examine(t, configFor(t, rig.URL+"&synchronous_commit=off", nil, ""), 0).Findings
	requireFinding(t, found, "fsync", Failed, "fsync is off")
	requireFinding(t, found, "synchronous_commit", Warning, "is off")
	requireFinding(t, found, "schema", Failed, "unlogged tables: landing")
	requireFinding(t, found, "grants", Warning, "delete messages or facts: "+intern)
	requireFinding(t, found, "uncapped", Warning, "")
	requireFinding(t, found, "alerts", Warning, "No alert is sent")

	asIntern := func(database string) []Finding {
		address, err := url.Parse(database)
		require.NoError(t, err)
		address.User = url.User(intern)
		return examine(t, configFor(t, address.String(), nil, ""), 0).Findings
	}
	requireFinding(t, asIntern(rig.URL), "grants", Failed, "User "+intern+" lacks rights on")
	rig.Exec(`GRANT USAGE ON SCHEMA reckon TO ` + intern)
	rig.Exec(`GRANT ALL ON ALL TABLES IN SCHEMA reckon TO ` + intern)
	requireFinding(t, asIntern(rig.URL), "grants", Failed, `lacks rights on .*drop_segment\(\)`)
	requireFinding(t, asIntern(testenv.Database(t)), "grants", Failed, "may not create it")
}

func TestRiskyStream(t *testing.T) {
	t.Parallel()
	rig := pipelinetest.New(t, `{}`)
	rig.Exec(`INSERT INTO reckon.landing (stream, topic, payload, arrived_at)
		SELECT 'plant', 'oven', i::text::bytea, now() - CASE i WHEN 0 THEN interval '3 days' ELSE '0' END
		FROM generate_series(0, 8640) i`)
	rig.Drain()
	broker := testenv.NewMosquitto(t, testenv.MosquittoOptions{})
	cfg := configFor(t, rig.URL, broker, "")
	settings := *cfg.Streams["plant"].MQTT
	in := runIntake(t, rig.DB, settings)
	broker.Publish(testenv.Message{Topic: "plant/oven", Payload: []byte("1"), QoS0: true})
	testenv.Eventually(t, "the message", func() bool { return in.Status().Messages == 1 })

	found := examine(t, cfg, 20).Findings
	requireFinding(t, found, "qos", Warning, "QoS 0")
	requireFinding(t, found, "sources", Warning, "Another writer")
	requireFinding(t, found, "queue", Warning, "At 0.1 messages a second, a queue of 20 covers an outage of 200 seconds")
	requireFinding(t, found, "disk", OK, `The archive takes (\d|\.)+ [kM]B, and about (\d|\.)+ MB is added a day`)

	settings.ClientID = "forgotten"
	runIntake(t, rig.DB, settings)
	requireFinding(t, examine(t, cfg, 0).Findings, "sources", Warning, "Several MQTT sessions.*forgotten")
}

func TestAWriterThatGivesAQoSIsSeenByItsCount(t *testing.T) {
	t.Parallel()
	db := storetest.New(t)
	cfg := configFor(t, db.URL, testenv.NewMosquitto(t, testenv.MosquittoOptions{Config: []string{"max_qos 0"}}), "")
	reports := make(chan Report)
	go func() { reports <- Examine(t.Context(), cfg, Options{Listen: 2 * time.Second, Log: quiet}) }()
	for {
		select {
		case <-time.After(20 * time.Millisecond):
			db.Exec(`INSERT INTO reckon.landing (stream, topic, qos) VALUES ('plant', 'oven', 1)`)
		case report := <-reports:
			requireFinding(t, report.Findings, "sources", Warning, "Another writer")
			requireFinding(t, report.Findings, "subscription", Failed, "only QoS 0")
			return
		}
	}
}

func TestANewStreamsRateIsNotThinnedByTheMinuteBeforeIt(t *testing.T) {
	c := streamCheck{
		db:      database{volumes: []store.Volume{{Messages: 60, Recent: time.Minute}}},
		options: Options{Listen: 2 * time.Second},
	}
	require.EqualValues(t, 7, c.rate(sample{live: 14}))
	require.EqualValues(t, 1, c.rate(sample{}))
}

func TestJudgements(t *testing.T) {
	var c streamCheck
	c.judgeClock(-90 * time.Second)
	c.judgeTables(store.TableState{Tallied: true, Chunks: 5000})
	c.judgeDrops(map[string]int64{"node1": 3, "node2": 4})
	c.judgeQueue(500)
	c.judgeTransport(config.MQTT{URL: "tcp://broker.example:1883", Password: "x"})

	requireFinding(t, c.list, "clock", Warning, "1m30s behind")
	requireFinding(t, c.list, "chunks", Warning, "5000 chunks")
	requireFinding(t, c.list, "drops", Warning, "dropped 7 messages")
	requireFinding(t, c.list, "queue", Note, "1,000 covers an outage of 2 seconds")
	requireFinding(t, c.list, "tls", Warning, "unencrypted")
}
