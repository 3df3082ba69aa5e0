package coverage_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/model"
	"reckon/internal/store/coverage"
)

func TestDaysAreTheSameFromRollupsAsFromFacts(t *testing.T) {
	t.Parallel()
	s := newSite(t, `{expect_devices: [mute], routes: [`+rooms+`, {topic: slow, every: 15m}, {topic: free}]}`)
	s.send("cold/night", readings(0, 276, fine), readings(300, 576, fine))
	s.send("cold/midnight", readings(0, 288, fine), readings(289, 576, fine))
	s.send("cold/nick", readings(0, 15, fine), readings(18, 576, fine))
	s.send("cold/warm", readings(0, 280, fine), readings(280, 281, `"temp":9`), readings(281, 576, fine))
	s.send("cold/cleaned", readings(0, 24, fine), readings(48, 576, fine))
	s.silence("cleaned", 24, 48)
	// It has more readings than are expected, and yet a hole.
	s.send("slow", readings(0, 70, fine), readings(141, 576, fine))
	s.send("free", readings(288, 300, fine), readings(312, 576, fine))
	want := map[string][2]string{
		"night": {"12 of 288", "12 of 288"}, "midnight": {"0 of 288", "1 of 288"}, "nick": {"3 of 288", "0 of 288"},
		"warm": {"0 of 288, 1 excursion", "0 of 288"}, "cleaned": {"0 of 288, 24 silenced", "0 of 288"},
		"slow": {"23 of 96", "0 of 96"}, "free": {"0 of 0, inferred", "12 of 288, inferred"},
		"mute": {"288 of 288", "288 of 288"},
	}
	days := []model.Window{day, {From: at(288), To: at(576)}}
	check := func() {
		t.Helper()
		devices, more, err := s.Coverage(plant).Devices(t.Context(), coverage.Fleet{Signals: 100, Devices: 50})
		require.NoError(t, err)
		require.False(t, more)
		for _, exact := range append(days, model.Window{}) {
			survey, err := s.Coverage(plant).Survey(t.Context(), devices, model.Window{From: monday, To: at(576)}, exact)
			require.NoError(t, err)
			got := map[string][2]string{}
			for _, device := range devices {
				got[device] = [2]string{daySummary(survey.Day(device, days[0])), daySummary(survey.Day(device, days[1]))}
			}
			assert.Equal(t, want, got, "exact in %v", exact)
		}
	}
	check()
	s.RollUp()
	check()

	// A late upload counts before the rollups have it.
	s.send("cold/night", readings(276, 288, fine))
	want["night"] = [2]string{"0 of 288", "12 of 288"}
	check()
}

func daySummary(d coverage.Day) string {
	// Any part of a reading would mark the day.
	text := fmt.Sprint(max(math.Round(d.Missing), min(math.Ceil(d.Missing), 1)), " of ", math.Round(d.Expected))
	if d.Silenced > 0 {
		text += fmt.Sprintf(", %g silenced", d.Silenced)
	}
	if d.Excursions > 0 {
		text += fmt.Sprintf(", %d excursion", d.Excursions)
	}
	if d.Inferred {
		text += ", inferred"
	}
	return text
}

func TestEveryDeviceIsOnOnePage(t *testing.T) {
	t.Parallel()
	s := newSite(t, `{expect_devices: [d03, mute]}`)
	s.Exec(`INSERT INTO reckon.signals (stream, device, name, type, declared)
		SELECT 'plant', 'd' || to_char(d, 'FM00'), 's' || n, 'float', false
		FROM generate_series(1, 30) d, generate_series(1, CASE WHEN d % 10 = 0 THEN 100 ELSE d % 7 + 1 END) n`)
	var all []string
	for page, more := 0, true; more; page++ {
		var names []string
		var err error
		names, more, err = s.Coverage(plant).Devices(t.Context(), coverage.Fleet{Page: page, Signals: 20, Devices: 4})
		require.NoError(t, err)
		require.NotEmpty(t, names)
		require.LessOrEqual(t, len(names), 4)
		all = append(all, names...)
	}
	assert.Len(t, all, 31)
	assert.IsIncreasing(t, all)
}
