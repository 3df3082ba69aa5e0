package web

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/model"
	"reckon/internal/test/testenv"
)

var postForms = regexp.MustCompile(`<form[^>]* method="post"[^>]* action="([^"]*)"`)

// startJob posts a form as the owner, and returns the address of its page once that has the text.
func (w worker) startJob(target string, form url.Values, text string) string {
	got := w.do("POST "+target+"?stream=plant", form, "Authorization", "Bearer the-shared-one")
	require.Equal(w.t, http.StatusSeeOther, got.Code, target)
	page := got.Header().Get("Location")
	testenv.Eventually(w.t, page+" says "+text, func() bool {
		return strings.Contains(w.as("the-shared-one", "GET "+page).Body.String(), text)
	})
	return page
}

func TestAViewerSeesNoButtonThatWouldBeRefused(t *testing.T) {
	w := newPlant(t)
	w.Send("secret-oven", `[`)
	w.Exec(`UPDATE reckon.replays SET state = 'done', ended_at = now()`)
	preview := w.startJob("/previews", url.Values{"all": {"on"}}, "change")
	pages := []string{"/device?stream=plant&name=secret-oven", preview}
	w.Exec(`UPDATE reckon.replays SET state = 'running', ended_at = NULL`)
	w.as("the-shared-one", "POST /problems/invalid_json/dismiss?stream=plant&reason=why")
	w.Send("secret-oven", `{{`)
	for pattern, admitted := range rights {
		if path, isPage := strings.CutPrefix(requestFor(pattern, "plant"), "GET "); isPage && admitted == readers &&
			!strings.HasPrefix(path, "/v1/") {
			pages = append(pages, path)
		}
	}
	viewer := w.token("viewer", model.Viewer, "")
	refused := func(token string) (actions []string) {
		for _, page := range pages {
			for _, form := range postForms.FindAllStringSubmatch(w.as(token, "GET "+page).Body.String(), -1) {
				if w.as(viewer, "POST "+form[1]).Code == http.StatusForbidden {
					actions = append(actions, page+" posts to "+form[1])
				}
			}
		}
		return actions
	}
	assert.Empty(t, refused(viewer))
	assert.GreaterOrEqual(t, len(refused("the-shared-one")), 14, "an operator has the buttons")
}

func TestAViewerIsOfferedNoRename(t *testing.T) {
	w := newPlant(t)
	viewer, operator := w.token("looks", model.Viewer, ""), w.token("acts", model.Operator, "")
	for _, page := range []string{"GET /device?stream=plant&name=secret-oven", "GET /signals/1"} {
		assert.Contains(t, w.as(operator, page).Body.String(), `/rename"`, page)
		assert.NotContains(t, w.as(viewer, page).Body.String(), `/rename"`, page)
	}
}

func TestATokenForOneStreamSeesNoJobAlertOrActOfAnother(t *testing.T) {
	w := newPlant(t)
	w.Exec(`UPDATE reckon.replays SET state = 'done', ended_at = now();
		INSERT INTO reckon.alerts (check_name, subject, stream, severity, text, next_step, since, resolved_at)
		SELECT 'device', 'plant', 'plant', 'warning', 'secret-oven is down.', '', now(), ended
		FROM unnest(ARRAY[now(), NULL]) ended UNION ALL
		SELECT 'settings', 'settings', '', 'warning', 'streams.plant.mqtt differs.', '', now(), ended
		FROM unnest(ARRAY[now(), NULL]) ended`)
	w.token("for-the-plant", model.Viewer, "plant")
	preview := w.startJob("/previews", url.Values{"topic": {"secret-oven"}}, "secret-oven")
	recount := w.startJob("/recount", nil, "the rows held")
	w.Land("other", "oven", "1")
	token := w.token("outsider", model.Operator, "other")
	for _, request := range []string{
		"GET " + preview, "GET " + recount, "POST " + strings.Replace(preview, "?", "/start?", 1),
		"GET /?stream=plant", "GET /alerts?stream=plant", "GET /acts?stream=plant", "GET /storage?stream=plant",
	} {
		assert.Equal(t, http.StatusForbidden, w.as(token, request).Code, request)
		page := w.as(token, strings.Replace(request, "=plant", "=other", 1)).Body.String()
		for _, secret := range []string{"secret-oven", "the rows held", "plant"} {
			assert.NotContains(t, page, secret, request)
		}
	}
	assert.EqualValues(t, 1, w.Int(`SELECT count(*) FROM reckon.replays`))
}

func TestATokenForOneStreamReachesNoOtherByItsIDs(t *testing.T) {
	w := newPlant(t)
	token := w.token("outsider", model.Operator, "other")
	acts := w.Int(`SELECT count(*) FROM reckon.acts WHERE stream = 'plant'`)
	for pattern := range rights {
		got := w.do(requestFor(pattern, "other"), url.Values{"reason": {"why"}}, "Authorization", "Bearer "+token)
		assert.NotContains(t, got.Body.String(), "secret-oven", pattern)
		assert.NotContains(t, got.Body.String(), "stream=plant", pattern)
		if strings.Contains(pattern, "{id}") && !strings.Contains(pattern, "/messages/") {
			assert.Equal(t, http.StatusForbidden, got.Code, pattern)
		}
	}
	assert.Equal(t, acts, w.Int(`SELECT count(*) FROM reckon.acts WHERE stream = 'plant'`))
}

func TestATokenForOneStreamComparesNoSignalOfAnother(t *testing.T) {
	w := newPlant(t)
	w.Exec(`INSERT INTO reckon.signals (id, stream, device, name, type, declared) OVERRIDING SYSTEM VALUE
		VALUES (77, 'other', 'own-oven', 'temp', 'float', false)`)
	token := w.token("outsider", model.Viewer, "other")
	for target, status := range map[string]int{
		"/signals/77?find=oven":           http.StatusOK,
		"/signals/77?with=1":              http.StatusBadRequest,
		"/signals/77/readings.csv?with=1": http.StatusBadRequest,
		"/signals/1?with=77":              http.StatusForbidden,
		"/coverage?q=oven":                http.StatusOK,
		"/coverage/day?name=secret-oven":  http.StatusNotFound,
		"/device/report?name=secret-oven": http.StatusNotFound,
		"/device/report?name=own-oven":    http.StatusOK,
	} {
		got := w.as(token, "GET "+target+"&stream=other")
		assert.Equal(t, status, got.Code, target)
		if status != http.StatusNotFound {
			assert.NotContains(t, got.Body.String(), "secret-oven", target)
			assert.NotContains(t, got.Body.String(), "plant", target)
		}
	}
}
