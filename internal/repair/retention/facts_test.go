package retention_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/model"
	"reckon/internal/repair/replay"
	"reckon/internal/repair/retention"
	"reckon/internal/store/storetest"
)

const hourly = `
	SELECT format('%s %s %s %s %s', count, first, last, time_avg, increase)
	FROM reckon.resample('plant', 'kiln', 'a', $1, $1::timestamptz + interval '2 hours', '1 hour')`

func TestAnHourOutlivesItsFacts(t *testing.T) {
	t.Parallel()
	s := newSite(t, `{}`)
	s.Send("kiln", s.at(0, `"a":2`), s.at(15*time.Minute, `"a":6`))
	s.ExpireAll()
	later := s.start.Add(14 * day)
	s.DropFacts(later)
	assert.EqualValues(t, 2, s.Int(`SELECT count(*) FROM reckon.facts`), "the rollups have yet to take them in")

	// The hour's last message has not expired, so its fact stays.
	s.Send("kiln", s.at(30*time.Minute, `"a":1`))
	s.RollUp()
	s.DropFacts(later)
	assert.Equal(t, []string{"1"}, s.rows(`SELECT value::text FROM reckon.facts`))
	assert.Equal(t, []string{"3 2 1 2.5 5", "0   1 0"}, s.rows(hourly, s.start))
	s.apply(`{routes: [{topic: kiln, signals: {a: {scale: 10}}}]}`)
	s.Replay(model.Selection{FromSeq: new(int64(2))}, operator)
	s.RollUp()
	assert.Equal(t, []string{"3 2 10 7 8", "0   10 0"}, s.rows(hourly, s.start), "a replay is no late data")

	s.ExpireAll()
	assert.Equal(t, s.isHypertable(), s.DropFacts(later).Chunks == 1)
	assert.Zero(t, s.Int(`SELECT count(*) FROM reckon.facts`))
	assert.Equal(t, []string{"10"}, s.rows(`SELECT value::text FROM reckon.value_at('plant', now())`))
	assert.EqualValues(t, 3, s.Balanced(plant).Expired)
	assert.True(t, storetest.Value[bool](s.DB, `SELECT balanced FROM reckon.reconciliation()`))
	trace, err := s.Books().Trace(t.Context(), plant, 1)
	require.NoError(t, err)
	assert.Equal(t, model.Stored, trace.Outcome)
	assert.Equal(t, later, trace.DroppedBefore)

	s.Send("kiln", s.at(45*time.Minute, `"a":3`))
	for range 2 {
		assert.Equal(t, []string{"4 2 30  ", "0   30 0"}, s.rows(hourly, s.start), "late data")
		s.RollUp()
	}
	_, err = s.resample("a", s.start, s.start.Add(30*time.Minute), time.Hour)
	assert.ErrorContains(t, err, "only whole UTC hours")
	_, err = s.resample("a", s.start, s.start.Add(90*time.Minute), time.Hour)
	assert.NoError(t, err, "the hour that is cut has lost nothing")
}

func TestAReplayRefusesDroppedFacts(t *testing.T) {
	t.Parallel()
	s := newSite(t, `{routes: [{topic: kiln, signals: {b: {max: 1}}}]}`)
	s.Send("kiln", s.at(0, `"b":5`), s.at(time.Minute, `"a":2,"b":3`), s.at(20*day, `"a":4,"b":7`))
	s.RollUp()
	s.ExpireAll()
	s.apply(`{}`)
	later, wanted := s.start.Add(14*day), model.Selection{DeadLetters: true}

	running, err := replay.Register(t.Context(), s.DB.DB, request(wanted))
	require.NoError(t, err)
	assert.Contains(t, s.DropFacts(later).Held[plant], "replay")
	assert.EqualValues(t, 2, s.Int(`SELECT count(*) FROM reckon.facts`))
	_, err = s.Replays().Cancel(t.Context(), running.ID, "test")
	require.NoError(t, err)
	s.DropFacts(later)

	_, refusal := replay.Preview(t.Context(), s.DB.DB, request(wanted), nil, nil)
	require.ErrorAs(t, refusal, new(model.RefusedError))
	assert.ErrorContains(t, refusal, "dropped the facts of seq 1")
	_, err = replay.Register(t.Context(), s.DB.DB, request(wanted))
	assert.Equal(t, refusal, err)

	wanted.Partial = true
	done := s.Replay(wanted, operator)
	assert.Equal(t, []int64{2, 1}, []int64{done.Changes.Mended, done.Changes.Dropped})
	assert.Contains(t, fmt.Sprint(replay.Warnings(done)), "lost facts to retention")
	s.DropFacts(later)
	assert.Equal(t, []string{"4", "7"}, s.rows(`SELECT value::text FROM reckon.facts ORDER BY value`))
	assert.Equal(t, []string{"a 1 2", "b 1 5", "a 1 4", "b 1 7"},
		s.rows(`SELECT concat_ws(' ', signal, count, avg) FROM reckon.rollups ORDER BY hour, signal`))
}

func TestAStreamKeepsItsFactsInAChunkThatAnotherHasLeft(t *testing.T) {
	t.Parallel()
	s := newSite(t, `{}`)
	s.Send("kiln", s.at(0, `"a":2`))
	s.RollUp()
	s.ExpireAll()
	s.Exec(`
		WITH stream AS (INSERT INTO reckon.streams (name, next_batch) VALUES ('other', 6000) RETURNING id)
		INSERT INTO reckon.facts (time, signal_id, seq, batch_key, time_source)
		SELECT $1, 99, 0, reckon.batch_key(id, 0), 0 FROM stream`, s.start)
	assert.Equal(t, retention.FactExpiry{Deleted: 1, Held: map[string]string{}}, s.DropFacts(s.start.Add(14*day)))
	assert.EqualValues(t, 99, s.Int(`SELECT signal_id FROM reckon.facts`))
}

