package e2e_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/internal/health/alert/alerttest"
	"reckon/internal/store/books"
	"reckon/internal/test/e2e"
	"reckon/internal/test/testenv"
)

const plant = e2e.Stream

type reconciliation struct {
	Balanced bool
	Streams  []books.Recount
}

func get(t *testing.T, url string) (int, string) {
	t.Helper()
	response, err := http.Get(url)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, string(body)
}

func expectText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func recordsURL(address string) string { return "http://" + address + "/v1/streams/plant/records" }

// bodyOf returns the body of an answer that is 200.
func bodyOf(response *http.Response, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", response.Status, body)
	}
	return body, err
}

func watchConfig(hook *alerttest.Receiver) string {
	return fmt.Sprintf(`alerts: {webhooks: [{url: %q}], heartbeat_url: %q}
schedules: {freshness: "@every 1s", dead_letters: "@every 2s", audit: "@every 2s"}
`, hook.URL, hook.HeartbeatURL)
}

// awaitChecks waits until the freshness checks have run from start to end.
func awaitChecks(t *testing.T, hook *alerttest.Receiver) {
	beats := hook.Beats()
	testenv.Eventually(t, "the checks run", func() bool { return hook.Beats() >= beats+2 })
}
