//go:build extended

package console

import (
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"
	"github.com/stretchr/testify/require"

	"reckon/internal/act"
	"reckon/internal/model"
	"reckon/internal/repair/seal"
	"reckon/internal/store/storetest"
	"reckon/internal/test/testenv"
)

func TestExtendedPagesInChromium(t *testing.T) {
	browser := openTab(t)
	t.Run("storage", func(t *testing.T) { storage(t, newStage(t, browser, `{}`)) })
	t.Run("acts and seals", func(t *testing.T) { actsAndSeals(t, newStage(t, browser, `{}`)) })
	t.Run("by keyboard alone", func(t *testing.T) {
		byKeyboard(t, newStage(t, browser, `{routes: [{topic: "#", value: kg}]}`))
	})
	t.Run("as a viewer", func(t *testing.T) { asAViewer(t, browser) })
}

func storage(t *testing.T, s *stage) {
	s.open("/storage")
	s.see("#tiers", "No cold storage is set")
	s.photograph(t, "storage-empty")

	s.UseColdFolder()
	s.Send("oven", "1", "2", "3")
	s.ExpireAll()
	s.Send("oven", "4")
	s.open("/storage")
	require.Equal(t, "1 message|3 messages|4 made", s.text("#kept .number"))
	s.see("#tiers", "for 3 messages in 1 file")
	s.see("#tiers", "set retention.facts for plant")
	s.Exec(`INSERT INTO reckon.cold_faults (stream, subject, fault) VALUES ('plant', 'move', 'the disk is full')`)
	s.open("/")
	s.follow("#verdict a", "See the storage")
	s.see(".banner.warn", "the disk is full")
	s.photograph(t, "storage-fault")
}

func actsAndSeals(t *testing.T, s *stage) {
	verify := func() {
		result, err := seal.Verify(t.Context(), s.DB.DB, seal.Request{Streams: []string{"plant"}})
		require.NoError(t, err)
		require.NoError(t, result.Record(t.Context(), s.DB.DB))
	}
	s.open("/acts")
	s.see("#seal", "Nothing is sealed yet")
	s.see("#verified", "none on record")
	s.photograph(t, "acts-empty")

	s.Send("oven", "1", "2")
	s.Exec(`INSERT INTO reckon.silences (stream, starts_at, ends_at, reason, created_by)
		SELECT 'plant', now() - interval '2 days', now() - interval '1 day', 'Cleaning ' || i, 'night shift'
		FROM generate_series(1, 55) i`)
	made, err := seal.All(t.Context(), s.DB.DB)
	require.NoError(t, err)
	verify()
	require.NoError(t, seal.Patrol(t.Context(), s.DB.DB, []string{"plant"}, time.Minute))
	s.renew()
	require.Equal(t, strings.TrimSpace(made.Text()), strings.TrimSpace(s.text("#seal pre")))
	s.see("#verified .good", "as sealed")
	s.see("#verified", "2 messages, 2 facts")
	s.see("#acts tbody tr:first-child", "Cleaning 55")
	s.follow("#acts .tabs a", "silence")
	require.Equal(t, 55, s.countAll("#acts", "tbody tr"))

	s.Exec(`UPDATE reckon.facts SET value = 7 WHERE seq = 1`)
	verify()
	s.open("/")
	s.follow("#verdict a", "See the seals")
	s.see("#verified .bad", "not as sealed")
	s.see("#trouble", `of device "oven"`)
	require.NotRegexp(t, rfc3339, s.text("#verified, #trouble, #acts"))
	s.photograph(t, "acts-changed")
}

// tabTo presses Tab until a control with the text has the focus, which must show at every stop.
func (s *stage) tabTo(text string) {
	s.t.Helper()
	for range 100 {
		s.Keyboard.MustType(input.Tab)
		stop := s.MustEval(`() => { const e = document.activeElement
			return [(e.labels?.[0] ?? e).textContent.trim(),
				e == document.body || getComputedStyle(e).outlineStyle != "none"] }`).Arr()
		require.True(s.t, stop[1].Bool(), "the focus does not show on %q", stop[0].Str())
		if stop[0].Str() == text {
			return
		}
	}
	s.t.Fatalf("Tab never reaches %q", text)
}

func byKeyboard(t *testing.T, s *stage) {
	press := func(text, selector, then string) {
		t.Helper()
		s.tabTo(text)
		s.Keyboard.MustType(input.Enter)
		s.see(selector, then)
	}
	s.Send("scale", `{"kg":1,"lot":"L1"}`)
	s.open("/devices")
	press("Skip to the content", "main:target", "Devices")
	press("scale", "h1", "scale")
	press("Silence this device…", "details[open]", "Reason")
	s.tabTo("Reason")
	s.MustInsertText("Calibration")
	press("Silence", "#silences", "Calibration")
	press("Skip to the content", "main:target", "scale")
	press("0", "#unread", `leaves out "lot"`)
	s.photograph(t, "trace-unread")

	s.open("/gaps")
	press("Custom", ".menu[open]", "From")
	s.tabTo("From")
	s.Keyboard.MustType(input.Escape)
	require.Equal(t, "Custom", s.text(".menu:not([open]) :focus"))
}

func asAViewer(t *testing.T, b *tab) {
	db := storetest.New(t)
	token, _, err := act.Operator{DB: db.DB, Name: "test"}.CreateToken(t.Context(),
		model.Caller{Name: "auditor", Role: model.Viewer}, time.Hour, "")
	require.NoError(t, err)
	r := newRigOn(t, db, testenv.Temporal(t), `{}`, "")
	s := stageAt(t, b, r, httptest.NewServer(r.handler))
	s.Send("oven", "1", "{")
	s.open("/problems/invalid_json/1")
	s.fill("[name=token]", token)
	s.follow("button", "Log in")
	s.follow("button", "Try it")
	s.see("#tried", "It mends 0 of the 1 tried")
	for _, page := range []string{
		"/", "/problems/invalid_json", "/device?name=oven", "/signals/1", "/messages/0", "/replays", "/alerts",
	} {
		s.open(page)
		require.Zero(t, s.count("main form[method=post]"), fmt.Sprint("a viewer can post from ", page))
	}
}
