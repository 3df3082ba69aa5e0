package console

import (
	"fmt"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"

	"reckon/internal/store/storetest"
)

func TestTheConsoleRenamesAndAsksBeforeItMerges(t *testing.T) {
	t.Parallel()
	r := newRig(t, `{}`)
	r.Send("kiln", `{"t":1}`)
	r.Send("<oven>", `{"temp":2}`)
	signal := fmt.Sprint("/signals/", r.Int(`SELECT id FROM reckon.signals WHERE name = 't'`))
	assert.Contains(t, r.get(signal), `action="`+signal+`/rename"`)
	assert.Contains(t, textOf(r.get(r.post(signal+"/rename", "new", "temp", "reason", "Clearer"))), "Renamed")

	assert.Contains(t, r.get("/device?name=kiln"), `action="/device/rename"`)
	refused := r.do("POST", "/device/rename", url.Values{"name": {"kiln"}, "new": {"kiln"}, "reason": {"Oops"}})
	assert.Contains(t, refused.Body.String(), "the same as the old one")
	assert.Contains(t, refused.Body.String(), `value="Oops"`)
	asked := r.do("POST", "/device/rename", url.Values{"name": {"kiln"}, "new": {"<oven>"}, "reason": {"Swapped"}})
	assert.Contains(t, textOf(asked.Body.String()), `merges the device "kiln" into "<oven>", and cannot be undone`)
	assert.EqualValues(t, 2, r.Int(`SELECT count(*) FROM reckon.signals`))
	merged := r.post("/device/rename", "name", "kiln", "new", "<oven>", "reason", "Swapped", "merge", "yes")
	assert.Contains(t, textOf(r.get(merged)), "Merged")
	assert.Contains(t, r.do("GET", "/device?name=kiln", nil).Header().Get("Location"), "name=%3Coven%3E")
	assert.Equal(t, []string{"rename Clearer", "merge Swapped"}, storetest.Column[string](r.DB,
		`SELECT kind || ' ' || reason FROM reckon.acts WHERE kind <> 'apply' ORDER BY id`))
}
