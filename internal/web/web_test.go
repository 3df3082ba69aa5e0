package web

import (
	"bytes"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/internal/act"
	"reckon/internal/config"
	"reckon/internal/flow"
	"reckon/internal/model"
	"reckon/internal/pipeline/pipelinetest"
	"reckon/internal/store/storetest"
	"reckon/internal/test/testenv"
	"reckon/internal/web/auth"
	"reckon/internal/web/server"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// worker is every route of one worker, on a database with the stream plant.
type worker struct {
	*pipelinetest.Rig
	*server.Server
	t   *testing.T
	log *bytes.Buffer
}

func newWorker(t *testing.T, db *storetest.DB, listener string) worker {
	w := worker{Rig: pipelinetest.On(t, db, `{}`), t: t, log: new(bytes.Buffer)}
	cfg, err := config.Parse("reckon.yaml", []byte(
		`{temporal: {address: "`+testenv.Temporal(t)+`"}, streams: {plant: {}}, http: `+listener+`}`))
	require.NoError(t, err)
	log := slog.New(slog.NewTextHandler(w.log, nil))
	temporal, err := flow.NewClient(cfg.Temporal, "test", slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	t.Cleanup(temporal.Close)
	gate, err := auth.New(t.Context(), cfg, db.DB, log)
	require.NoError(t, err)
	inForce := func() *config.Config { return cfg }
	w.Server = New(t.Context(),
		Options{Config: cfg, InForce: inForce, DB: db.DB, Gate: gate, Temporal: temporal, Log: log})
	return w
}

// newPlant has a signal, a problem, a silence and a replay, each with the id 1, all of the stream plant.
func newPlant(t *testing.T) worker {
	w := newWorker(t, storetest.New(t), `{token: the-shared-one}`)
	w.Send("secret-oven", `{"temp":1}`, `{`)
	w.Exec(`
		INSERT INTO reckon.streams (name) VALUES ('other');
		INSERT INTO reckon.silences (stream, device, starts_at, ends_at, reason, created_by)
		VALUES ('plant', 'secret-oven', now(), now() + interval '1 hour', 'why', 'test');
		INSERT INTO reckon.replays (stream, selection, rules_version, reason, started_by, workflow_id, first_seq,
			next_seq, cursor_seq, expired) VALUES ('plant', '{}', 1, 'why', 'test', '', 0, 2, 0, 0)`)
	return w
}

func (w worker) operator() act.Operator { return act.Operator{DB: w.DB.DB, Name: "test"} }

func (w worker) token(name string, role model.Role, stream string) string {
	holder := model.Caller{Name: name, Role: role, Stream: stream}
	secret, _, err := w.operator().CreateToken(w.t.Context(), holder, time.Hour, "")
	require.NoError(w.t, err)
	return secret
}

// do takes a method and a path in one text, and headers as name, value.
func (w worker) do(line string, form url.Values, headers ...string) *httptest.ResponseRecorder {
	method, target, _ := strings.Cut(line, " ")
	request := httptest.NewRequest(method, "http://localhost:8640"+target, strings.NewReader(form.Encode()))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	recorder := httptest.NewRecorder()
	w.ServeHTTP(recorder, request)
	return recorder
}

func (w worker) as(token, line string) *httptest.ResponseRecorder {
	return w.do(line, nil, "Authorization", "Bearer "+token)
}

// logIn returns the value for the header Cookie.
func (w worker) logIn(token string) string {
	got := w.do("POST /login", url.Values{"token": {token}})
	require.Equal(w.t, http.StatusSeeOther, got.Code, got.Body.String())
	return cookiesOf(got)
}

func cookiesOf(answer *httptest.ResponseRecorder) string {
	var kept []string
	for _, cookie := range answer.Result().Cookies() {
		if cookie.MaxAge > 0 {
			kept = append(kept, cookie.Name+"="+cookie.Value)
		}
	}
	return strings.Join(kept, "; ")
}
