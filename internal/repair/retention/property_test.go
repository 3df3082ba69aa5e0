package retention_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/stretchr/testify/require"

	"reckon/internal/model"
	"reckon/internal/store/pg"
)

var seeds = flag.Int("seeds", 2, "how many random histories to try")

// reader is a version of the rules. It may scale values, refuse large ones, and take the time from another field.
type reader struct {
	scale, limit float64
	clock        string
}

func (r reader) keys() string {
	return fmt.Sprintf(`{routes: [{topic: "{name}", device: kiln, signal: "{name}", value: v, quality: q, time: %s, `+
		`signals: {a: {scale: %v, max: %v}, b: {scale: %[2]v, max: %[3]v}}}]}`, r.clock, r.scale, r.limit)
}

type message struct {
	signal           string
	times            map[string]time.Time
	raw              float64
	bad              bool
	readBy           reader
	expired, dropped bool
}

func (m message) dead() bool { return m.signal != "mode" && m.raw*m.readBy.scale > m.readBy.limit }

func (m message) time() time.Time { return m.times[m.readBy.clock] }

type signalHour struct {
	signal string
	hour   time.Time
}

func (m message) hour() signalHour { return signalHour{m.signal, m.time().Truncate(time.Hour)} }

// history is all that a site was sent, and what should have become of it.
type history struct {
	*site
	*rand.Rand
	rules    reader
	messages []message
	// dropped holds the hours that have lost facts, and whether they have changed since.
	dropped map[signalHour]bool
}

var signals = []string{"a", "b", "mode"}

// The readings crowd into a few hours of three weeks, so that they meet each other and every kind of edge.
var busyHours = []time.Duration{0, 1, 2, 23, 24, 26, 167, 168, 169, 340, 341, 400}

func (h *history) busyHour() time.Time {
	return h.start.Add(busyHours[h.IntN(len(busyHours))] * time.Hour)
}

func (h *history) busyTime() time.Time {
	return h.busyHour().Add(time.Duration(h.IntN(6)) * 10 * time.Minute)
}

func (h *history) send() {
	for range 1 + h.IntN(20) {
		m := message{signal: signals[h.IntN(3)], raw: float64(h.IntN(100) - 10), bad: h.IntN(8) == 0, readBy: h.rules}
		// Only values that are never refused share a time, since a mended one has no order among dropped ones.
		var apart time.Duration
		if m.raw > 25 {
			apart = time.Duration(len(h.messages)+1) * time.Millisecond
		}
		m.times = map[string]time.Time{"ts": h.busyTime().Add(apart), "other": h.busyTime().Add(apart)}
		value := fmt.Sprint(m.raw)
		if m.signal == "mode" {
			value = fmt.Sprintf(`"mode %d"`, int(m.raw)%3)
		}
		h.Land(plant, m.signal, fmt.Sprintf(`{"n":%d,"ts":%d,"other":%d,"q":%t,"v":%s}`,
			len(h.messages), m.times["ts"].UnixMilli(), m.times["other"].UnixMilli(), !m.bad, value))
		h.messages = append(h.messages, m)
		h.touch(m)
	}
	h.Drain()
}

func (h *history) touch(m message) {
	if _, dropped := h.dropped[m.hour()]; dropped && !m.dead() {
		h.dropped[m.hour()] = true
	}
}

func (h *history) changeRulesAndReplay() {
	h.rules = reader{float64(1 + h.IntN(2)), float64(50 + 150*h.IntN(2)), []string{"ts", "ts", "other"}[h.IntN(3)]}
	h.apply(h.rules.keys())
	first := h.Int64N(int64(len(h.messages)))
	wanted := model.Selection{FromSeq: &first, ToSeq: new(first + 1 + h.Int64N(60)), Partial: true}
	if h.IntN(3) == 0 {
		wanted = model.Selection{DeadLetters: true}
	}
	h.Replay(wanted, operator)
	for seq := range int64(len(h.messages)) {
		m := &h.messages[seq]
		if wanted.DeadLetters && m.dead() || !wanted.DeadLetters && !m.expired && seq >= first && seq < *wanted.ToSeq {
			h.touch(*m)
			m.readBy = h.rules
			h.touch(*m)
		}
	}
}

