package rename_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/decode"
	"reckon/internal/model"
	"reckon/internal/repair/rename"
	"reckon/internal/store/alerts"
	"reckon/internal/store/facts"
	"reckon/internal/store/problems"
)

const everyDevice = `
	SELECT DISTINCT device FROM (
		SELECT device FROM reckon.signals UNION ALL SELECT device FROM reckon.devices
		UNION ALL SELECT device FROM reckon.rollups UNION ALL SELECT device FROM reckon.dead_letters
		UNION ALL SELECT device FROM reckon.problems UNION ALL SELECT device FROM reckon.dismissals
		UNION ALL SELECT device FROM reckon.silences UNION ALL SELECT device FROM reckon.gaps
		UNION ALL SELECT device FROM reckon.holes()) all_rows ORDER BY 1`

func TestARenamedDeviceTakesItsHistoryAndItsMessagesAlong(t *testing.T) {
	t.Parallel()
	s, ctx := newSite(t), t.Context()
	s.measure("a", "t", 0, 1, 2, 999, 999)
	_, err := s.Problems().DismissMessage(ctx, plant, 2, operator)
	require.NoError(t, err)
	_, err = s.Silences().Add(ctx,
		alerts.Silence{Stream: plant, Device: "a", StartsAt: start, EndsAt: start.Add(time.Hour)})
	require.NoError(t, err)
	s.Exec(`INSERT INTO reckon.gap_log (stream, device, kind, started_at) VALUES ('plant', 'a', 'silent', now());
		INSERT INTO reckon.alerts (check_name, subject, stream, severity, text, next_step, since, told_items)
		SELECT name, 'plant', 'plant', 'warning', '', '', now(), items
		FROM (VALUES ('device', '{z,a}'::text[]),
			('dead_letters', '{"no_route from a","no_route from aa"}')) v (name, items)`)
	s.RollUp()
	kept, written := s.Seal(), s.rows(`SELECT xmin::text FROM reckon.facts ORDER BY seq`)

	plan := s.do("", "a", "b", false)
	assert.EqualValues(t, 2, plan.DeadLetters)
	assert.Equal(t, written, s.rows(`SELECT xmin::text FROM reckon.facts ORDER BY seq`))
	assert.Equal(t, []string{`{z,b}`, `{"no_route from b","no_route from aa"}`},
		s.rows(`SELECT told_items::text FROM reckon.alerts ORDER BY id`))
	s.measure("a", "t", 40, 3, 999)
	s.measure("b", "t", 60, 4)
	assert.Equal(t, []string{"b.t 1 2 3 4"}, s.readings())
	assert.Equal(t, []string{"b"}, s.rows(everyDevice))
	assert.Equal(t, []string{"2 1"}, s.rows(`SELECT open || ' ' || dismissed FROM reckon.problems`))
	s.replayChangesNothing()
	assert.Equal(t, []string{`rename device "a" to "b"`}, s.sound(kept))

	s.do("", "b", "a", false)
	s.measure("a", "t", 70, 5)
	assert.Equal(t, []string{"a.t 1 2 3 4 5"}, s.readings())
	assert.Equal(t, []string{"a"}, s.rows(everyDevice))
	s.replayChangesNothing()
	assert.Len(t, s.sound(kept), 2)
}

func TestARenamedSignalKeepsWhatItsRouteExpects(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.measure("a", "t", 0, 1, 9)
	s.do("a", "t", "temperature", false)
	s.do("", "a", "b", false)
	s.measure("a", "t", 20, 3)
	s.measure("b", "t", 60, 4)
	assert.Equal(t, []string{"b.temperature 1 9 3 4"}, s.readings())
	assert.Equal(t, []string{"b temperature 600 1 1"}, s.rows(`
		SELECT concat_ws(' ', device, signal, every, json_array_length(holes), json_array_length(excursions))
		FROM (SELECT * FROM reckon.coverage($1, NULL, $2, $3)
			UNION ALL SELECT * FROM reckon.unheard_devices($1, NULL, $2, $3)) c
		WHERE declared`, plant, start, start.Add(70*time.Minute)))
	s.replayChangesNothing()
	s.sound()
}

