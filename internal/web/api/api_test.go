package api

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/legacy"

	"reckon/internal/config"
	"reckon/internal/pipeline/pipelinetest"
	"reckon/internal/test/testenv"
	"reckon/internal/web/auth"
	"reckon/internal/web/server"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const recordsPath = "/v1/streams/plant/records"

// site is the API on a real database. It holds every exchange against the OpenAPI file that it serves.
type site struct {
	*pipelinetest.Rig
	url      string
	stopping chan struct{}
	contract routers.Router
	t        *testing.T
}

func newSite(t *testing.T, settings string) *site {
	s := &site{Rig: pipelinetest.New(t, settings), stopping: make(chan struct{}), t: t}
	s.listen()

	file, err := openapi3.NewLoader().LoadFromData(s.get("/v1/openapi.yaml").body)
	if err == nil {
		s.contract, err = legacy.NewRouter(file)
	}
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func (s *site) listen() {
	log := slog.New(slog.DiscardHandler)
	gate, err := auth.New(s.t.Context(), s.Config, s.DB.DB, log)
	if err != nil {
		s.t.Fatal(err)
	}
	routes, inForce := server.New(gate, log), func() *config.Config { return s.Config }
	Register(routes, Options{DB: s.DB.DB, Config: inForce, Log: log, Stopping: s.stopping})
	listener := httptest.NewServer(routes)
	s.t.Cleanup(listener.Close)
	s.url = listener.URL
}

// answer has the fields of every kind of answer.
type answer struct {
	status int
	header http.Header
	body   []byte

	acknowledgement
	Error, Code string
	Next        int64 `json:"next_seq_num"`
	Expired     *expiry
	Records     []struct {
		Seq, Timestamp int64
		StreamTS       int64  `json:"stream_ts"`
		ArrivedAt      string `json:"arrived_at"`
		Base64         string `json:"payload_base64"`
	}
}

// send may be called from any goroutine. Headers come as name, value.
func (s *site) send(method, path string, body io.Reader, headers ...string) (a answer) {
	s.t.Helper()
	request, _ := http.NewRequestWithContext(s.t.Context(), method, s.url+path, body)
	request.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		s.t.Error(err)
		return a
	}
	defer response.Body.Close()
	a.status, a.header = response.StatusCode, response.Header
	a.body, _ = io.ReadAll(response.Body)
	if s.contract == nil {
		return a
	}
	if err := json.Unmarshal(a.body, &a); err != nil {
		s.t.Errorf("%s %s: %v in %s", method, path, err, a.body)
	}
	if a.Code != "not_found" && a.Code != "method_not_allowed" {
		if err := s.holdToContract(request, a); err != nil {
			s.t.Errorf("%s %s breaks the OpenAPI file: %.600v", method, path, err)
		}
	}
	return a
}

func (s *site) holdToContract(request *http.Request, a answer) error {
	request.URL.Scheme, request.URL.Host = "", ""
	route, parameters, err := s.contract.FindRoute(request)
	if err != nil {
		return err
	}
	options := &openapi3filter.Options{
		IncludeResponseStatus: true, AuthenticationFunc: openapi3filter.NoopAuthenticationFunc,
	}
	asked := &openapi3filter.RequestValidationInput{
		Request: request, PathParams: parameters, Route: route, Options: options,
	}
	plain := request.Header.Get("Content-Type") == "application/json" && request.Header.Get("Content-Encoding") == ""
	if plain && a.status == http.StatusOK {
		if request.GetBody != nil {
			request.Body, _ = request.GetBody()
		}
		if err := openapi3filter.ValidateRequest(s.t.Context(), asked); err != nil {
			return err
		}
	}
	return openapi3filter.ValidateResponse(s.t.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: asked, Status: a.status, Header: a.header,
		Body: io.NopCloser(bytes.NewReader(a.body)), Options: options,
	})
}

func (s *site) get(path string) answer { s.t.Helper(); return s.send(http.MethodGet, path, nil) }

func (s *site) read(query string) answer { s.t.Helper(); return s.get(recordsPath + "?" + query) }

func (s *site) post(body string, headers ...string) answer {
	s.t.Helper()
	return s.send(http.MethodPost, recordsPath, strings.NewReader(body), headers...)
}

const noTime = -1

// timed returns a body with one record for each time.
func timed(times ...int64) string {
	records := make([]string, len(times))
	for i, time := range times {
		record := fmt.Sprintf(`{"topic":"a","payload":"1","timestamp":%d}`, time)
		records[i] = strings.Replace(record, `,"timestamp":-1`, "", 1)
	}
	return `{"records":[` + strings.Join(records, ",") + `]}`
}

func matching(seq int, body string) string {
	return fmt.Sprintf(`{"match_seq_num":%d,`, seq) + body[1:]
}

func (a answer) seqs() (seqs string) {
	for _, record := range a.Records {
		seqs += fmt.Sprint(record.Seq)
	}
	return seqs
}

func (a answer) streamTimes() (times []int64) {
	for _, record := range a.Records {
		times = append(times, record.StreamTS)
	}
	return times
}

func (a answer) want(t *testing.T, status int, words string) answer {
	t.Helper()
	if a.status != status || !strings.Contains(a.Error, words) {
		t.Errorf("got %d %.300s, want %d with %q", a.status, a.body, status, words)
	}
	return a
}

func TestWrongPathsAnswerInJSON(t *testing.T) {
	s := newSite(t, "{}")
	s.get("/v1/streams/other/records").want(t, 404, `"other"`)
	s.get("/v1/streams/other/records/tail").want(t, 404, `"other"`)
	s.get("/v1/streams/%ff%00/records?timestamp=0").want(t, 404, "no stream")
	s.send(http.MethodPost, "/v1/streams/other/records", strings.NewReader(timed(1))).want(t, 404, `"other"`)
	s.get("/v1/stream/plant").want(t, 404, "openapi.yaml")
	s.send(http.MethodPut, recordsPath, nil).want(t, 405, "GET, POST")
}

func TestAnOutageIsAnAnswerToTryAgain(t *testing.T) {
	s := newSite(t, "{}")
	s.Close()
	s.read("seq_num=0").want(t, 503, "try again")
	if a := s.post(timed(1)).want(t, 503, "Idempotency-Key"); a.header.Get("Retry-After") == "" {
		t.Error("there is no Retry-After")
	}
}

func TestTheServersRefusalsAreInTheContract(t *testing.T) {
	s := newSite(t, `{}`)
	got := s.send(http.MethodPost, recordsPath, strings.NewReader(`{}`), "Sec-Fetch-Site", "cross-site")
	if got.status != http.StatusForbidden || got.Code != "cross_origin" {
		t.Errorf("got %d: %s", got.status, got.body)
	}
	s.Config.HTTP.Token = "s3cret"
	s.listen()
	if got := s.get(recordsPath); got.status != http.StatusUnauthorized || got.Code != "unauthorized" {
		t.Errorf("got %d: %s", got.status, got.body)
	}
	for range 20 {
		got = s.send(http.MethodGet, recordsPath, nil, "Authorization", "Bearer wrong")
	}
	if got.status != http.StatusTooManyRequests || got.header.Get("Retry-After") == "" {
		t.Errorf("got %d: %s", got.status, got.body)
	}
}
