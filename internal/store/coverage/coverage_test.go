package coverage_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/config/cronspec"
	"reckon/internal/config/settings"
	"reckon/internal/decode/topic"
	"reckon/internal/model"
	"reckon/internal/store/coverage"
	"reckon/internal/store/storetest"
	"reckon/internal/test/testenv"
)

func TestHolesTheirCausesAndExcursions(t *testing.T) {
	t.Parallel()
	s := newSite(t, `{expect_devices: [whole, mute], routes: [`+rooms+`]}`)
	s.send("cold/whole", readings(0, 288, fine))
	s.send("cold/edges", readings(12, 276, fine))
	s.send("cold/gone", readings(-20, -10, fine))
	s.send("cold/bad", readings(0, 10, fine), readings(10, 14, `"temp":99,"q":"bad"`), readings(14, 288, fine))
	s.send("cold/dead", readings(0, 10, fine), readings(10, 14, `"temp":null`), readings(14, 100, fine),
		readings(110, 288, fine))
	s.send("cold/cut", readings(0, 200, fine), readings(210, 288, fine))
	s.Exec(`INSERT INTO reckon.gap_log (stream, kind, started_at, ended_at) VALUES ('plant', 'session_lost', $1, $2)`,
		at(200), at(209))
	s.send("cold/cleaned", readings(0, 20, fine), readings(30, 40, fine), readings(50, 288, fine))
	s.silence("cleaned", 20, 30)
	s.silence("cleaned", 40, 45)
	s.send("cold/warm", readings(0, 10, `"temp":8`), readings(10, 11, `"temp":8.5`), readings(11, 12, `"temp":9.4`),
		readings(12, 286, `"temp":2`), readings(286, 288, `"temp":-1`))
	s.expect(day, map[string]string{
		"whole.temp":   "288 of 288",
		"edges.temp":   "264 of 288, 0-12 lacks 12 nothing_arrived, 275-288 lacks 12 nothing_arrived",
		"gone.temp":    "0 of 288, 0-288 lacks 288 nothing_arrived",
		"bad.temp":     "284 of 288, 9-14 lacks 4 bad_quality",
		"dead.temp":    "274 of 288, 9-14 lacks 4 dead_letters, 99-110 lacks 10 nothing_arrived",
		"cut.temp":     "278 of 288, 199-210 lacks 10 session_lost",
		"cleaned.temp": "268 of 288, 19-30 lacks 10 silence, 39-50 lacks 10 nothing_arrived",
		"warm.temp":    "288 of 288, 10-12 peaks at 9.4, 286-288 peaks at -1",
		"mute":         "0 of 288, 0-288 lacks 288 nothing_arrived",
	})

	// Nothing is expected of the future, nor of a device after its retirement.
	s.Exec(`UPDATE reckon.device_slots SET retired_at = now() WHERE device = 'gone'`)
	ahead := model.Window{From: time.Now().Add(testenv.Patience), To: time.Now().Add(time.Hour)}
	assert.Empty(t, s.signals(ahead))
	assert.Zero(t, s.Int(`SELECT count(*) FROM reckon.expectations('plant', NULL)
		WHERE device = 'gone' AND during @> now()`))
}

func TestReadingsThatWaitForTheirBatchAreNoHoleForAMinute(t *testing.T) {
	t.Parallel()
	s, start := newSite(t, `{routes: [{topic: oven, every: 10s}]}`), time.Now().Add(-5*time.Minute)
	for n := range 29 {
		s.Land(plant, "oven", payload(start.Add(time.Duration(n)*10*time.Second), fine))
	}
	s.Drain()
	holes := func() []coverage.Hole {
		found, err := s.Coverage(plant).Signals(t.Context(), coverage.Filter{})
		require.NoError(t, err)
		return found[0].Holes
	}
	require.Len(t, holes(), 1, "nothing has come for two periods")

	due := start.Add(290 * time.Second)
	s.Exec(`INSERT INTO reckon.landing (stream, topic, payload, arrived_at) VALUES ($1, 'oven', $2, $3)`,
		plant, []byte(payload(due, fine)), due)
	assert.Empty(t, holes(), "it waits in landing")
	_, err := s.Pipeline.Archive(t.Context(), plant, s.Int(`SELECT next_batch FROM reckon.streams`))
	require.NoError(t, err)
	assert.Empty(t, holes(), "its batch is cut")

	s.Exec(`DELETE FROM reckon.facts WHERE time > $1`, start.Add(time.Minute))
	s.Exec(`UPDATE reckon.batches SET first_arrival = $1 WHERE state = 'cut'`, start.Add(70*time.Second))
	assert.Len(t, holes(), 1, "the stream has stood still for minutes")
}

