//go:build extended

package console

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/stretchr/testify/require"

	"reckon/internal/model"
	"reckon/internal/repair/writeoff"
)

func TestExtendedCornersInChromium(t *testing.T) {
	browser := openTab(t)
	for _, c := range []struct {
		name, settings string
		run            func(*testing.T, *stage)
	}{
		{"a number leads to exactly its list", `{}`, numbersAndLists},
		{"a dismissal covers what was shown", `{}`, dismissals},
		{"a replay covers what was previewed, once", `{}`, pinnedReplay},
		{"a preview heads what matters", `{routes: [{topic: "#", signals: {t: {unit: K}}}]}`, headlines},
		{"the verdict is true now or unknown", `{}`, verdicts},
		{"live pages are still under the hand", `{routes: [{topic: "#", sequence: n}]}`, livePages},
		{"times are in one zone", `{}`, oneZone},
		{"a refusal keeps the form", `{}`, refusals},
		{"the history of rules is a true diff", `{routes: [{topic: a}, {topic: b}, {topic: c}]}`, rulesHistory},
	} {
		t.Run(c.name, func(t *testing.T) { c.run(t, newStage(t, browser, c.settings)) })
	}
}

func numbersAndLists(t *testing.T, s *stage) {
	for i := range 60 {
		s.Land("plant", fmt.Sprint("oven-", i), fmt.Sprintf(`{"temp":%d}`, i))
	}
	s.Send("broken", slices.Repeat([]string{"{"}, 55)...)
	s.Land("plant", "rare", "1", "2", "3")
	s.Land("plant", "oven", slices.Repeat([]string{"1"}, 97)...)
	for term, want := range map[string]int{"received": 215, "pending": 100, "dead": 55} {
		s.open("/")
		s.follow(".term."+term, fmt.Sprint(want))
		require.Equal(t, want, s.countAll("#messages", "tbody tr"), term)
	}
	for query, want := range map[string]int{"outcome=pending&topic=rare": 3, "outcome=received&order=oldest": 215} {
		s.open("/messages?" + query)
		require.Equal(t, want, s.countAll("#messages", "tbody tr"), query)
	}
	s.open("/devices?q=temp")
	require.Equal(t, 60, s.countAll("#signals", "tbody tr"))
	s.open("/devices?q=oven-1")
	s.see("#devices [aria-current]", "all 11")
	require.Equal(t, 11, s.count("#devices tbody tr"))
	s.open("/problems/invalid_json/1")
	require.Equal(t, 55, s.countAll("#letters", "tbody tr"))

	long := strings.Repeat("a-very-long-name/", 6) + strings.Repeat("W", 60)
	s.Send(long, `{"`+strings.Repeat("k", 120)+`":12345678901234567890,"empty":null}`)
	for name, path := range map[string]string{
		"devices": "/devices", "device": "/device?name=" + long, "messages": "/messages", "problems": "/problems",
	} {
		s.open(path)
		s.photograph(t, "crowded-"+name)
	}
}

func dismissals(t *testing.T, s *stage) {
	dismiss := func() {
		s.click("summary", "Dismiss")
		s.fill("[name=reason]", "known")
		s.follow("button", "Dismiss 2 dead letters")
	}
	s.Send("a", "{")
	s.Send("b", "{")
	s.open("/problems/invalid_json")
	s.Send("a", "{{")
	s.Send("c", "{")
	dismiss()
	s.see("[role=status]", "Dismissed 2 dead letters")
	require.EqualValues(t, 2, s.Int(`SELECT count(*) FROM reckon.open_dead_letters WHERE seq >= 2`))

	s.open("/problems/invalid_json")
	s.post("/problems/invalid_json/dismiss", "reason", "somebody else")
	dismiss()
	s.see("[role=status]", "Nothing more was dismissed")
	require.EqualValues(t, 4, s.Int(`SELECT count(*) FROM reckon.dismissals`))

	s.apply(`{routes: [{topic: "#", ignore: "Noise."}]}`)
	s.open("/problems?closed=yes")
	s.follow("td a", "not valid JSON")
	s.follow("button", "Preview a replay of the dismissed")
	s.see("h2", "1 message mended")

	// A failure at the second device must undo the first.
	s.apply(`{}`)
	s.Send("a", "[")
	s.Send("b", "[")
	s.Exec(`ALTER TABLE reckon.problems ADD CHECK (device <> 'b' OR open > 0) NOT VALID`)
	require.Equal(t, 500, s.do("POST", "/problems/invalid_json/dismiss?reason=why", nil).Code)
	require.EqualValues(t, 2, s.Int(`SELECT count(*) FROM reckon.open_dead_letters`))
}

// sendTwice posts a form twice at once, as a double click can.
func (s *stage) sendTwice(form string) {
	s.t.Helper()
	require.Equal(s.t, "true", s.MustEval(`async s => {
		const form = document.querySelector(s)
		const send = () => fetch(form.getAttribute("action"), {method: "POST", body: new URLSearchParams(new FormData(form))})
		const [a, b] = await Promise.all([send(), send()])
		return String(a.ok && b.ok && a.url == b.url)
	}`, form).Str())
}

