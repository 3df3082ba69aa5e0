package console

import (
	"net/http"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"
)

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
