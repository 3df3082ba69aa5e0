package e2e_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/internal/test/e2e"
	"reckon/internal/test/testenv"
)

func TestAWorkerIsNotReadyWhileItsDatabaseTakesNoWrites(t *testing.T) {
	t.Parallel()
	site := e2e.NewSite(t, e2e.Options{})
	site.StartWorker("--roles", "http")
	conn, err := site.Acquire(t.Context())
	require.NoError(t, err)
	defer conn.Release()
	alter := func(change string) {
		_, err := conn.Exec(t.Context(), `ALTER DATABASE `+conn.Conn().Config().Database+` `+change)
		require.NoError(t, err)
	}
	await := func(want int, text string) {
		testenv.Eventually(t, "/readyz says "+text, func() bool {
			status, body := get(t, "http://"+site.HTTP+"/readyz")
			return status == want && strings.Contains(body, text)
		})
	}
	await(http.StatusOK, "postgresql: ok")

	alter(`SET default_transaction_read_only = on`)
	_, err = conn.Exec(t.Context(), `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
		WHERE datname = current_database() AND usename = current_user AND pid <> pg_backend_pid()`)
	require.NoError(t, err)
	await(http.StatusServiceUnavailable, "PostgreSQL takes no writes")

	alter(`RESET default_transaction_read_only`)
	await(http.StatusOK, "postgresql: ok")
}