func TestFactsStayIfTheirDeletionFails(t *testing.T) {
	t.Parallel()
	s := newSite(t, `{}`)
	s.Send("kiln", s.at(0, `"a":2`))
	s.RollUp()
	s.ExpireAll()
	s.Exec(`ALTER TABLE reckon.signal_hours ADD CONSTRAINT stuck CHECK (NOT dropped)`)
	_, err := retention.DropFacts(t.Context(), s.DB.DB, map[string]time.Duration{plant: day}, time.Minute)
	require.ErrorContains(t, err, "stuck")
	standing, err := s.Rollups(plant).Standing(t.Context())
	require.NoError(t, err)
	assert.Contains(t, standing.DropFailure, "stuck")
	assert.Nil(t, standing.DroppedBefore)
	assert.EqualValues(t, 1, s.Int(`SELECT count(*) FROM reckon.facts`))
}

func TestExtremeValuesStopNoRollup(t *testing.T) {
	t.Parallel()
	s := newSite(t, `{}`)
	for i, value := range []float64{math.MaxFloat64, math.MaxFloat64, 5e-324, math.MaxFloat64, -math.MaxFloat64} {
		s.Send("kiln", s.at(time.Duration(i)*10*time.Minute, fmt.Sprintf(`"a":%g`, value)))
		s.RollUp()
	}
	steps, err := s.resample("a", s.start, s.start.Add(time.Hour), time.Hour)
	require.NoError(t, err)
	assert.InEpsilon(t, math.MaxFloat64/5*2, *steps[0].Avg, 1e-12)
	assert.InEpsilon(t, math.MaxFloat64/6, *steps[0].TimeAvg, 1e-12)
}

func TestResampleFollowsTheCalendarAndRefusesNonsense(t *testing.T) {
	t.Parallel()
	s := newSite(t, `{}`)
	assert.Equal(t, []string{"01-31", "02-28", "03-31"}, s.rows(`
		SELECT to_char(time, 'MM-DD') FROM reckon.resample('plant', 'no', 'such', '2025-01-31', '2025-04-01', '1 month')`))
	for arguments, complaint := range map[string]string{
		`'2025-01-01', '2025-01-02', '0'`:                "above zero",
		`'2025-01-01', '2025-01-02', '1 month -29 days'`: "above zero",
		`'2025-01-01', '2025-01-02', NULL`:               "above zero",
		`'2025-01-02', '2025-01-01', '1 hour'`:           "swap them",
		`'-infinity', '2025-01-01', '1 hour'`:            "neither null nor infinite",
		`'2000-01-01', '2025-01-01', '1 microsecond'`:    "the limit is 1000000",
	} {
		_, err := s.SQL.Exec(t.Context(), `SELECT * FROM reckon.resample('plant', 'kiln', 'a', `+arguments+`)`)
		assert.ErrorContains(t, err, complaint, arguments)
	}
}

// The first rollups fill a table whose statistics call it empty. A scan of it for each hour would take quadratic time.
func TestRollupsLookUpHoursByIndex(t *testing.T) {
	t.Parallel()
	s := newSite(t, `{}`)
	s.Exec(`ANALYZE reckon.signal_hours;
		CREATE FUNCTION refuse_scans() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
			ASSERT pg_stat_get_xact_numscans(TG_RELID) < 10, 'the whole table was scanned for each hour';
			RETURN NULL;
		END $$;
		CREATE TRIGGER refuse_scans AFTER INSERT ON reckon.signal_hours EXECUTE FUNCTION refuse_scans()`)
	var payloads []string
	for hour := range 50 {
		payloads = append(payloads, s.at(time.Duration(hour)*time.Hour, `"a":1`))
	}
	s.Send("kiln", payloads...)
	s.RollUp()
	assert.EqualValues(t, 50, s.Int(`SELECT count(*) FROM reckon.rollups`))
}

func TestAValueIsHeldFromLongAgoWhetherOrNotTheRollupsHaveIt(t *testing.T) {
	t.Parallel()
	s := newSite(t, `{}`)
	held := func() *float64 {
		steps, err := s.resample("a", s.start.Add(60*day), s.start.Add(61*day), day)
		require.NoError(t, err)
		return steps[0].TimeAvg
	}
	s.Send("kiln", s.at(70*day, `"a":9`))
	s.RollUp()
	assert.Nil(t, held())
	for _, c := range []struct {
		after      time.Duration
		sent, held float64
	}{{10 * day, 1, 1}, {30 * day, 2, 2}, {20 * day, 3, 2}, {30*day + time.Minute, 4, 4}} {
		s.Send("kiln", s.at(c.after, fmt.Sprintf(`"a":%g`, c.sent)))
		assert.Equal(t, &c.held, held())
		s.RollUp()
		assert.Equal(t, &c.held, held())
	}
	s.apply(`{routes: [{topic: "#", ignore: Not readings.}]}`)
	s.Replay(model.Selection{FromSeq: new(int64(2))}, operator)
	assert.Equal(t, new(1.0), held(), "the replay removed the later readings")
}