func pinnedReplay(t *testing.T, s *stage) {
	s.Send("oven", "1", "2")
	s.open("/replays")
	s.click("label", "Everything")
	s.follow("button", "Preview")
	s.see("button", "Replay 2 messages")
	s.Send("oven", "3")
	s.fill("[name=reason]", "why")
	s.sendTwice("form[action$='/start']")
	s.follow("button", "Replay 2 messages")
	s.finishReplay()
	s.see("#replay", "0 of 2 messages changed")
	require.EqualValues(t, 1, s.Int(`SELECT count(*) FROM reckon.replays`))

	s.open("/device?name=oven")
	s.click("summary", "Silence")
	s.fill("form[action='/silences'] [name=reason]", "Cleaning the burner")
	s.sendTwice("form[action='/silences']")
	require.EqualValues(t, 1, s.Int(`SELECT count(*) FROM reckon.silences`))
	s.renew()
	s.see("#silences", "Cleaning the burner")
	s.see("#silences", "Paused until")
	s.photograph(t, "paused")
	s.follow("button", "End now")
	s.see("h1", "up")
}

func headlines(t *testing.T, s *stage) {
	s.Send("oven", `{"t":1,"u":2}`, `{"t":3,"u":4}`, `{`)
	preview := func(route, headline string) {
		t.Helper()
		s.apply(`{routes: [{topic: "#", ` + route + `}]}`)
		s.open(s.post("/previews", "all", "on"))
		s.see(".verdict h2", "It would leave")
		require.Equal(t, "It would leave "+headline, s.text(".verdict h2"))
	}
	preview(`signals: {t: {unit: K}}, skip: [u]`, "2 facts deleted")
	s.see(".verdict.warn li", "2 of the facts would be deleted")
	preview(`signals: {t: {unit: K, scale: 0.1}}`, "2 facts changed")
	preview(`signals: {t: {unit: K}}, device: other`, "4 facts renamed")
	preview(`signals: {t: {unit: °C}}`, "1 unit changed")
	require.Equal(t, "K|°C", s.text("#units td[data-label]"))
	s.photograph(t, "preview-unit")
	s.fill("[name=reason]", "why")
	s.follow("button", "Replay 3")
	s.finishReplay()
	s.see(".verdict.good h2", "Done: 1 unit changed")
	require.EqualValues(t, 2, s.Int(`SELECT count(*) FROM reckon.readings WHERE unit = '°C'`))
}

func verdicts(t *testing.T, s *stage) {
	s.Send("oven", "1", "2")
	for _, window := range []string{"from=2999-01-01", "from=2001-01-01&to=2001-01-02"} {
		s.open("/?" + window)
		s.see(".verdict.quiet h1", "Nothing is known of this window")
	}
	s.Exec(`DELETE FROM reckon.facts WHERE seq = 1`)
	s.open("/")
	s.follow("button", "Recount")
	s.see(".verdict.bad", "do not balance")
	require.NotContains(t, s.text(".sign"), "=")
	recounted := strings.TrimPrefix(s.MustInfo().URL, s.url)
	s.Exec(`INSERT INTO reckon.alerts (check_name, subject, stream, severity, text, next_step, since)
		VALUES ('reconciliation', 'plant', 'plant', 'critical', 'A batch is wrong.', '', now())`)
	s.open(s.post("/previews", "all", "on"))
	s.see("h2", "1 fact added")
	s.fill("[name=reason]", "why")
	s.follow("button", "Replay 2")
	s.finishReplay()
	s.open(recounted)
	require.Equal(t, "All the data is in", s.text(".verdict.good h1"))
	s.see("#recount", "Mended")
	s.see("#lists", "it ends at the next check")

	s.Land("plant", "oven", "3", "4")
	s.Exec(`DELETE FROM reckon.landing WHERE payload = '3'`)
	s.Drain()
	s.follow("button", "Recount")
	s.see(".verdict.bad", "left landing")
	require.NotRegexp(t, rfc3339, s.text("main"))
	_, _, err := writeoff.Run(t.Context(), s.DB.DB,
		writeoff.Request{Stream: "plant", Signature: model.Signature{By: "test", Reason: "It is gone."}})
	require.NoError(t, err)
	s.renew()
	require.Equal(t, "Some messages were lost", s.text(".verdict.warn h1"))
}

