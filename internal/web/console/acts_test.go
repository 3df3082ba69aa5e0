package console

import (
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/internal/pipeline/pipelinetest"
	"reckon/internal/store/replays"
	"reckon/internal/store/storetest"
)

func TestAnOperatorDismissesSilencesRetiresAndReplays(t *testing.T) {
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
