//go:build extended

package e2e_test

import (
	"testing"

	"reckon/internal/health/alert"
	"reckon/internal/health/alert/alerttest"
	"reckon/internal/test/e2e"
	"reckon/internal/test/testenv"
)

// This waits out the watchdog's real minute, for both servers at once.
func TestExtendedTheWatchdogFiresAndTheHeartbeatStops(t *testing.T) {
	t.Parallel()
	postgres, temporal := testenv.NewPostgres(t), testenv.NewTemporal(t)
	hooks := map[string]*alerttest.Receiver{"postgresql": alerttest.New(t), "temporal": alerttest.New(t)}
	e2e.NewSite(t, e2e.Options{Database: postgres.URL, Config: watchConfig(hooks["postgresql"])}).StartWorker()
	e2e.NewSite(t, e2e.Options{Temporal: temporal.Address, Config: watchConfig(hooks["temporal"])}).StartWorker()
	for _, hook := range hooks {
		awaitChecks(t, hook)
	}

	postgres.Stop()
	temporal.Wipe()
	beats := map[string]int{}
	for server, hook := range hooks {
		beats[server] = hook.Beats() + 1 // one may be on its way
	}
	for server, hook := range hooks {
		hook.Await(alert.Watchdog, server, alert.Firing)
		if hook.Beats() > beats[server] {
			t.Errorf("the heartbeat went on without %s", server)
		}
	}

	postgres.Start()
	temporal.Start()
	for server, hook := range hooks {
		hook.Await(alert.Watchdog, server, alert.Firing, alert.Resolved)
		awaitChecks(t, hook)
	}
}
