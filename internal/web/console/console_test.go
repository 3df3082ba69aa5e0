package console

import (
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
	"reckon/internal/store/replays"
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

var (
	tags  = regexp.MustCompile(`<[^>]*>`)
	hrefs = regexp.MustCompile(`(?:href|src)="([^"#][^"]*)`)
)

func textOf(page string) string {
	return strings.Join(strings.Fields(html.UnescapeString(tags.ReplaceAllString(page, ""))), " ")
}

// crawl follows links, a few of each kind, and returns the pages by address.
func (r *rig) crawl(queue ...string) map[string]string {
	pages, kinds, kindOf := map[string]string{}, map[string]int{}, regexp.MustCompile(`=[^&]*|\d+`)
	for ; len(queue) > 0; queue = queue[1:] {
		target := queue[0]
		if kind := kindOf.ReplaceAllString(target, ""); pages[target] == "" && kinds[kind] < 3 {
			kinds[kind]++
			pages[target] = r.get(target)
			for _, link := range hrefs.FindAllStringSubmatch(pages[target], -1) {
				address, _, _ := strings.Cut(html.UnescapeString(link[1]), "#")
				if !strings.HasPrefix(address, "http://127.0.0.1:8233/") {
					require.True(r.t, strings.HasPrefix(address, "/"), "%s refers to %s", target, address)
					queue = append(queue, address)
				}
			}
		}
	}
	return pages
}

func TestMarkupStaysTextOnEveryPage(t *testing.T) {
	const markup = `"><img src=x onerror=alert(1)>`
	r := newRig(t, `{routes: [{name: '`+markup+`', topic: "#", sequence: n}]}`)
	quoted := strings.ReplaceAll(markup, `"`, `\"`)
	r.Send(markup, `{"n":1,"`+quoted+`":"`+quoted+`","t":1}`, `{"n":5,"t":2,"`+quoted+`":null}`, `{`+markup)
	r.post("/silences", "device", markup, "for", "1h", "reason", markup, "by", markup)
	r.post("/problems/invalid_json/dismiss", "reason", markup, "by", markup)
	preview := r.post("/previews", "all", "on")
	r.await(preview, "Nothing would change")
	r.post(startOf(preview), "reason", markup, "by", markup)
	search := url.QueryEscape(markup)

	pages := r.crawl("/", preview, "/devices?q="+search, "/messages?topic="+search, "/replays?topic="+search)
	pages["try"] = r.do("POST", "/rules", url.Values{"topic": {markup}, "payload": {"</textarea>" + markup}}).Body.String()
	pages["complaint"] = r.do("GET", "/?from="+search, nil).Body.String()
	shownOn := map[string]bool{}
	for target, page := range pages {
		if strings.HasPrefix(page, "<!doctype") {
			require.NotContains(t, page, "<img src=x", target)
			section, _, _ := strings.Cut(regexp.MustCompile(`\d+`).ReplaceAllString(target, "N"), "?")
			shownOn[section] = shownOn[section] || strings.Contains(textOf(page), "<img src=x")
		}
	}
	for _, section := range []string{
		"/", "/problems", "/problems/empty_value", "/problems/invalid_json/N", "/devices", "/device", "/signals/N",
		"/messages", "/messages/N", "/rules", "try", "/replays", "/replays/N", "/alerts", "/gaps", "complaint", "/acts",
	} {
		require.True(t, shownOn[section], "%s does not show the text", section)
	}
	download := r.do("GET", "/messages/2/payload", nil)
	require.Equal(t, `{`+markup, download.Body.String())
	require.Equal(t, "application/octet-stream", download.Header().Get("Content-Type"))
}

func TestAnotherSiteCannotActWithoutAToken(t *testing.T) {
	r := newRig(t, `{}`)
	r.Send("oven", `{`)
	form := url.Values{"reason": {"why"}, "for": {"1h"}, "all": {"on"}, "name": {"oven"}}
	for _, action := range []string{
		"/recount", "/silences", "/silences/1/end", "/problems/invalid_json/dismiss", "/device/retire",
		"/previews", "/previews/x/start", "/replays/1/cancel", "/login", "/logout",
	} {
		require.Equal(t, http.StatusForbidden, r.do("POST", action, form, "Sec-Fetch-Site", "cross-site").Code, action)
		require.Equal(t, http.StatusForbidden, r.do("POST", action, form, "Origin", "http://localhost:9").Code, action)
		r.do("GET", action+"?"+form.Encode(), nil)
	}
	require.Zero(t, r.Int(`SELECT (SELECT count(*) FROM reckon.silences) + (SELECT count(*) FROM reckon.dismissals)`))
	require.Equal(t, http.StatusSeeOther, r.do("POST", "/silences", form, "Sec-Fetch-Site", "same-origin").Code)

	for _, target := range []string{"/", "/nothing", "/messages/0/payload"} {
		policy := r.do("GET", target, nil).Header().Get("Content-Security-Policy")
		require.Contains(t, policy, "default-src 'none'")
		require.Contains(t, policy, "frame-ancestors 'none'")
		require.NotContains(t, policy, "unsafe")
	}
}

func TestLoginLeadsOnlyToOurOwnPages(t *testing.T) {
	r := newRigOn(t, storetest.New(t), testenv.Temporal(t), `{}`, "s3cret")
	require.NotContains(t, r.get("/login"), "plant")
	require.Equal(t, http.StatusUnauthorized, r.do("POST", "/login", url.Values{"token": {"wrong"}}).Code)
	for next, want := range map[string]string{
		"/devices?q=a": "/devices?q=a", "//localhost:9": "/", `/\localhost:9`: "/",
		"http://localhost:9": "/", "/\t/localhost:9": "/",
	} {
		require.Equal(t, want, r.post("/login", "token", "s3cret", "next", next))
	}
}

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

func TestBadInputGetsASentence(t *testing.T) {
	r := newRig(t, `{}`)
	r.Send("oven", "1")
	for request, want := range map[string]string{
		"GET /?from=yesterdayish":                 "is not a time",
		"GET /?from=1h&to=2h":                     "ends before it starts",
		"GET /messages?seq=1e3":                   "whole number",
		"GET /messages?outcome=lost":              "no outcome",
		"GET /devices?state=dwon":                 "no state",
		"GET /devices?q=%00":                      "not text",
		"GET /?stream=other":                      "Nothing is here",
		"GET /messages/99":                        "Nothing is here",
		"GET /previews/old":                       "no longer here",
		"POST /previews":                          "Say what to replay",
		"POST /previews?topic=a/%23/b":            "not an MQTT filter",
		"POST /silences?for=1h":                   "reason is empty",
		"POST /silences?for=400d&reason=a":        "366 days",
		"GET /no/such/page":                       "Nothing is here",
		"GET /messages/0/payload/x":               "Nothing is here",
		"POST /silences?for=soon&reason=a":        "no length of time",
		"POST /silences?for=1h&reason=a&device=x": "has no device",
		"POST /rules?topic=a&payload=zz&hex=on":   "not hex",
	} {
		method, target, _ := strings.Cut(request, " ")
		got := r.do(method, target, nil)
		require.Contains(t, textOf(got.Body.String()), want, request)
		require.Contains(t, []int{400, 404}, got.Code, request)
	}
	for _, target := range []string{
		"/?from=0001-01-02&to=9999-01-01", "/?from=2999-01-01", "/?to=2001-01-01", "/signals/1?from=0001-01-02&to=9999-01-01",
		"/signals/1?from=2999-01-01", "/messages?seq=9223372036854775807", "/devices?page=9223372036854775807",
	} {
		r.get(target)
	}
}

func TestActions(t *testing.T) {
	r := newRig(t, `{}`)
	r.Send("a", `{`, "1")
	r.Send("b", `{`, `{"t"`)
	require.Contains(t, textOf(r.get("/problems")), "2 devices 3", "one row for the cause")
	r.post("/problems/invalid_json/dismiss", "reason", "known", "by", "night shift")
	require.Equal(t, []string{"night shift (console)"},
		storetest.Column[string](r.DB, `SELECT DISTINCT dismissed_by FROM reckon.dismissals`))
	require.Contains(t, r.get("/problems"), "No open problems")
	r.Send("a", `{"u"`)
	require.Contains(t, r.get("/problems"), "came back")

	r.post("/silences", "for", "2h", "reason", "cleaning")
	r.post("/silences/1/end")
	require.Zero(t, r.Int(`SELECT count(*) FROM reckon.active_silences`))
	require.Contains(t, textOf(r.get(r.post("/device/retire", "name", "a"))), "a retired")

	preview := r.post("/previews", "all", "on")
	r.await(preview, "Nothing would change")
	pipelinetest.On(t, r.DB, `{routes: [{name: ovens, topic: "#", ignore: "A test."}]}`)
	require.Contains(t, r.do("POST", startOf(preview), nil).Body.String(), "rules have changed")
	require.Contains(t, r.get("/rules"), "Added ovens.")
	preview = r.post("/previews", "all", "on")
	r.await(preview, "5 of 5 messages would change")
	require.Contains(t, r.get(r.post(startOf(preview))), "Running, 0% done")
	require.Contains(t, r.get(r.post("/replays/1/cancel")), "Cancelled")
	listed, err := r.Replays().List(t.Context(), "", 5)
	require.NoError(t, err)
	require.Equal(t, replays.Cancelled, listed[0].State)
}