// The readings come shuffled, some twice and some with another value, and each is off by up to a fifth of the period.
func TestHolesAreRightUnderJitterLateUploadsAndDuplicates(t *testing.T) {
	t.Parallel()
	s, random := newSite(t, `{routes: [`+rooms+`]}`), rand.New(rand.NewPCG(16, 0))
	want := map[string][]coverage.Hole{}
	present := map[string]int64{}
	for device := range 8 {
		name := fmt.Sprint("room-", device)
		var payloads []string
		var last time.Time
		lost := int64(0)
		for n := range 288 {
			if n > 0 && n < 287 && (random.IntN(30) == 0 || lost > 0 && random.IntN(2) == 0) {
				lost++
				continue
			}
			measured := at(n).Add(time.Duration(random.IntN(120_000)) * time.Millisecond)
			if lost > 0 {
				want[name] = append(want[name], coverage.Hole{From: last, To: measured, Missing: lost, Cause: "nothing_arrived"})
			}
			last, lost = measured, 0
			present[name]++
			for _, fields := range []string{fine, fine, `"temp":6`}[:max(1, random.IntN(12)-8)] {
				payloads = append(payloads, payload(measured, fields))
			}
		}
		random.Shuffle(len(payloads), func(i, j int) { payloads[i], payloads[j] = payloads[j], payloads[i] })
		s.Land(plant, "cold/"+name, payloads...)
	}
	s.Drain()
	found := s.signals(day)
	require.Len(t, found, 8)
	for _, got := range found {
		assert.Equal(t, want[got.Device], got.Holes, got.Device)
		assert.Equal(t, present[got.Device], got.Present, got.Device)
	}
}

func TestRulesApplyToThePastAtOnce(t *testing.T) {
	t.Parallel()
	s := newSite(t, `{routes: [{topic: "+/{name}", device: "{name}"}]}`)
	s.send("cold/room", readings(0, 100, fine), readings(101, 288, fine))
	s.send("oven/kiln", readings(0, 288, `"temp":500`))
	for n := range 16 {
		s.Land(plant, "cold/room", payload(at(n*n), `"door":"open"`))
	}
	s.Drain()
	s.expect(day, map[string]string{
		"room.temp": "287 of 288 inferred, 99-101 lacks 1 nothing_arrived", "room.door": "16 unjudged",
		"kiln.temp": "288 of 288 inferred",
	})

	// The two routes can give the same names, so only the topics tell their devices apart.
	const ovens = `{topic: "oven/{name}", device: "{name}", signals: {"t*p": {band: {max: 400}}}}`
	cold := func(keys string) string {
		return `{topic: "cold/{name}", device: "{name}", signals: {door: {every: off}}, ` + keys + `}`
	}
	s.apply(`{routes: [` + cold(`every: 10m`) + `, ` + ovens + `]}`)
	want := map[string]string{
		"room.temp": "287 of 144", "room.door": "16 unjudged", "kiln.temp": "288 of 288 inferred, 0-288 peaks at 500",
	}
	s.expect(day, want)

	// A late upload fills a hole, and each period of validity has its own every.
	s.apply(`{routes: [` + cold(`every: 10m, valid_until: "2025-03-03T06:00:00Z"`) + `, ` + cold(`every: 5m`) +
		`, ` + ovens + `]}`)
	want["room.temp"] = "287 of 252, 99-101 lacks 1 nothing_arrived"
	got := s.signals(day)
	assert.Equal(t, want["room.temp"], summary(got["room.temp"]))
	s.send("cold/room", readings(100, 101, fine))
	assert.Equal(t, "288 of 252", summary(s.signals(day)["room.temp"]))
}

func TestRoutesThatShareATopicAreToldApart(t *testing.T) {
	t.Parallel()
	s := newSite(t, `{routes: [{topic: site, when: 'kind == "door"', skip: kind}, {topic: site, skip: kind, every: 5m}]}`)
	s.send("site", readings(0, 3, `"kind":"door","open":1`), readings(0, 288, `"kind":"air",`+fine))
	s.expect(day, map[string]string{"site.open": "3 unjudged", "site.temp": "288 of 288"})

	// Without a source, as for a signal whose messages had expired before the upgrade, the device's name decides.
	s.Exec(`DELETE FROM reckon.signal_sources`)
	s.apply(`{routes: [{topic: other, every: 1h},
		{topic: "{a}", device: "s{a}", every: 5m, signals: {open: {every: off}}}]}`)
	s.expect(day, map[string]string{"site.open": "3 unjudged", "site.temp": "288 of 288"})
}