func (h *history) expireAll() {
	h.RollUp()
	h.ExpireAll()
	for i := range h.messages {
		h.messages[i].expired = true
	}
}

func (h *history) drop() {
	h.RollUp()
	before := h.start.Add(time.Duration(h.IntN(4)) * 7 * day)
	// On a hypertable, a week's facts wait for each other.
	if !h.isHypertable() {
		before = h.busyHour()
	}
	require.Empty(h.t, h.DropFacts(before).Held)
	for i := range h.messages {
		if m := &h.messages[i]; m.expired && !m.dead() && m.time().Before(before) {
			changed := h.dropped[m.hour()]
			m.dropped, h.dropped[m.hour()] = true, changed
		}
	}
}

func (h *history) series(signal string) (s series) {
	for seq, m := range h.messages {
		if m.signal != signal || m.dead() {
			continue
		}
		r := reading{seq: int64(seq), time: m.time(), bad: m.bad, text: fmt.Sprint("mode ", int(m.raw)%3)}
		if signal != "mode" {
			r.value = new(m.raw * m.readBy.scale)
		}
		s = append(s, r)
	}
	return s
}

// lost says whether the hours that a range touches have lost facts, and whether any of those has changed since.
func (h *history) lost(signal string, from, to time.Time) (dropped, changed bool) {
	for at, since := range h.dropped {
		if at.signal == signal && at.hour.Add(time.Hour).After(from) && at.hour.Before(to) {
			dropped, changed = true, changed || since
		}
	}
	return dropped, changed
}

var nearly = cmpopts.EquateApprox(1e-12, 1e-9)

func (h *history) checkResample(signal string, from, to time.Time, length time.Duration) {
	steps, err := h.resample(signal, from, to, length)
	if dropped, _ := h.lost(signal, from, to); dropped && (length%time.Hour != 0 || from.Minute() != 0) {
		require.ErrorContains(h.t, err, "only whole UTC hours")
		return
	}
	require.NoError(h.t, err)
	require.Len(h.t, steps, int((to.Sub(from)+length-1)/length))
	all := h.series(signal)
	for i, got := range steps {
		start := from.Add(time.Duration(i) * length)
		end := start.Add(min(length, to.Sub(start)))
		want := all.step(start, end)
		if _, changed := h.lost(signal, start, end); changed && got.TimeAvg == nil {
			want.TimeAvg, want.Increase = nil, nil
		}
		require.Empty(h.t, cmp.Diff(want, got, nearly), "%s from %s by %s", signal, from, length)
	}
}

func (h *history) checkView(signal string) {
	var want []step
	for _, hour := range busyHours {
		start := h.start.Add(hour * time.Hour)
		if row := h.series(signal).step(start, start.Add(time.Hour)); row.Count > 0 {
			row.TimeAvg, row.Increase = nil, nil
			want = append(want, row)
		}
	}
	got, err := pg.Collect[step](h.t.Context(), h.SQL, `
		SELECT hour, count, min, max, avg, first, last, NULL::float8, NULL::float8 FROM reckon.rollups
		WHERE (stream, device, signal) = ($1, 'kiln', $2) ORDER BY hour`, plant, signal)
	require.NoError(h.t, err)
	require.Empty(h.t, cmp.Diff(want, got, nearly, cmpopts.EquateEmpty()), signal)
}

