package console

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/internal/store/storetest"
	"reckon/internal/test/testenv"
)

func TestAnOutageIsNamed(t *testing.T) {
	postgres := testenv.NewPostgres(t)
	db := storetest.At(t, postgres.URL)
	withTemporal := newRigOn(t, db, testenv.Temporal(t), `{}`, "")
	without := newRigOn(t, db, testenv.FreeAddress(t), `{}`, "")
	without.Land("plant", "oven", "1")
	db.Exec(`UPDATE reckon.landing SET arrived_at = now() - interval '1 minute'`)
	require.Contains(t, without.get("/"), `class="verdict bad"`)
	require.Contains(t, without.get("/devices"), "Temporal is down")
	without.await("/batches", "Why batch 0 is waiting")
	withTemporal.await("/batches", "No worker has started it yet")

	postgres.Stop()
	got := withTemporal.do("GET", "/", nil)
	require.Equal(t, http.StatusServiceUnavailable, got.Code)
	require.Contains(t, got.Body.String(), "PostgreSQL cannot be reached")
	require.NotContains(t, got.Body.String(), "Temporal is down")
	both := without.do("GET", "/messages", nil).Body.String()
	require.Contains(t, both, "PostgreSQL cannot be reached")
	require.Contains(t, both, "Temporal is down")
	postgres.Start()
	withTemporal.await("/", "The books")
}

func TestAConnectionLimitIsNotCalledAnOutage(t *testing.T) {
	db := storetest.New(t)
	r := newRigOn(t, db, testenv.FreeAddress(t), `{}`, "")
	db.Exec(`ALTER DATABASE ` + storetest.Value[string](db, `SELECT current_database()::text`) + ` CONNECTION LIMIT 0`)
	db.Reset()
	got := r.do("GET", "/", nil)
	require.Equal(t, http.StatusServiceUnavailable, got.Code)
	require.Contains(t, got.Body.String(), "CONNECTION LIMIT")
	require.NotRegexp(t, "PostgreSQL is down|nothing is stored", got.Body.String())
}
