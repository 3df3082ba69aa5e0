package console

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/internal/config/settings"
	"reckon/internal/web/console/display"
)

func TestARangeIsReadAsPeopleTypeIt(t *testing.T) {
	zone, err := time.LoadLocation("Europe/Zurich")
	require.NoError(t, err)
	now := time.Date(2026, 10, 26, 9, 0, 0, 0, zone)
	for typed, want := range map[[2]string][2]string{
		{"08:15", ""}:                    {"2026-10-26 08:15", ""},
		{"22:00", "6:00"}:                {"2026-10-25 22:00", "2026-10-26 06:00"},
		{"13:18", "13:18"}:               {"2026-10-25 13:18", "2026-10-25 13:19"},
		{"08:00:05", "08:00:05"}:         {"2026-10-26 08:00:05", "2026-10-26 08:00:06"},
		{"2026-10-25", "2026-10-25"}:     {"2026-10-25 00:00", "2026-10-26 00:00"},
		{"2026-10-25T00:30:00Z", "4:00"}: {"2026-10-25T02:30:00+02:00", "2026-10-25 04:00"},
	} {
		window, err := parseWindow(typed[0], typed[1], now)
		require.NoError(t, err, typed)
		require.Equal(t, want, [2]string{writeTime(window.From, zone), writeTime(window.To, zone)})
	}
	for _, typed := range [][2]string{{"25:00", ""}, {"2026-10-25 02:30", ""}, {"1h", "2h"}} {
		_, err := parseWindow(typed[0], typed[1], now)
		require.Error(t, err, typed)
	}
	require.Equal(t, `at 2026-07-01 12:00:00 CEST, a/2026-07-01T10:00:00Z sent "at 2026-07-01T10:00:00Z"`,
		display.Local(`at 2026-07-01T10:00:00Z, a/2026-07-01T10:00:00Z sent "at 2026-07-01T10:00:00Z"`, zone))
}

func TestPagesFollowATimezoneThatIsAppliedWhileTheyRun(t *testing.T) {
	t.Parallel()
	r := newRig(t, `{}`)
	r.Send("kiln", `{"ts":"2025-03-01T12:00:00Z","temp":1}`)
	plot := r.plotOf("kiln", "temp")
	require.Contains(t, textOf(r.get(plot)), "2025-03-01 12:00:00 UTC")

	file := *r.Config
	file.Timezone = "Asia/Tokyo"
	_, err := settings.Apply(t.Context(), r.DB.DB, &file, "", "test")
	require.NoError(t, err)
	const typed = "?from=2025-03-01+20:30&to=2025-03-01+21:30"
	page := textOf(r.get(plot + typed))
	require.Contains(t, page, "Times are in Asia/Tokyo (UTC+09:00)")
	require.Contains(t, page, "2025-03-01 21:00:00 JST")
	require.Contains(t, r.get(plot+"/readings.csv"+typed), "2025-03-01T21:00:00+09:00")
}
