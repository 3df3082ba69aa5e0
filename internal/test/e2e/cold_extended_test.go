//go:build extended

package e2e_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/store/storetest"
	"reckon/internal/test/e2e"
	"reckon/internal/test/testenv"
)

func newColdSite(t *testing.T, place string) *e2e.Site {
	return e2e.NewSite(t, e2e.Options{
		Settings: "batch: {interval: 100ms}, retention: {archive: 1s}",
		Config: "cold_storage: " + place +
			"\nschedules: {retention: '@every 1s', audit: '@every 2s', freshness: '@every 2s'}",
	})
}

func landNumbers(s *e2e.Site, from, count int) {
	var payloads []string
	for i := range count {
		payloads = append(payloads, strconv.Itoa(from+i))
	}
	s.Land(e2e.Stream, "kiln", payloads...)
}

func awaitCold(t *testing.T, s *e2e.Site, messages int) {
	t.Helper()
	testenv.Eventually(t, "every message is cold", func() bool {
		return s.Int(`SELECT coalesce(sum(cold), 0) FROM reckon.books`) == int64(messages)
	})
}

// The proxy before the bucket holds the worker at each step of a move in turn, so that it is killed just there.
func TestExtendedABucketLosesNothingToKillsAndOutages(t *testing.T) {
	t.Parallel()
	bucket := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: testenv.NewS3(t)})
	bucket.Transport = &http.Transport{DisableKeepAlives: true}
	var stopAt atomic.Pointer[string]
	var down atomic.Bool
	stopped := make(chan struct{}, 1)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		stops := func(step string) bool {
			wanted := stopAt.Load()
			if wanted == nil || *wanted != step || !stopAt.CompareAndSwap(wanted, nil) {
				return false
			}
			_, _ = io.Copy(io.Discard, r.Body) // The server notices a closed connection only after the body.
			stopped <- struct{}{}
			<-r.Context().Done()
			return true
		}
		if down.Load() {
			panic(http.ErrAbortHandler)
		}
		if stops("before " + r.Method) {
			return
		}
		answer := httptest.NewRecorder()
		if bucket.ServeHTTP(answer, r); answer.Code == http.StatusOK && strings.HasSuffix(r.URL.Path, ".parquet") &&
			stops("after "+r.Method) {
			return
		}
		for name, values := range answer.Header() {
			w.Header()[name] = values
		}
		w.WriteHeader(answer.Code)
		_, _ = w.Write(answer.Body.Bytes())
	}))
	t.Cleanup(proxy.Close)
	place := fmt.Sprintf("{url: 's3://%s/site', endpoint: %q, access_key_id: %s, secret_access_key: %s}",
		testenv.S3Bucket, proxy.URL, testenv.S3KeyID, testenv.S3Secret)
	s := newColdSite(t, place)

	sent := 0
	send := func() { landNumbers(s, sent, 100); sent += 100 }
	worker := s.StartWorker()
	for _, step := range []string{"before PUT", "after PUT", "after GET"} {
		stopAt.Store(&step)
		send()
		testenv.Eventually(t, "the move is "+step, func() bool { return len(stopped) > 0 })
		worker.Kill()
		<-stopped
		worker = s.StartWorker()
		awaitCold(t, s, sent)
	}

	down.Store(true)
	send()
	const firing = `SELECT count(*) FROM reckon.alerts WHERE resolved_at IS NULL AND text LIKE '%s3://history/site%'`
	testenv.Eventually(t, "an alert names the bucket", func() bool { return s.Int(firing) == 1 })
	send()
	s.AwaitDrained(e2e.Stream, int64(sent))
	assert.EqualValues(t, 200, s.Int(`SELECT count(*) FROM reckon.archive`))
	assert.Contains(t, s.Command("doctor").Run(t).Stdout, "cannot use the cold storage")
	down.Store(false)
	awaitCold(t, s, sent)
	testenv.Eventually(t, "the alert ends", func() bool { return s.Int(firing) == 0 })

	s.Run(0, "reconcile")
	assert.Contains(t, s.Run(0, "trace", "250").Stdout, "kept in cold storage")
	lines := s.Run(0, "read", "--from-seq", "0").Stdout
	for i, line := range strings.Split(strings.TrimSpace(lines), "\n") {
		require.Contains(t, line, fmt.Sprintf(`"payload":"%d"`, i))
	}
	assert.Equal(t, sent, strings.Count(lines, "\n"))
	_, records := get(t, recordsURL(s.HTTP)+"?seq_num=250&count=1")
	assert.Contains(t, records, `"250"`)
	assert.NotContains(t, worker.Stop().Stderr, testenv.S3Secret)

	empty := newColdSite(t, place)
	empty.Run(0, "apply")
	assert.Contains(t, empty.Run(0, "refill").Stdout, fmt.Sprint(sent, " messages"))
	assert.Equal(t, lines, empty.Run(0, "read", "--from-seq", "0").Stdout)
	const readings = `SELECT r::text FROM reckon.readings r ORDER BY seq`
	assert.Equal(t, storetest.Column[string](s.DB, readings), storetest.Column[string](empty.DB, readings))
	empty.StartWorker()
	landNumbers(empty, sent, 1)
	awaitCold(t, empty, sent+1)
	empty.Run(0, "report", "--from", "1d")
}

func TestExtendedDuckDBReadsTheColdFiles(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	s := newColdSite(t, fmt.Sprintf("{url: 'file://%s'}", folder))
	s.StartWorker()
	const count = 100
	landNumbers(s, 0, count)
	awaitCold(t, s, count)
	found, err := exec.Command("duckdb", "-csv", "-noheader", "-c", `
		SET autoinstall_known_extensions = false;
		SELECT count(*), min(topic), typeof(min(arrived_at)) FROM '`+folder+`/plant/*.parquet'
		WHERE decode(payload)::int = seq AND epoch_ms(arrived_at) = stream_ts`).CombinedOutput()
	require.NoError(t, err, string(found))
	assert.Equal(t, fmt.Sprint(count, ",kiln,TIMESTAMP WITH TIME ZONE\n"), string(found))
}