func TestTwoDevicesCanTradeNames(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.measure("a", "t", 0, 1)
	s.measure("b", "t", 0, 11)
	s.do("", "a", "spare", false)
	assert.Equal(t, "spare", s.do("", "b", "a", false).Elsewhere)
	s.do("", "spare", "b", false)
	s.measure("a", "t", 10, 2)
	s.measure("b", "t", 10, 12)
	assert.Equal(t, []string{"a.t 11 12", "b.t 1 2"}, s.readings())
	s.replayChangesNothing()
	s.sound()
}

func TestAMergeJoinsTwoHistoriesAndRewritesTheShorter(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.measure("a", "t", 0, 1, 2, 3, 4, 999)
	s.measure("a", "door", 0, 1)
	s.Exec(`INSERT INTO reckon.gap_log (stream, device, kind, started_at) VALUES ('plant', 'a', 'silent', now())`)
	s.measure("b", "t", 5, 5, 999)
	s.RollUp()
	kept := s.Seal()
	s.measure("b", "t", 60, 6)

	_, err := s.try("", "a", "b", false)
	require.ErrorAs(t, err, new(rename.ExistsError))
	assert.EqualValues(t, 2, s.do("", "a", "b", true).Rewritten)
	s.measure("a", "t", 70, 7)
	s.measure("b", "t", 80, 8)
	assert.Equal(t, []string{"b.door 1", "b.t 1 5 2 3 4 6 7 8"}, s.readings())
	assert.Equal(t, []string{"b"}, s.rows(everyDevice))
	assert.Zero(t, s.Int(`SELECT count(*) FROM reckon.gaps WHERE ended_at IS NULL`))
	open, err := s.Problems().Open(t.Context(), problems.Filter{})
	require.NoError(t, err)
	require.Len(t, open, 1)
	assert.EqualValues(t, 2, open[0].Open)
	s.RollUp()
	assert.Equal(t, []string{"5 3 1 4 8", "3 7 6 8 4"}, s.rows(`SELECT concat_ws(' ', count, avg, first, last, increase)
		FROM reckon.resample($1, 'b', 't', $2, $3, '1 hour') ORDER BY time`, plant, start, start.Add(2*time.Hour)))
	s.replayChangesNothing()
	assert.Equal(t, []string{`merge device "a" into "b"`}, s.sound(kept))
}

func TestAMergeJoinsTheRollupsOfDroppedFacts(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.measure("a", "t", 0, 1, 2)
	s.measure("a", "u", 30, 3, 4, 5, 6)
	s.measure("a", "u", 300, 7)
	s.RollUp()
	s.ExpireAll()
	s.DropFacts(start.Add(2 * time.Hour))
	s.measure("a", "t", 70, 8, 9)
	s.RollUp()
	require.Equal(t, []string{"a.t 8 9", "a.u 7"}, s.readings())

	s.do("a", "t", "u", true)
	const hours = `SELECT concat_ws(' ', signal, count, avg, first, last) FROM reckon.rollups ORDER BY hour`
	want := []string{"u 5 3 1 5", "u 3 7.666666666666667 6 9", "u 1 7 7 7"}
	assert.Equal(t, want, s.rows(hours))
	s.RollUp()
	assert.Equal(t, want, s.rows(hours))
	assert.Equal(t, []string{"a.u 8 9 7"}, s.readings())
	s.Balanced(plant)
}

