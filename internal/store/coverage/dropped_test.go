package coverage_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/model"
)

// dropFacts expires the archive, and drops the facts before a whole hour.
func (s *site) dropFacts(before time.Time) {
	s.RollUp()
	s.ExpireAll()
	s.DropFacts(before)
	require.Zero(s.t, s.Int(`SELECT count(*) FROM reckon.facts WHERE time < $1`, before))
}

func TestTimeWhoseFactsWereDroppedIsJudgedByTheHour(t *testing.T) {
	t.Parallel()
	s := newSite(t, `{expect_devices: [whole, mute], routes: [`+rooms+`]}`)
	s.send("cold/whole", readings(0, 288, fine))
	s.send("cold/long", readings(0, 70, fine), readings(150, 288, fine))
	s.send("cold/short", readings(0, 15, fine), readings(18, 288, fine))
	s.send("cold/bad", readings(0, 10, fine), readings(10, 14, `"temp":99,"q":"bad"`), readings(14, 288, fine))
	s.send("cold/warm", readings(0, 27, fine), readings(27, 28, `"temp":9.4`), readings(28, 288, fine))
	// Only the second of its holes has dead letters, which arrive long after their time.
	s.send("cold/dead", readings(0, 10, fine), readings(14, 46, fine),
		readings(46, 50, `"temp":null`), readings(50, 288, fine))
	want := map[string]string{
		"dead.temp":  "280 of 288, 9-14 lacks 4 nothing_arrived, 45-50 lacks 4 dead_letters",
		"whole.temp": "288 of 288",
		"long.temp":  "208 of 288, 69-150 lacks 80 nothing_arrived",
		"short.temp": "285 of 288, 12-23 lacks 3 nothing_arrived",
		"bad.temp":   "284 of 288, 9-14 lacks 4 bad_quality",
		"warm.temp":  "288 of 288, 24-36 peaks at 9.4",
		"mute":       "0 of 288, 0-288 lacks 288 nothing_arrived",
	}
	// The first drop ends inside the long hole.
	for _, before := range []time.Time{at(144), day.To} {
		s.dropFacts(before)
		s.expect(day, want)
	}
	found := s.signals(day)
	assert.True(t, found["short.temp"].ByHour && found["short.temp"].Holes[0].ByHour)
	assert.False(t, found["long.temp"].Holes[0].ByHour)
	assert.Equal(t, "12 of 12", summary(s.signals(model.Window{From: at(6), To: at(18)})["whole.temp"]))

	for name, peak := range map[string]float64{"warm.temp": 9.4, "bad.temp": 5} {
		plot, err := s.Coverage(plant).PlotOf(t.Context(), found[name])
		require.NoError(t, err)
		require.Len(t, plot.Columns, 24)
		assert.Equal(t, []float64{5, 5, peak},
			[]float64{*plot.Columns[0].High.Value, *plot.Columns[2].Low.Value, *plot.Columns[2].High.Value})
	}

	// A late upload mends dropped time, before and after it is rolled up and dropped too.
	s.send("cold/short", readings(15, 18, fine))
	s.send("cold/long", readings(70, 150, fine))
	want["short.temp"], want["long.temp"] = "288 of 288", "288 of 288"
	s.expect(day, want)
	s.RollUp()
	s.expect(day, want)
	s.dropFacts(day.To)
	s.expect(day, want)
}

func TestFactsThatWereDeletedByHandLeaveHoles(t *testing.T) {
	t.Parallel()
	s := newSite(t, `{routes: [`+rooms+`]}`)
	s.send("cold/emptied", readings(0, 288, fine))
	s.send("cold/cut", readings(0, 288, fine))
	s.RollUp()
	s.Exec(`DELETE FROM reckon.facts WHERE time < $1
		OR signal_id = (SELECT id FROM reckon.signals WHERE device = 'emptied')`, at(12))
	for _, w := range []model.Window{day, {To: day.To}} {
		s.expect(w, map[string]string{
			"emptied.temp": "0 of 288, 0-288 lacks 288 nothing_arrived", "cut.temp": "276 of 288, 0-12 lacks 12 nothing_arrived",
		})
	}
}
