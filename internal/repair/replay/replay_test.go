package replay_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/config"
	"reckon/internal/model"
	"reckon/internal/model/change"
	"reckon/internal/repair/replay"
	"reckon/internal/store/replays"
)

const tenfold = `{routes: [{topic: "#", signals: {value: {scale: 10}}}]}`

func TestANewRouteMendsUnroutedMessages(t *testing.T) {
	s := newSite(t, `{routes: [{topic: kiln}]}`)
	s.Send("press", "1", "2", "{")
	s.Send("kiln", "3", `{"a":4,"b":null}`)
	s.apply(`{routes: [{topic: kiln}, {topic: press}]}`)

	changes := s.replay(deadLetters)
	assert.Equal(t, "2 mended, 2 still dead; facts: 2 added, 0 removed, 0 changed", changes.Sentence())
	assert.Equal(t, []change.Device{{Device: "press", Before: model.Outcomes{Dead: 3},
		After: model.Outcomes{Stored: 2, Dead: 1}}}, changes.Devices)
	assert.Equal(t, []string{"0 1", "1 2", "3 3", "4 4"}, s.values())
	assert.Equal(t, []string{"2 invalid_json", "4 empty_value"}, s.rows(`
		SELECT concat_ws(' ', seq, code) FROM reckon.open_dead_letters ORDER BY seq`))
	assert.EqualValues(t, 3, s.Int(`SELECT resolved FROM reckon.problems WHERE code = 'no_route'`))
	assert.EqualValues(t, 3, s.sound().Stored)

	mended := s.trace(0)
	assert.Equal(t, "resolved", mended.DeadLetters[0].State)
	assert.Equal(t, operator, mended.Replay.Signature)
	assert.Equal(t, []int{2, 1}, []int{mended.RulesVersion, s.trace(3).RulesVersion})
}

func TestAWrongScaleIsMendedOnce(t *testing.T) {
	s := newSite(t, `{}`)
	s.Send("kiln", "1", "2", "{", "{{")
	_, err := s.Problems().DismissMessage(t.Context(), plant, 2, operator)
	require.NoError(t, err)
	s.apply(tenfold)

	changes := s.replay(everything)
	assert.Equal(t, []change.Signal{{Device: "kiln", Signal: "value", Facts: change.Facts{Changed: 2}}}, changes.Signals)
	assert.Regexp(t, `^1 at .* 10 at `, changes.Samples[0].Before+" "+changes.Samples[0].After)
	assert.Equal(t, []string{"0 10", "1 20"}, s.values())

	const versions = `
		SELECT xmin::text FROM reckon.facts UNION ALL SELECT xmin::text FROM reckon.dead_letters UNION ALL
		SELECT xmin::text FROM reckon.batches`
	before := s.rows(versions)
	assert.Zero(t, s.replay(everything).Changed)
	assert.Equal(t, before, s.rows(versions), "rows were written again")
	assert.Equal(t, []string{"3"}, s.rows(`SELECT seq::text FROM reckon.open_dead_letters`))
	s.sound()
}

func TestADismissalOutlivesAChangeToItsMessage(t *testing.T) {
	s := newSite(t, `{}`)
	s.Send("kiln", `{"a":1,"b":null}`, `{"a":9}`)
	_, err := s.Problems().Dismiss(t.Context(), s.OpenProblems(""), nil, operator)
	require.NoError(t, err)
	s.apply(`{routes: [{topic: kiln, signals: {a: {scale: 10, max: 50}}}]}`)

	assert.Contains(t, strings.Join(replay.Warnings(s.preview(everything)), " "),
		"1 of the good facts would become dead letters")
	assert.EqualValues(t, 1, s.replay(everything).NewlyDead)
	assert.Equal(t, []string{"1 out_of_range"}, s.rows(`SELECT concat_ws(' ', seq, code) FROM reckon.open_dead_letters`))
	s.sound()
}

func TestADryRunWritesNothing(t *testing.T) {
	s := newSite(t, `{}`)
	s.Send("kiln", "1", "2")
	const state = `
		SELECT concat_ws(' ', (SELECT last_value FROM reckon.signals_id_seq), (SELECT count(*) FROM reckon.rules),
		(SELECT count(*) FROM reckon.replays), (SELECT xmin FROM reckon.batches), (SELECT sum(value) FROM reckon.facts))`
	before := s.rows(state)
	cfg, err := config.Parse("reckon.yaml", []byte(`streams: {plant: {routes: [{topic: kiln, signal: heat}]}}`))
	require.NoError(t, err)

	r, err := replay.Preview(t.Context(), s.DB.DB, request(everything), new(cfg.Streams[plant].Rules), nil)
	require.NoError(t, err)
	assert.Equal(t, change.Facts{Added: 2, Removed: 2}, r.Changes.Facts)
	assert.Zero(t, r.RulesVersion)
	assert.Equal(t, before, s.rows(state))
}

