package console

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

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

func TestARefusedReplayNamesNoFlagOrCommand(t *testing.T) {
	t.Parallel()
	r := newRig(t, `{}`)
	r.Send("oven", "1", "2")
	refused := func(target, want string) {
		t.Helper()
		got := r.do("POST", target, nil)
		text := textOf(got.Body.String())
		require.Equal(t, http.StatusBadRequest, got.Code, text)
		complaint := regexp.MustCompile(`(?s)class="banner warn".*?</p>`).FindString(got.Body.String())
		require.Contains(t, textOf(complaint), want)
		require.NotRegexp(t, `--\w|reckon \w`, complaint)
	}
	refused("/previews", `tick "Only open dead letters" or "Everything"`)
	refused("/previews?from_seq=2&to_seq=2", `"From seq" is not below "Up to seq"`)
	refused("/previews?from_seq=-1", "A seq is a whole number from 0")
	refused("/previews?from=1h&to=2h", "ends before it starts")
	refused("/previews?topic=a/%23/b", "The topic is not an MQTT filter")

	preview := r.post("/previews", "all", "on")
	r.await(preview, "Nothing would change")
	r.post(startOf(preview))
	second := r.post("/previews", "topic", "#")
	r.await(second, "Nothing would change")
	refused(startOf(second), "Replay 1 is still running; wait for it, or cancel it on its page")
	r.post("/replays/1/cancel")

	r.Exec(`UPDATE reckon.segments SET expired_at = now(); UPDATE reckon.minutes SET expired = received`)
	r.Send("oven", "3")
	refused("/previews?all=on", `start at seq 2, where the archive starts, or tick "Even if part has expired"`)
	r.await(r.post("/previews", "all", "on", "partial", "on"), "2 of the messages have expired")
}
