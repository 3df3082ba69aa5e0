//go:build extended

package console

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/require"

	"reckon/internal/store/storetest"
	"reckon/internal/test/testenv"
)

func TestExtendedSetUpsInChromium(t *testing.T) {
	browser := openTab(t)
	t.Run("two workers on TimescaleDB, behind a TLS proxy", func(t *testing.T) { behindABalancer(t, browser) })
	t.Run("a replay of an expired range", func(t *testing.T) { expiredRange(t, newStage(t, browser, `{}`)) })
}

// newBalancer serves TLS. It sends forms to the first worker and pages to the second, so that neither ever shows what
// it has done itself.
func newBalancer(t *testing.T, workers [2]*rig, asked *[2]atomic.Int64) *httptest.Server {
	var targets [2]*url.URL
	for i, worker := range workers {
		server := httptest.NewServer(worker.handler)
		t.Cleanup(server.Close)
		targets[i], _ = url.Parse(server.URL)
	}
	return httptest.NewTLSServer(&httputil.ReverseProxy{
		Transport: &http.Transport{DisableKeepAlives: true},
		Rewrite: func(r *httputil.ProxyRequest) {
			i := slices.Index([]string{http.MethodPost, http.MethodGet}, r.In.Method)
			asked[i].Add(1)
			r.SetURL(targets[i])
			r.SetXForwarded()
			r.Out.Host = r.In.Host
		},
	})
}

func behindABalancer(t *testing.T, b *tab) {
	database := testenv.TimescaleDatabase(t)
	var workers [2]*rig
	for i := range workers {
		workers[i] = newRigOn(t, storetest.At(t, database), testenv.Temporal(t), `{}`, "s3cret")
	}
	var asked [2]atomic.Int64
	require.NoError(t, proto.SecuritySetIgnoreCertificateErrors{Ignore: true}.Call(b))
	s := stageAt(t, b, workers[0], newBalancer(t, workers, &asked))
	require.EqualValues(t, 1, s.Int(`
		SELECT count(*) FROM timescaledb_information.hypertables WHERE hypertable_name = 'facts'`))

	s.open("/")
	s.fill("[name=token]", "s3cret")
	s.follow("button", "Log in")
	s.see("#first-steps", "curl "+s.url+"/v1/")
	cookies := s.MustCookies()
	require.True(t, len(cookies) == 1 && cookies[0].Secure && cookies[0].HTTPOnly)

	s.Send("oven", "1", "2", "{")
	s.open("/")
	s.follow("button", "Recount")
	s.see("#recount", "the rows held 3 archived messages, 0 pending and 2 facts")

	s.apply(`{routes: [{topic: "#", signals: {value: {scale: 10}}}]}`)
	s.open("/replays")
	s.click("label", "Everything")
	s.follow("button", "Preview")
	s.see("h2", "2 facts changed")
	s.fill("[name=reason]", "The scale was wrong")
	s.follow("button", "Replay 3 messages")
	s.finishReplay()
	require.EqualValues(t, 30, s.Int(`SELECT sum(value)::bigint FROM reckon.readings`))
	require.Positive(t, min(asked[0].Load(), asked[1].Load()))

	for _, section := range sections {
		s.follow(".sections a", section.Name)
		require.Zero(t, s.count("#error"), section.Name)
	}
	s.open("/signals/1")
	s.see("main", "20")

	// A job whose worker has died must not seem to run for ever.
	s.Exec(`UPDATE reckon.jobs SET ended_at = NULL, result = NULL, alive_until = now()`)
	s.open("/previews/" + storetest.Value[string](s.DB, `SELECT id FROM reckon.jobs WHERE kind = 'preview'`))
	s.see("#working", "The worker that was at it has stopped")

	s.follow("button", "Log out")
	s.MustSetCookies(proto.CookiesToParams(cookies)...)
	s.open("/devices")
	require.True(t, strings.HasPrefix(s.MustInfo().URL, s.url+"/login"), "a copied cookie is of no use")
}

func expiredRange(t *testing.T, s *stage) {
	s.Send("oven", "1", "2")
	s.ExpireAll()
	s.Send("oven", "3")
	s.apply(`{routes: [{topic: "#", signals: {value: {scale: 10}}}]}`)
	s.open("/")
	s.follow(".term.stored", "3")
	s.see("#unlisted", "2 expired")

	s.open("/replays")
	s.fill("[name=from_seq]", "0")
	s.follow("button", "Preview")
	s.see("[role=alert]", "2 of the range's messages have expired")
	require.NotContains(t, s.text("main"), "--")
	s.click("label", "Even if part has expired")
	s.follow("button", "Preview")
	s.see(".verdict.warn li", "expired")
	s.fill("[name=reason]", "The scale was wrong")
	s.follow("button", "Replay 1 message")
	s.finishReplay()
	require.Equal(t, []float64{1, 2, 30},
		storetest.Column[float64](s.DB, `SELECT value FROM reckon.readings ORDER BY seq`))
}
