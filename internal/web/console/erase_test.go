package console

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheConsoleSaysWhatWouldGoBeforeItErases(t *testing.T) {
	t.Parallel()
	r := newRig(t, `{}`)
	r.Send("kiln", `{"<pin>":"hunter2"}`)
	assert.Contains(t, r.get("/messages/0"), `action="/messages/0/erase"`)

	asked := r.do("POST", "/messages/0/erase", url.Values{"reason": {"A leak"}}).Body.String()
	assert.Contains(t, textOf(asked), `go too: "<pin>" of device "kiln"`)
	assert.NotContains(t, asked, "<pin>")
	refused := r.do("POST", "/messages/0/erase", url.Values{"confirmed": {"yes"}})
	assert.Equal(t, 400, refused.Code)
	assert.Contains(t, refused.Body.String(), "hunter2")

	page := r.get(r.post("/messages/0/erase", "reason", "A leak", "by", "Days", "confirmed", "yes"))
	assert.Contains(t, textOf(page), "The message was erased")
	assert.Contains(t, textOf(page), "Days (console): A leak")
	assert.NotContains(t, page+r.get("/messages"), "hunter2")
	assert.NotContains(t, page, "/erase\"")
}