func livePages(t *testing.T, s *stage) {
	const focused = `() => document.activeElement.innerText`
	s.Send("oven", `{"n":1,"t":1}`)
	s.open("/messages")
	s.MustElement("[name=topic]").MustInput("half typed")
	s.Send("oven", `{"n":2,"t":1}`)
	s.renew()
	require.Equal(t, 2, s.count("tbody tr"))
	require.Equal(t, "half typed", s.text(":focus"))

	s.MustElement("form button.primary").MustFocus()
	s.Keyboard.MustType(input.Tab)
	s.Send("oven", `{"n":3,"t":1}`)
	s.renew()
	require.Equal(t, "1", s.MustEval(focused).Str())
	require.Equal(t, "Held", s.text("#pause"))
	s.MustEval(`() => document.activeElement.blur()`)
	s.renew()
	require.Equal(t, "2|1|0", s.text("tbody a"))

	s.open("/gaps")
	s.Send("oven", `{"n":9,"t":1}`)
	s.renew()
	require.Equal(t, 1, s.count("tbody tr"))

	s.open("/device?name=oven")
	s.click("summary", "Silence")
	s.fill("form[action='/silences'] [name=reason]", "half typed")
	s.Send("oven", `{"n":20,"t":null}`)
	s.renew()
	s.see("#problems", "Empty values")
	require.Equal(t, 2, s.count("#gaps tbody tr"))
	require.Equal(t, "half typed", s.text("details[open] :focus"))

	// The button goes down, the page changes, and the button comes up.
	preview := s.post("/previews", "all", "on")
	s.await(preview, "Nothing would change")
	s.open(s.post(startOf(preview)))
	s.MustElement("form[action$='/cancel'] button").MustHover()
	s.Mouse.MustDown("left")
	s.Exec(`UPDATE reckon.replays SET cursor_seq = 2`)
	s.renew()
	s.see("h2", "40% done")
	s.Mouse.MustUp("left")
	s.see("h2", "Cancelled")
}

func oneZone(t *testing.T, s *stage) {
	s.Exec(`INSERT INTO reckon.landing (stream, topic, payload, arrived_at)
		VALUES ('plant', 'oven', '21.5', '2026-07-01 11:18:30Z')`)
	s.Drain()
	s.open("/")
	s.click("summary", "Custom")
	s.fill(".popup [name=from]", "2026-07-01 13:18:10")
	s.fill(".popup [name=to]", "13:18:50")
	s.follow("button", "Show")
	s.see("#edges", "From 2026-07-01 13:18:00 CEST to 2026-07-01 13:19:00 CEST")
	s.see("#edges", "widened")
	s.see("#footer", "Europe/Zurich")
	s.follow(".term.stored", "1")
	require.Equal(t, "2026-07-01 13:18|2026-07-01 13:19", s.text(".time input"))

	s.open("/messages?from=2026-07-01T13:18:29.123456%2B02:00&to=2026-07-02")
	const allFit = `() => [...document.querySelectorAll("input")].every(e => e.scrollWidth <= e.clientWidth)`
	require.True(t, s.MustEval(allFit).Bool())
	s.open("/messages?from=2026-07-01&to=2026-07-01")
	require.Equal(t, 1, s.count("tbody tr"))

	s.apply(`{routes: [{topic: "#", signals: {value: {scale: 2}}}]}`)
	s.open(s.post("/previews", "from", "2026-07-01 13:00"))
	s.see("td", "43 at 2026-07-01 13:18:30 CEST")
	require.NotRegexp(t, rfc3339, s.text("main"))
	require.Contains(t, s.get("/signals/1/readings.csv"), "2026-07-01T13:18:30+02:00")
}

func refusals(t *testing.T, s *stage) {
	s.Send("oven", "1")
	s.open("/replays")
	s.fill("[name=topic]", "a/#/b")
	s.click("label", "Even if")
	s.follow("button", "Preview")
	s.see("[role=alert]", "The topic is not an MQTT filter")
	require.Equal(t, "a/#/b", s.text("[name=topic]"))
	require.Equal(t, 1, s.count("[name=partial]:checked"))

	for _, page := range []string{"/alerts", "/device?name=oven"} {
		const form = "details[open] form[action='/silences'] "
		s.open(page)
		heading := s.text("h1")
		s.click("summary", "Silence")
		s.fill(form+"[name=for]", "a while")
		s.fill(form+"[name=start]", "22:00")
		s.fill(form+"[name=reason]", "Cleaning "+page)
		s.follow("button", "Silence")
		s.see("[role=alert]", "no length of time")
		require.Equal(t, heading, s.text("h1"))
		s.fill(form+"[name=for]", "1h")
		s.follow("button", "Silence")
		s.see("#silences", "Cleaning "+page)
		s.see("#silences", "23:00:00")
	}
}

func rulesHistory(t *testing.T, s *stage) {
	s.apply(`{routes: [{topic: c}, {topic: a, signals: {t: {scale: 2}}}, {topic: b}]}`)
	s.apply(`{routes: [{topic: c}, {topic: a, signals: {t: {scale: 0.5}}}]}`)
	s.open("/rules")
	require.Equal(t, "Changed the route for a.|Removed the route for b.|"+
		"Moved the route for c from place 3 to 1.|Changed the route for a.|The first rules.", s.text("#history p"))
	require.Equal(t, "2 → 0.5|b|2", s.text("#history dd"))
	s.photograph(t, "history")
}
