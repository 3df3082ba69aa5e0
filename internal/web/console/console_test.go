package console

import (
	"fmt"
	"html"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/internal/config"
	"reckon/internal/flow"
	"reckon/internal/pipeline/pipelinetest"
	"reckon/internal/store/storetest"
	"reckon/internal/test/testenv"
	"reckon/internal/web/auth"
	"reckon/internal/web/server"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// rig is a console on a stream whose batches the test runs itself.
type rig struct {
	*pipelinetest.Rig
	handler http.Handler
	t       testing.TB
}

func newRig(t testing.TB, settings string) *rig {
	return newRigOn(t, storetest.New(t), testenv.Temporal(t), settings, "")
}

func newRigOn(
	t testing.TB, db *storetest.DB, temporalAddress, settings, token string, edits ...func(*config.Config),
) *rig {
	cfg, err := config.Parse("reckon.yaml", []byte(`{
		temporal: {address: "`+temporalAddress+`", ui: "http://127.0.0.1:8233"},
		streams: {plant: `+settings+`}}`))
	require.NoError(t, err)
	cfg.HTTP.Token = config.Secret(token)
	for _, edit := range edits {
		edit(cfg)
	}
	log := slog.New(slog.DiscardHandler)
	gate, err := auth.New(t.Context(), cfg, db.DB, log)
	require.NoError(t, err)
	routes := server.New(gate, log)
	temporal, err := flow.NewClient(cfg.Temporal, "test", log)
	require.NoError(t, err)
	t.Cleanup(temporal.Close)
	Register(t.Context(), routes, Options{Config: cfg, DB: db.DB, Temporal: temporal, Log: log})
	// A worker with no pid would count as one of release 1.0, under which nothing may be renamed or erased.
	db.Exec(`INSERT INTO reckon.workers (id, host, pid, roles, seen_at)
		VALUES ('w', 'host', 1, '{intake,process}', now() + interval '1 hour') ON CONFLICT DO NOTHING`)
	return &rig{pipelinetest.On(t, db, settings), routes, t}
}

func (r *rig) do(method, target string, form url.Values, headers ...string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(method, "http://localhost"+target, strings.NewReader(form.Encode()))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	recorder := httptest.NewRecorder()
	r.handler.ServeHTTP(recorder, request)
	return recorder
}

func (r *rig) get(target string) string {
	r.t.Helper()
	got := r.do("GET", target, nil)
	if got.Code != http.StatusOK {
		r.t.Fatalf("%s: %d: %s", target, got.Code, textOf(got.Body.String()))
	}
	return got.Body.String()
}

// post sends a form, and returns where it leads.
func (r *rig) post(target string, pairs ...string) string {
	r.t.Helper()
	form := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		form.Set(pairs[i], pairs[i+1])
	}
	got := r.do("POST", target, form)
	require.Equal(r.t, http.StatusSeeOther, got.Code, textOf(got.Body.String()))
	return got.Header().Get("Location")
}

// startOf returns the address that starts the replay of a preview.
func startOf(preview string) string { return strings.Replace(preview, "?", "/start?", 1) }

func (r *rig) await(target, text string) {
	r.t.Helper()
	testenv.Eventually(r.t, target+" says "+text, func() bool {
		return strings.Contains(textOf(r.do("GET", target, nil).Body.String()), text)
	})
}

func (r *rig) plotOf(device, signal string) string {
	return fmt.Sprint("/signals/", r.Int(`SELECT id FROM reckon.signals WHERE device = $1 AND name = $2`, device, signal))
}

var tags = regexp.MustCompile(`<[^>]*>`)

func textOf(page string) string {
	return strings.Join(strings.Fields(html.UnescapeString(tags.ReplaceAllString(page, ""))), " ")
}

// linkIn returns the address of the first link whose tag or text matches.
func linkIn(t testing.TB, page, pattern string) string {
	t.Helper()
	found := regexp.MustCompile(`href="([^"]*)"[^<]*` + pattern).FindStringSubmatch(page)
	require.NotNil(t, found, "no link with %s", pattern)
	return html.UnescapeString(found[1])
}
