package checks

import (
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"reckon/internal/config"
	"reckon/internal/health/alert"
	"reckon/internal/health/alert/alerttest"
	"reckon/internal/model"
	"reckon/internal/pipeline"
	"reckon/internal/pipeline/pipelinetest"
	"reckon/internal/store/archive"
	"reckon/internal/store/storetest"
	"reckon/internal/store/workers"
	"reckon/internal/test/testenv"
)

const (
	plant    = pipelinetest.Stream
	firing   = alert.Firing
	resolved = alert.Resolved
)

func TestMain(m *testing.M) { testenv.Main(m) }

// site is one stream with its checks and a receiver. Its tests run the checks themselves, and move the clock by
// ageing rows.
type site struct {
	*pipelinetest.Rig
	t       testing.TB
	hook    *alerttest.Receiver
	monitor *Monitor
}

func newSite(t testing.TB, settings string) *site {
	s := &site{Rig: &pipelinetest.Rig{DB: storetest.New(t)}, t: t, hook: alerttest.New(t)}
	s.configure(settings)
	return s
}

// configure stands for `apply` and a restart of the worker.
func (s *site) configure(settings string) {
	s.Rig = pipelinetest.On(s.t, s.DB, settings)
	cfg := config.Default()
	cfg.Streams = map[string]config.Stream{plant: s.Settings}
	cfg.Alerts.Webhooks = []config.Webhook{{URL: config.Secret(s.hook.URL), Format: "reckon"}}
	s.monitor = New(Options{Config: cfg, DB: s.DB.DB, Log: slog.New(slog.DiscardHandler), Self: workers.Self(nil)})
}

// check runs the checks twice, since nothing may be sent twice, and empties the outbox.
func (s *site) check() {
	s.t.Helper()
	ctx, checks := s.t.Context(), s.monitor.Checks
	for range 2 {
		_, _, auditErr := checks.Audit(ctx)
		_, freshnessErr := checks.Freshness(ctx)
		_, lettersErr := checks.DeadLetters(ctx)
		_, licenseErr := checks.Licenses(ctx)
		if err := errors.Join(auditErr, freshnessErr, lettersErr, licenseErr); err != nil {
			s.t.Fatal(err)
		}
	}
	s.deliver()
}

// deliver tries each notice that waits, and skips the pauses between them.
func (s *site) deliver() {
	for range s.Int(`SELECT count(*) FROM reckon.deliveries WHERE delivered_at IS NULL`) {
		s.Exec(`UPDATE reckon.deliveries SET delivered_at = delivered_at - interval '1 second', due_at = now()`)
		s.monitor.notifier.deliverOne(s.t.Context(), s.monitor.notifier.receivers[0])
	}
}

// expect runs the checks, and compares all that was ever sent of one check about the stream.
func (s *site) expect(check string, statuses ...string) alert.Notice {
	s.t.Helper()
	s.check()
	if got := s.hook.Notices(check, plant); len(got) != len(statuses) {
		s.t.Fatalf("%s: got %+v, want %q", check, got, statuses)
	}
	return s.hook.Await(check, plant, statuses...)
}

// pass makes everything on record older.
func (s *site) pass(interval string) {
	s.t.Helper()
	for table, columns := range map[string]string{
		"streams": "created_at last_landed_at", "receipts": "landed_at", "batches": "last_arrival",
		"problems": "opened_at last_seen",
		"gap_log":  "started_at ended_at detected_at", "silences": "starts_at ends_at",
		"alerts":       "since revised_at resolved_at",
		"device_slots": "first_seen died_at retired_at", "intake_leases": "heard_at", "workers": "present_since",
	} {
		for column := range strings.FieldsSeq(columns) {
			s.Exec(fmt.Sprintf(`UPDATE reckon.%s SET %[2]s = %[2]s - $1::text::interval`, table, column), interval)
		}
	}
	s.Exec(`UPDATE reckon.device_pages SET last_seen = ARRAY(SELECT seen - $1::text::interval
		FROM unnest(last_seen) seen)`, interval)
}

func (s *site) hear(devices ...string) {
	s.t.Helper()
	s.Exec(`INSERT INTO reckon.landing (stream, topic, payload) SELECT 'plant', unnest($1::text[]), '1'`, devices)
	s.Drain()
}

func (s *site) hearCrowd(size int) {
	s.t.Helper()
	s.Exec(`INSERT INTO reckon.landing (stream, topic, payload) SELECT 'plant', 'oven/' || n, '1'
		FROM generate_series(1, $1::int) n`, size)
	s.Drain()
}

func (s *site) importLines(topic string, arrivedAt time.Time) {
	s.t.Helper()
	err := s.Log(plant).Write(s.t.Context(), pipeline.Layout(s.Settings), func(w *archive.LogWriter) error {
		return w.Append(s.t.Context(), []model.Message{{Topic: topic, Payload: []byte("1"), ArrivedAt: arrivedAt}},
			archive.Imported)
	})
	if err != nil {
		s.t.Fatal(err)
	}
	s.Drain()
}

func (s *site) report(role string, problems map[string]string) {
	if err := s.Workers().Report(s.t.Context(), workers.Worker{ID: role, Roles: []string{role}}, problems); err != nil {
		s.t.Fatal(err)
	}
}

func (s *site) silence(device, interval string) {
	s.Exec(`INSERT INTO reckon.silences (stream, device, starts_at, ends_at, reason, created_by)
		VALUES ('plant', nullif($1, ''), now(), now() + $2::text::interval, 'Cleaning', 'test')`, device, interval)
}

func (s *site) endSilences() {
	s.Exec(`UPDATE reckon.silences SET ends_at = now() WHERE ends_at > now()`)
}

func (s *site) expectRows(sql string, want ...string) {
	s.t.Helper()
	if got := storetest.Column[string](s.DB, sql); !slices.Equal(got, want) {
		s.t.Errorf("%s\ngot  %q\nwant %q", sql, got, want)
	}
}

func expectWords(t *testing.T, notice alert.Notice, severity string, words ...string) {
	t.Helper()
	if notice.Severity != severity || notice.NextStep == "" || notice.Since.IsZero() {
		t.Errorf("got %+v, want %s with a next step and a time", notice, severity)
	}
	for _, word := range words {
		if !strings.Contains(notice.Text, word) {
			t.Errorf("%q lacks %q", notice.Text, word)
		}
	}
}
