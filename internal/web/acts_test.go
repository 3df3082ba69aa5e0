package web

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/model"
	"reckon/internal/repair/seal"
	"reckon/internal/store/storetest"
)

func TestEachActOverHTTPHasTheAuthenticatedNameAndItsReason(t *testing.T) {
	w := newPlant(t)
	token, before := w.token("nights", model.Operator, ""), w.Int(`SELECT max(id) FROM reckon.acts`)
	post := func(token, path string, form url.Values) {
		form.Set("stream", "plant")
		form.Set("by", "days")
		form.Set("reason", "Planned")
		got := w.do("POST "+path, form, "Authorization", "Bearer "+token)
		require.Equal(t, http.StatusSeeOther, got.Code, path)
	}
	post(token, "/silences", url.Values{"for": {"1h"}})
	post(token, "/silences/1/end", url.Values{})
	post(token, "/replays/1/cancel", url.Values{})
	post(token, "/problems/invalid_json/dismiss", url.Values{})
	post(token, "/device/retire", url.Values{"name": {"secret-oven"}})
	post(token, "/signals/1/rename", url.Values{"new": {"heat"}})
	post("the-shared-one", "/device/rename", url.Values{"name": {"secret-oven"}, "new": {"oven"}})

	typed := "days (console) (database user " + storetest.Value[string](w.DB, `SELECT session_user::text`) + ")"
	assert.Equal(t,
		[]string{"nights (token) t: silence silence_end replay_cancel dismiss retire rename", typed + " f: rename"},
		storetest.Column[string](w.DB, `
			SELECT format('%s %s: %s', by, authenticated, string_agg(kind, ' ' ORDER BY id)) FROM reckon.acts
			WHERE id > $1 AND reason = 'Planned' GROUP BY by, authenticated ORDER BY min(id)`, before))
	result, err := seal.Verify(t.Context(), w.DB.DB, seal.Request{Every: true})
	require.NoError(t, err)
	assert.Empty(t, result.Differences)
	require.Len(t, result.Changes, 2)
	assert.Equal(t, []string{"nights (token)", typed}, []string{result.Changes[0].By, result.Changes[1].By})
}

func TestAnActBearsTheAuthenticatedName(t *testing.T) {
	w := newWorker(t, storetest.New(t), `{token: s3cret}`)
	form := url.Values{"for": {"1h"}, "reason": {"why"}, "by": {"somebody else"}}
	w.do("POST /silences", form, "Cookie", w.logIn(w.token("night-shift", model.Operator, "")))
	w.do("POST /silences", form, "Cookie", w.logIn("s3cret"))
	assert.Equal(t, []string{"night-shift (token)", "somebody else (console)"},
		storetest.Column[string](w.DB, `SELECT name FROM reckon.acts WHERE kind = 'silence' ORDER BY id`))
}
