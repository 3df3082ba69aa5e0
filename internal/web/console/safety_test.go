package console

import (
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/internal/store/storetest"
	"reckon/internal/test/testenv"
)

var hrefs = regexp.MustCompile(`(?:href|src)="([^"#][^"]*)`)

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
		"/device/rename", "/signals/1/rename", "/messages/0/erase",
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