func TestDaylightSavingTimeAndShifts(t *testing.T) {
	t.Parallel()
	s := newSite(t, `{routes: [`+rooms+`, {topic: daily, every: 1d}]}`)
	// CET is the harder case, since it is also an abbreviation. Some systems have dropped such old names.
	zone, err := time.LoadLocation(storetest.Value[string](s.DB,
		`SELECT min(name) FROM pg_timezone_names WHERE name IN ('CET', 'Europe/Berlin')`))
	require.NoError(t, err)
	storeShifts := func(during string) {
		s.Config.Timezone, s.Settings.Freshness.During = zone.String(), during
		s.Config.Streams[plant] = s.Settings
		_, err := settings.Apply(t.Context(), s.DB.DB, s.Config, "", "test")
		require.NoError(t, err)
	}
	storeShifts("")
	for date, want := range map[time.Time]string{
		time.Date(2025, 3, 30, 0, 0, 0, 0, zone): "276 of 276", time.Date(2025, 10, 26, 0, 0, 0, 0, zone): "300 of 300",
	} {
		w := model.Window{From: date, To: date.AddDate(0, 0, 1)}
		var payloads []string
		for t := w.From; t.Before(w.To); t = t.Add(step) {
			payloads = append(payloads, payload(t, fine))
		}
		s.send("cold/clock", payloads)
		assert.Equal(t, want, summary(s.signals(w)["clock.temp"]))
	}

	// The shift is from 05:00 to 21:00 UTC. Tuesday's starts an hour late.
	storeShifts("* 6-21 * * mon-fri")
	s.send("cold/line", readings(60, 252, fine), readings(288+72, 288+252, fine))
	assert.Equal(t, "372 of 384, 251-360 lacks 12 nothing_arrived",
		summary(s.signals(model.Window{From: at(-2 * 288), To: at(2 * 288)})["line.temp"]))

	from := time.Date(2025, 10, 24, 0, 0, 0, 0, time.UTC)
	for _, during := range []string{"* 2 * * *", "*/20,7 1-23/3 * OCT,dec Sun", "10/15 0-5,22 24-26 * *"} {
		storeShifts(during)
		window, err := cronspec.ParseWindow(during, zone)
		require.NoError(t, err)
		var want []int64
		for t := from; t.Before(from.Add(96 * time.Hour)); t = t.Add(time.Minute) {
			if window.Contains(t) {
				want = append(want, t.Unix())
			}
		}
		assert.Equal(t, want, storetest.Column[int64](s.DB, `
			SELECT extract(epoch FROM t)::bigint FROM reckon.shifts('plant', tstzrange($1, $2)) s,
				generate_series($1, $2, '1 minute') t WHERE s @> t ORDER BY 1`, from, from.Add(96*time.Hour)), during)
	}

	s.Exec(`UPDATE reckon.settings SET body = jsonb_set(body, '{timezone}', '"Old/Name"')`)
	_, err = s.Coverage(plant).Signals(t.Context(), coverage.Filter{Window: model.Window{From: at(0), To: at(288)}})
	assert.ErrorContains(t, err, `PostgreSQL does not know the time zone "Old/Name"; set timezone`)
}

func TestSQLMatchesTopicsAsTheRouterDoes(t *testing.T) {
	t.Parallel()
	db := storetest.New(t)
	topics := strings.Fields(`a a/ a/b a/b/c a//c /a ab a.b a/b/c/d $SYS/x a(b)/[c]\ é/ü`)
	for _, text := range strings.Fields(`# a/# + +/+ a/{x}/c {x...}/c a/{x...} a.b /+ a(b)/[c]\ é/{y} {x...}/b/#`) {
		pattern, err := topic.ParsePattern(text)
		require.NoError(t, err)
		want := []string{}
		for _, name := range topics {
			var levels topic.Levels
			if levels.Reset(name); pattern.Match(&levels, &topic.Captures{}) {
				want = append(want, name)
			}
		}
		assert.Equal(t, want, storetest.Column[string](db, `
			SELECT t FROM unnest($1::text[]) t WHERE '/' || t ~ reckon.topic_regex($2)`, topics, text), text)
	}
}
