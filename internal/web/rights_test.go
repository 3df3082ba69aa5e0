package web

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/model"
	"reckon/internal/store/storetest"
)

// Who gets in. A name that starts with "own" has a token for the stream plant, and "other" one for another stream.
const (
	everyone  = "none " + anyRole
	anyRole   = "owner viewer writer operator own-viewer own-writer own-operator other-writer other-operator"
	readers   = "owner viewer operator own-viewer own-operator"
	operators = "owner operator own-operator"
)

// rights must list every route.
var rights = map[string]string{
	"GET /healthz":        everyone,
	"GET /readyz":         everyone,
	"GET /assets/{name}":  everyone,
	"GET /login":          everyone,
	"POST /login":         everyone,
	"GET /login/sso":      everyone,
	"GET /login/callback": everyone,
	"POST /logout":        anyRole,
	"/":                   anyRole,
	"GET /metrics":        "owner viewer operator",

	"POST /v1/streams/{stream}/records":     "owner writer own-writer",
	"GET /v1/streams/{stream}/records":      readers,
	"GET /v1/streams/{stream}/records/tail": readers,
	"GET /v1/streams/{stream}/readings":     readers,
	"GET /v1/streams/{stream}/latest":       readers,
	"/v1/streams/{stream}/records":          readers + " writer own-writer",
	"/v1/streams/{stream}/records/tail":     readers + " writer own-writer",
	"/v1/streams/{stream}/readings":         readers + " writer own-writer",
	"/v1/streams/{stream}/latest":           readers + " writer own-writer",
	"GET /v1/openapi.yaml":                  anyRole,
	"/v1/":                                  anyRole,

	"GET /{$}":                       readers,
	"GET /gaps":                      readers,
	"GET /problems":                  readers,
	"GET /problems/{code}":           readers,
	"GET /problems/{code}/{id}":      readers,
	"POST /problems/{code}/{id}/try": readers,
	"GET /messages":                  readers,
	"GET /messages/{id}":             readers,
	"GET /messages/{id}/payload":     readers,
	"GET /devices":                   readers,
	"GET /device":                    readers,
	"GET /device/report":             readers,
	"GET /coverage":                  readers,
	"GET /coverage/day":              readers,
	"GET /signals/{id}":              readers,
	"GET /signals/{id}/readings.csv": readers,
	"GET /rules":                     readers,
	"POST /rules":                    readers,
	"GET /batches":                   readers,
	"GET /replays":                   readers,
	"GET /replays/{id}":              readers,
	"GET /previews/{job}":            readers,
	"GET /storage":                   readers,
	"GET /acts":                      readers,
	"GET /alerts":                    readers,

	"POST /recount":                      operators,
	"POST /problems/{code}/dismiss":      operators,
	"POST /problems/{code}/{id}/dismiss": operators,
	"POST /device/retire":                operators,
	"POST /messages/{id}/erase":          operators,
	"POST /device/rename":                operators,
	"POST /signals/{id}/rename":          operators,
	"POST /previews":                     operators,
	"POST /previews/{job}/start":         operators,
	"POST /replays/{id}/cancel":          operators,
	"POST /silences":                     operators,
	"POST /silences/{id}/end":            operators,
}

// requestFor fills in a pattern. One with no method gets a method that no other route has.
func requestFor(pattern, stream string) string {
	if strings.HasPrefix(pattern, "/") {
		pattern = "PATCH " + pattern
	}
	return strings.NewReplacer("{$}", "", "{stream}", stream, "{id}", "1", "{code}", "invalid_json", "{job}", "x",
		"{name}", "icon.svg").Replace(pattern) + "?stream=" + stream
}

func TestEveryRouteAdmitsOnlyThoseWithItsRight(t *testing.T) {
	w := newPlant(t)
	require.ElementsMatch(t, slices.Collect(maps.Keys(rights)), w.Patterns(), "give each route its entry in rights")
	tokens := map[string]string{"none": "", "owner": "the-shared-one"}
	for _, name := range strings.Fields(anyRole)[1:] {
		limit, role, limited := strings.Cut(name, "-")
		if !limited {
			role = name
		}
		tokens[name] = w.token(name, model.Role(role), map[string]string{"own": "plant", "other": "other"}[limit])
	}
	for pattern, admitted := range rights {
		for name, token := range tokens {
			got := w.as(token, requestFor(pattern, "plant"))
			switch {
			case admitted == everyone:
				// A login may fail by itself, but no token is asked for.
				assert.Empty(t, got.Header().Get("WWW-Authenticate"), "%s as %s", pattern, name)
				assert.NotContains(t, got.Body.String(), "forbidden", "%s as %s", pattern, name)
			case slices.Contains(strings.Fields(admitted), name):
				assert.NotContains(t, []int{401, 403, 500}, got.Code, "%s as %s", pattern, name)
			case name == "none":
				assert.Equal(t, http.StatusUnauthorized, got.Code, "%s as %s", pattern, name)
			default:
				assert.Equal(t, http.StatusForbidden, got.Code, "%s as %s", pattern, name)
			}
		}
	}
}

func TestBrowsersAreSentToTheLoginAndProgramsAreRefused(t *testing.T) {
	w := newWorker(t, storetest.New(t), `{token: s3cret}`)
	for _, c := range []struct {
		target, accept string
		status         int
		location       string
	}{
		{"/", "text/html", 303, "/login"},
		{"/devices?state=down", "text/html", 303, "/login?next=%2Fdevices%3Fstate%3Ddown"},
		{"/", "*/*", 401, ""},
		{"/v1/streams/plant/records", "text/html", 401, ""},
		{"/metrics", "text/html", 401, ""},
		{"/login", "text/html", 200, ""},
		{"/assets/a/b", "*/*", 401, ""},
	} {
		got := w.do("GET "+c.target, nil, "Accept", c.accept)
		assert.Equal(t, c.status, got.Code, c)
		assert.Equal(t, c.location, got.Header().Get("Location"), c)
	}
}
