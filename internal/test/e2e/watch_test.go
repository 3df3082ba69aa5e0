package e2e_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"reckon/internal/health/alert"
	"reckon/internal/health/alert/alerttest"
	"reckon/internal/store/storetest"
	"reckon/internal/test/e2e"
	"reckon/internal/test/testenv"
)

// keepSending lands a message every 200 ms until its result is called.
func keepSending(t *testing.T, site *e2e.Site) (stop func()) {
	done, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for ticks := time.Tick(200 * time.Millisecond); ; <-ticks {
			select {
			case <-done:
				return
			case <-t.Context().Done():
				return
			default:
				_, _ = site.SQL.Exec(t.Context(),
					`INSERT INTO reckon.landing (stream, topic, payload) VALUES ('plant', 'kiln', '1')`)
			}
		}
	}()
	return func() {
		close(done)
		<-stopped
	}
}

func TestSchedulesTurnTroubleIntoAlerts(t *testing.T) {
	t.Parallel()
	hook, today := alerttest.New(t), time.Now()
	site := e2e.NewSite(t, e2e.Options{
		Settings: `freshness: {max_silence: 4s}, dead_letters: {max_per_hour: 2}`,
		Config: watchConfig(hook) + fmt.Sprintf("licenses: [{name: soon, expires: %s}, {name: lapsed, expires: %s}]",
			today.AddDate(0, 0, 10).Format(time.DateOnly), today.AddDate(0, 0, -2).Format(time.DateOnly)),
	})
	site.Land(e2e.Stream, "oven", "{", "{", "{")
	site.Land(e2e.Stream, "kiln", "1", "2")
	hook.SetDown(true)
	first := site.StartWorker()
	testenv.Eventually(t, "the receiver refuses an alert", func() bool { return hook.Refused() > 0 })
	site.AwaitDrained(e2e.Stream, 5)
	site.Exec(`DELETE FROM reckon.facts WHERE seq = 4`)
	// The worker notes a refusal only after the receiver has counted it, and the checks run in no fixed order.
	testenv.Eventually(t, "the licence's alert and a refusal are stored", func() bool {
		listed := site.Command("alerts").Run(t).Stdout
		return strings.Contains(listed, "firing license: soon") && strings.Contains(listed, "Not delivered")
	})
	expectText(t, site.Run(1, "alerts").Stdout, "firing license: soon (warning)", "Not delivered to webhook 1", "503")
	log := first.Stop().Stderr

	hook.SetDown(false)
	second := site.StartWorker()
	for _, want := range []struct{ check, subject, severity, words string }{
		{alert.License, "soon", alert.Warning, "expires on"},
		{alert.License, "lapsed", alert.Critical, "expired on"},
		{alert.DeadLetters, e2e.Stream, alert.Critical, "invalid_json from the device oven"},
		{alert.Reconciliation, e2e.Stream, alert.Critical, "seq 4"},
		{alert.Freshness, e2e.Stream, alert.Critical, "Nothing has landed"},
	} {
		if got := hook.Await(want.check, want.subject, alert.Firing); got.Severity != want.severity ||
			!strings.Contains(got.Text, want.words) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	expectText(t, site.Run(1, "status").Stdout, "firing freshness: plant", "2 down", "lapsed: expired", "NOT BALANCED")
	_, metrics := get(t, "http://"+site.HTTP+"/metrics")
	expectText(t, metrics, `reckon_firing_alerts{check="freshness",severity="critical",subject="plant"} 1`)

	site.Run(0, "silence", "--for", "1h", "--reason", "Cleaning")
	stop := keepSending(t, site)
	hook.Await(alert.Freshness, e2e.Stream, alert.Firing, alert.Resolved)
	stop()
	testenv.Eventually(t, "the stream is silent again", func() bool {
		return site.Int(`SELECT count(*) FROM reckon.alerts WHERE check_name = 'freshness' AND resolved_at IS NULL`) == 1
	})
	awaitChecks(t, hook)
	hook.Await(alert.Freshness, e2e.Stream, alert.Firing, alert.Resolved)

	stored := storetest.Column[string](site.DB,
		`SELECT d::text FROM reckon.deliveries d UNION ALL SELECT a::text FROM reckon.alerts a`)
	if all := strings.Join(append(stored, log, second.Stderr(), metrics), "\n"); strings.Contains(all, alerttest.Secret) {
		t.Errorf("the webhook's URL got out:\n%s", all)
	}
}

func TestABrokerThatStopsPagesWithTheCause(t *testing.T) {
	t.Parallel()
	hook, broker := alerttest.New(t), testenv.NewMosquitto(t, testenv.MosquittoOptions{})
	site := e2e.NewSite(t, e2e.Options{Broker: broker.URL, Config: watchConfig(hook)})
	site.StartWorker().WaitFor("connected to the broker")
	broker.Stop()
	testenv.Eventually(t, "the worker has said why", func() bool {
		return site.Int(`SELECT count(*) FROM reckon.workers WHERE intake_problems ->> 'plant' LIKE 'cannot reach%'`) == 1
	})
	site.Exec(`UPDATE reckon.workers SET present_since = now() - interval '3 minutes'`)
	testenv.Eventually(t, "the alert is sent", func() bool {
		// The lease's renewal puts the true time back.
		site.Exec(`UPDATE reckon.intake_leases SET heard_at = now() - interval '3 minutes'`)
		return len(hook.Notices(alert.Freshness, e2e.Stream)) > 0
	})
	expectText(t, hook.Await(alert.Freshness, e2e.Stream, alert.Firing).Text,
		"cut off from its broker", "connection refused")
	broker.Start()
	hook.Await(alert.Freshness, e2e.Stream, alert.Firing, alert.Resolved)
}