func TestABatchThatWasBegunUnderTheOldNamesIsReadAgain(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.measure("a", "t", 0, 1)
	s.measure("b", "t", 0, 2, 3)
	s.Land(plant, "cold/a", `{}`)
	batch, err := s.Pipeline.Archive(t.Context(), plant, 2)
	require.NoError(t, err)
	attempts := 0
	_, err = s.Results(plant).Transform(t.Context(), batch.ID, decode.Rejected, func(w *facts.Writer) error {
		if attempts++; attempts == 1 {
			s.do("", "a", "b", true)
		}
		result := model.Result{Outcome: model.Stored,
			Facts: []model.Fact{{Device: "a", Signal: "t", Time: start.Add(time.Hour), Value: 4, HasValue: true}}}
		w.Aliases.Apply(&result)
		return w.Add(t.Context(), &model.Message{Seq: batch.FirstSeq, ArrivedAt: time.Now()}, &result)
	})
	require.NoError(t, err)
	assert.Equal(t, []string{"b.t 1 2 3 4"}, s.readings())
}

func TestAChangeByHandIsNotSealedByARenameOrAMerge(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.measure("a", "t", 0, 1)
	s.measure("b", "t", 0, 2, 3)
	s.measure("c", "t", 120, 4)
	s.Seal()
	s.Exec(`UPDATE reckon.facts SET value = 0 WHERE seq = 1; UPDATE reckon.signals SET name = 'u' WHERE device = 'c'`)
	_, err := s.try("", "a", "b", true)
	require.ErrorContains(t, err, "are not as they were sealed")
	_, err = s.try("", "c", "d", false)
	require.ErrorContains(t, err, "was not sealed under that name")
	assert.Equal(t, []string{"a.t 1", "b.t 0 3", "c.u 4"}, s.readings())

	s.measure("e", "t", 240, 5)
	s.Exec(`UPDATE reckon.facts SET value = 0 WHERE seq = 4`)
	s.do("", "e", "b", true)
	assert.Len(t, s.Recount(plant).Discrepancies, 2)
}

func TestABadRenameIsRefusedInWords(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.measure("a", "t", 0, 1)
	s.measure("b", "t", 0, 1)
	s.measure("old", "t", 0, 1)
	s.do("", "old", "new", false)
	s.Exec(`UPDATE reckon.signals SET unit = CASE device WHEN 'a' THEN 'K' ELSE '°F' END`)
	refused := func(want, device, from, to string) {
		_, err := s.try(device, from, to, true)
		require.ErrorAs(t, err, new(model.RefusedError))
		assert.ErrorContains(t, err, want)
	}
	refused("a name is empty", "", "a", " ")
	refused("the same", "", "a", "a")
	refused("without NUL", "", "a", "a\x00")
	refused("at most 1024 bytes", "a", "t", strings.Repeat("x", 1025))
	refused(`no device "x"`, "", "x", "y")
	refused(`no signal "x" of device "a"`, "a", "x", "y")
	refused(`is now called "new"`, "", "old", "y")
	refused("would mix them", "", "a", "b")
	s.Exec(`INSERT INTO reckon.workers (id, host, roles) VALUES ('w', 'attic', '{}')`)
	refused("worker on attic is of an older release", "", "a", "c")
	s.Exec(`INSERT INTO reckon.replays (stream, selection, rules_version, reason, started_by, workflow_id, first_seq,
		next_seq, cursor_seq, expired) VALUES ('plant', '{"device":"a"}', 1, '', '', '', 0, 3, 0, 0)`)
	refused("replay 1 is still running", "", "a", "c")
}

func TestNamesChangeOverMessagesInColdFiles(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.UseColdFolder()
	s.measure("a", "t", 0, 1, 2, 999)
	s.measure("a", "t", 30, 3)
	s.measure("b", "t", 60, 4, 999)
	kept := s.Seal()
	s.ExpireAll()
	require.Zero(t, s.Int(`SELECT count(*) FROM reckon.archive`))

	s.do("a", "t", "u", false)
	s.replayChangesNothing()
	s.do("", "a", "b", true)
	assert.EqualValues(t, 1, s.do("b", "u", "t", true).Rewritten)
	s.replayChangesNothing()
	assert.Equal(t, []string{"b.t 1 2 3 4"}, s.readings())
	assert.Subset(t, s.sound(kept), []string{`rename signal "t" of device "a" to "u"`, `merge device "a" into "b"`,
		`merge signal "u" of device "b" into "t"`})
}