func (h *history) checkValueAt(at time.Time) {
	got := h.rows(`
		SELECT concat_ws(' ', signal, seq, coalesce(value_text, value::text)) FROM reckon.value_at($1, $2)`, plant, at)
	for _, signal := range signals {
		known := h.series(signal).where(func(r reading) bool { return !r.time.After(at) })
		if len(known) == 0 {
			continue
		}
		last := known[len(known)-1]
		if i := slices.Index(got, fmt.Sprint(signal, " ", last.seq, " ", last.state())); i >= 0 {
			got = slices.Delete(got, i, i+1)
			continue
		}
		// It may be unknown only between two dropped readings of one hour.
		around := h.series(signal).where(func(r reading) bool {
			return h.messages[r.seq].dropped && r.time.Truncate(time.Hour).Equal(at.Truncate(time.Hour))
		})
		require.True(h.t, len(around) > 0 && around[0].time.Before(at) && around[len(around)-1].time.After(at),
			"%s at %s: %v lacks seq %d", signal, at, got, last.seq)
	}
	require.Empty(h.t, got, "at %s", at)
}

func (h *history) checkStates(signal string, from, to time.Time) {
	type row struct {
		State    string
		Duration time.Duration
		Entries  int64
	}
	rows, err := pg.Collect[row](h.t.Context(), h.SQL,
		`SELECT * FROM reckon.state_durations($1, 'kiln', $2, $3, $4)`, plant, signal, from, to)
	if dropped, _ := h.lost(signal, from, to); dropped {
		require.ErrorContains(h.t, err, "retention has dropped")
		return
	}
	require.NoError(h.t, err)
	// The state before the range is not kept if a bad reading came after it, and both were dropped.
	before := h.series(signal).where(func(r reading) bool { return r.time.Before(from) && h.messages[r.seq].dropped })
	if slices.ContainsFunc(before, func(r reading) bool { return r.bad }) {
		return
	}
	got := map[string]stay{}
	for _, r := range rows {
		got[r.State] = stay{r.Duration, r.Entries}
	}
	require.Equal(h.t, h.series(signal).states(from, to), got, "%s from %s to %s", signal, from, to)
}

func (h *history) check() {
	live := slices.DeleteFunc(slices.Clone(h.messages), func(m message) bool { return m.dead() || m.dropped })
	require.EqualValues(h.t, len(live), h.DB.Int(`SELECT count(*) FROM reckon.facts`))
	for _, signal := range signals[:2] {
		h.checkResample(signal, h.start.Add(-day), h.start.Add(20*day), day)
		from := h.busyHour()
		h.checkResample(signal, from, from.Add(26*time.Hour), time.Duration(1+h.IntN(3))*time.Hour)
		from = h.busyTime()
		h.checkResample(signal, from, from.Add(27*time.Hour), []time.Duration{25, 150, 600}[h.IntN(3)]*time.Minute)
	}
	h.checkValueAt(h.busyTime())
	h.checkValueAt(h.busyTime().Add(time.Duration(h.IntN(100)) * time.Hour))
	from := h.busyTime()
	h.checkStates(signals[1+h.IntN(2)], from, from.Add(time.Duration(1+h.IntN(200))*time.Hour))
}

// runHistory makes random moves, and compares every answer after each, whether or not the rollups have caught up.
func runHistory(t *testing.T, seed uint64, moves int, afterEach func(*site)) {
	h := &history{Rand: rand.New(rand.NewPCG(seed, 0)), rules: reader{1, 50, "ts"}, dropped: map[signalHour]bool{}}
	h.site = newSite(t, h.rules.keys())
	h.send()
	for range moves {
		[]func(){h.send, h.send, h.send, h.changeRulesAndReplay, h.changeRulesAndReplay, h.expireAll, h.drop}[h.IntN(7)]()
		afterEach(h.site)
		h.check()
		if h.IntN(3) == 0 {
			h.RollUp()
			h.checkView("a")
			h.checkView("b")
			h.check()
		}
	}
	h.Balanced(plant)
	h.expireAll()
	h.drop()
	h.check()
	t.Logf("%d messages; hours that lost facts, and whether they changed: %v", len(h.messages),
		slices.Collect(maps.Values(h.dropped)))
}

func TestRollupsEqualAPlainComputation(t *testing.T) {
	t.Parallel()
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			runHistory(t, seed, 30, func(*site) {})
		})
	}
}