func TestSelectorsLeaveTheRestAlone(t *testing.T) {
	s := newSite(t, `{batch: {max_messages: 4}}`)
	s.Exec(`INSERT INTO reckon.landing (stream, topic, payload, arrived_at)
		SELECT 'plant', 'line/' || i % 2, '1', timestamptz '2026-03-02 10:00:00Z' + i * interval '20 seconds'
		FROM generate_series(0, 9) i`)
	s.Drain()
	at := func(seconds int) time.Time { return time.Date(2026, 3, 2, 10, 0, seconds, 0, time.UTC) }
	for i, c := range []struct {
		wanted model.Selection
		seqs   string
	}{
		{model.Selection{From: at(40), To: at(100)}, "2 3 4"},
		{model.Selection{FromSeq: new(int64(3)), ToSeq: new(int64(9))}, "3 4 5 6 7 8"},
		{model.Selection{Topic: "+/1", From: at(21)}, "3 5 7 9"},
		{model.Selection{ToSeq: new(int64(0))}, ""},
		{model.Selection{From: at(3600)}, ""},
	} {
		s.apply(fmt.Sprintf(`{routes: [{topic: "#", signals: {value: {scale: %d}}}]}`, i+2))
		s.replay(c.wanted)
		assert.Equal(t, c.seqs, strings.Join(s.rows(fmt.Sprintf(`
			SELECT seq::text FROM reckon.facts WHERE value = %d ORDER BY seq`, i+2)), " "), c.wanted)
		s.sound()
	}
}

func TestAFactThatPostgreSQLRefusesStaysDead(t *testing.T) {
	s := newSite(t, `{}`)
	s.Exec(`ALTER TABLE reckon.facts ADD CONSTRAINT no_thirteen CHECK (value <> 13)`)
	s.Send("kiln", `{"a":13,"b":1}`)
	changes := s.run(s.start(deadLetters), time.Minute).Changes
	assert.Equal(t, "0 mended, 1 still dead; no fact changed", changes.Sentence())
	s.sound()
}

func TestANewUnitReachesTheSignal(t *testing.T) {
	s := newSite(t, `{}`)
	s.Send("kiln", "1")
	s.apply(`{routes: [{topic: kiln, signals: {value: {unit: bar}}}]}`)
	assert.Zero(t, s.replay(everything).Changed)
	assert.Equal(t, []string{"bar"}, s.rows(`SELECT unit FROM reckon.readings`))
}

func TestAReplayLeavesCountersAndGapsAlone(t *testing.T) {
	s := newSite(t, `{}`)
	s.Send("kiln", `{"n":1,"t":1}`, `{"n":5,"t":2}`)
	s.apply(`{routes: [{topic: kiln, device: renamed, sequence: n}]}`)
	assert.EqualValues(t, 2, s.replay(everything).Changed)
	assert.Zero(t, s.Int(`
		SELECT (SELECT count(*) FROM reckon.gaps) + (SELECT count(*) FROM reckon.counters) + count(*)
		FROM reckon.devices WHERE device = 'renamed'`))
}

func TestABatchLargerThanAPage(t *testing.T) {
	s := newSite(t, `{}`)
	wide := `{"records":[` + strings.Repeat(`1,`, 25_999) + `1]}`
	s.apply(`{routes: [{topic: kiln, records: records}]}`)
	s.Send("kiln", wide, wide+" ", wide+"  ", wide+"   ", `{"records":[2]}`)
	s.apply(`{routes: [{topic: kiln, records: records, signals: {value: {scale: 10}}}]}`)
	assert.Equal(t, change.Facts{Changed: 104_001}, s.run(s.start(everything), time.Minute).Changes.Facts)
	assert.EqualValues(t, 104_001, s.Balanced(plant).Facts)
}

func TestOneAtATimeAndCancelling(t *testing.T) {
	s := newSite(t, `{}`)
	s.Send("kiln", "1")
	s.Exec(`SELECT reckon.open_segment('plant')`)
	s.Send("kiln", "2")
	s.apply(tenfold)

	r := s.run(s.start(everything), 0)
	_, err := replay.Start(t.Context(), s.DB.DB, nil, request(everything))
	require.ErrorAs(t, err, &model.RefusedError{})
	r, err = s.Replays().Cancel(t.Context(), r.ID, "test")
	require.NoError(t, err)
	assert.Equal(t, replays.Cancelled, s.run(r, time.Minute).State)
	assert.Equal(t, []string{"0 10", "1 2"}, s.values())
	s.sound()
	assert.EqualValues(t, 1, s.replay(everything).Changed)
}

func TestAReplayWaitsForABatchInFlight(t *testing.T) {
	s := newSite(t, `{}`)
	s.Land(plant, "kiln", "1")
	_, err := s.Pipeline.Archive(t.Context(), plant, 0)
	require.NoError(t, err)
	_, err = s.Pipeline.Transform(t.Context(), plant, 0)
	require.NoError(t, err)
	s.apply(tenfold)

	r := s.run(s.start(everything), 0)
	require.Equal(t, replays.Running, r.State)
	s.Drain()
	s.run(r, time.Minute)
	assert.Equal(t, []string{"0 10"}, s.values())
}

func TestAFailedSwapLeavesNothingBehindAndSaysWhy(t *testing.T) {
	s := newSite(t, `{}`)
	s.Send("kiln", "1")
	s.apply(`{routes: [{topic: kiln, signal: heat}]}`)
	s.Exec(`CREATE FUNCTION reckon.full_disk() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
		CREATE TRIGGER full_disk BEFORE UPDATE ON reckon.minutes FOR EACH ROW EXECUTE FUNCTION reckon.full_disk()`)
	r := s.start(everything)
	_, err := replay.Run(t.Context(), s.DB.DB, r.ID, time.Minute)
	require.Error(t, err)
	assert.Contains(t, s.rows(`SELECT failure FROM reckon.replays`)[0], "disk_full")
	assert.Equal(t, []string{"value"}, s.rows(`SELECT signal FROM reckon.readings`))

	s.Exec(`DROP TRIGGER full_disk ON reckon.minutes`)
	assert.Equal(t, change.Facts{Added: 1, Removed: 1}, s.run(r, time.Minute).Changes.Facts)
	assert.Equal(t, []string{"heat"}, s.rows(`SELECT signal FROM reckon.readings`))
}
