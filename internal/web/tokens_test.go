package web

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/model"
	"reckon/internal/store/storetest"
	"reckon/internal/test/testenv"
)

const readTail = "GET /v1/streams/plant/records/tail"

func TestATokenWorksOnEveryWorkerUntilItIsRevoked(t *testing.T) {
	t.Parallel()
	db := storetest.New(t)
	first, second := newWorker(t, db, `{}`), newWorker(t, db, `{}`)
	require.Equal(t, http.StatusOK, second.as("", readTail).Code, "nothing is guarded yet")

	token := first.token("night-shift", model.Viewer, "")
	testenv.Eventually(t, "a token is needed", func() bool { return second.as("", readTail).Code == 401 })
	cookie := first.logIn(token)
	assert.Equal(t, http.StatusOK, second.as(token, readTail).Code)
	assert.Equal(t, http.StatusOK, second.do("GET /gaps", nil, "Cookie", cookie).Code)
	stored := storetest.Value[string](db,
		`SELECT concat(t, l, a) FROM reckon.tokens t, reckon.logins l, reckon.acts a WHERE a.kind = 'token_create'`)
	assert.NotContains(t, stored, token)
	assert.NotContains(t, stored, cookie[strings.Index(cookie, "=")+1:])

	polled := make(chan int)
	go func() { polled <- second.as(token, "GET /v1/streams/plant/records?seq_num=0&wait=60").Code }()
	_, err := first.operator().RevokeToken(t.Context(), "night-shift", "left")
	require.NoError(t, err)
	assert.NotEqual(t, http.StatusOK, <-polled, "a long poll ends with its token")
	assert.Equal(t, http.StatusUnauthorized, second.as(token, readTail).Code)
	assert.Equal(t, http.StatusUnauthorized, first.do("GET /gaps", nil, "Cookie", cookie).Code)
	assert.Equal(t, http.StatusUnauthorized, first.as("", readTail).Code, "revoking the last token opens nothing")
}

func TestAnExpiredTokenOrLoginIsRefused(t *testing.T) {
	w := newWorker(t, storetest.New(t), `{token: s3cret}`)
	token := w.token("visitor", model.Viewer, "")
	cookies := []string{w.logIn(token), w.logIn("s3cret")}
	w.Exec(`UPDATE reckon.tokens SET expires_at = now(); UPDATE reckon.logins SET expires_at = now() WHERE name = ''`)
	for _, cookie := range cookies {
		assert.Equal(t, http.StatusUnauthorized, w.do("GET /gaps", nil, "Cookie", cookie).Code)
	}
	assert.Equal(t, http.StatusUnauthorized, w.as(token, readTail).Code)
}

func TestALoginEndsOnTheServer(t *testing.T) {
	db := storetest.New(t)
	first, second := newWorker(t, db, `{token: s3cret}`), newWorker(t, db, `{token: s3cret}`)
	got := first.do("POST /login", url.Values{"token": {"s3cret"}}, "X-Forwarded-Proto", "https")
	set, cookie := got.Result().Cookies()[0], cookiesOf(got)
	assert.True(t, set.HttpOnly && set.Secure && set.SameSite == http.SameSiteLaxMode, set)
	require.Equal(t, http.StatusOK, second.do("GET /gaps", nil, "Cookie", cookie).Code)
	assert.Equal(t, http.StatusUnauthorized, second.as(set.Value, readTail).Code, "a cookie is no token")
	assert.Equal(t, http.StatusUnauthorized,
		newWorker(t, db, `{token: another}`).do("GET /gaps", nil, "Cookie", cookie).Code, "a new http.token ends it")

	require.Equal(t, http.StatusSeeOther, first.do("POST /logout", nil, "Cookie", cookie).Code)
	assert.Equal(t, http.StatusUnauthorized, second.do("GET /gaps", nil, "Cookie", cookie).Code)

	writer := first.do("POST /login", url.Values{"token": {first.token("gateway", model.Writer, "")}})
	assert.Equal(t, http.StatusForbidden, writer.Code)
	assert.Empty(t, cookiesOf(writer))
}

func TestWrongTokensAreThrottledAndRightOnesStillWork(t *testing.T) {
	w := newWorker(t, storetest.New(t), `{token: s3cret}`)
	token := w.token("gateway", model.Viewer, "")
	require.Equal(t, http.StatusUnauthorized, w.as("hunter2", readTail).Code)
	for range 40 {
		w.as("hunter2", readTail)
	}
	assert.Equal(t, http.StatusTooManyRequests, w.as("hunter2", readTail).Code)
	assert.Equal(t, http.StatusTooManyRequests, w.do("POST /login", url.Values{"token": {"hunter2"}}).Code)
	assert.Equal(t, http.StatusOK, w.as(token, readTail).Code)
	assert.NotEmpty(t, w.logIn(token))
	assert.Contains(t, w.as("s3cret", "GET /metrics").Body.String(), "reckon_wrong_tokens_total 43")
	assert.Contains(t, w.log.String(), "gave a wrong token")
	assert.Equal(t, 1, strings.Count(w.log.String(), "is throttled"))
	assert.NotContains(t, w.log.String(), "hunter2")
}

func TestTokensOutlastAnOutage(t *testing.T) {
	w := newWorker(t, storetest.New(t), `{token: s3cret}`)
	token := w.token("prometheus", model.Viewer, "")
	cookie := w.logIn(token)
	require.Equal(t, http.StatusOK, w.do("GET /gaps", nil, "Cookie", cookie).Code)
	w.Close()
	assert.Equal(t, http.StatusServiceUnavailable, w.do("GET /gaps", nil, "Cookie", cookie).Code)
	assert.Contains(t, w.as(token, "GET /metrics").Body.String(), "reckon_database_up 0")
	assert.Equal(t, http.StatusUnauthorized, w.as("wrong", "GET /metrics").Code)
}
