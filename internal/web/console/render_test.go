package console

import (
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/internal/pipeline/pipelinetest"
)

// A template fails only when it runs, so this fills the parts that a healthy stream leaves empty.
func TestPagesShowTheirRareParts(t *testing.T) {
	t.Parallel()
	r := newRig(t, `{}`)
	r.Send("oven", `{"temp":21.5}`, `{`)
	r.Exec(`INSERT INTO reckon.alerts (check_name, subject, stream, severity, text, next_step, since)
		VALUES ('reconciliation', 'plant', 'plant', 'critical', 'A batch is wrong.', 'Recount it.', now());
		INSERT INTO reckon.licenses (name, state, text) VALUES ('broker', 'expiring', 'It ends soon.');
		INSERT INTO reckon.check_runs VALUES ('freshness', now())`)
	pipelinetest.On(t, r.DB, `{routes: [{topic: "#", ignore: "A test."}]}`)
	preview := r.post("/previews", "all", "on")
	r.await(preview, "temp of oven")
	r.post(startOf(preview))
	r.Exec(`UPDATE reckon.replays SET started_at = now() - interval '1 minute'`)

	for target, parts := range map[string][]string{
		"/alerts":                   {"A batch is wrong.", "It ends soon.", `audit" rel=`, `freshness" rel=`},
		"/batches":                  {"0 to 1", "/workflows/"},
		"/devices":                  {"up <small>1</small>"},
		"/devices?page=2":           {`rel="prev" href="/devices?page=1"`},
		"/devices?q=temp":           {"Signals with that name"},
		"/messages/0":               {"/workflows/", "21.5"},
		"/messages?outcome=expired": {"0 messages expired"},
		"/problems/invalid_json":    {`action="/problems/invalid_json/dismiss"`, "Correct the sender"},
		"/problems/invalid_json/1":  {`action="/problems/invalid_json/1/dismiss"`, "/rules?seq=1&amp;stream=plant#try"},
		"/replays":                  {"0%", "/workflows/"},
		"/replays/1":                {"Why it is waiting", "/workflows/"},
		"/rules?version=1&seq=0":    {"superseded", "21.5"},
	} {
		page := r.get(target)
		for _, part := range parts {
			require.Contains(t, page, part, target)
		}
	}
}
