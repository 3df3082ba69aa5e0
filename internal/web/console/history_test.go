package console

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const coldRooms = `{expect_devices: [mute], routes: [
	{topic: "cold/{room}", device: "{room}", records: log, every: 5m, signals: {temp: {band: {min: 2, max: 8}}}},
	{topic: "#"}]}`

// march is the midnight that starts 1 March 2025.
var march = time.Date(2025, 3, 1, 0, 0, 0, 0, time.UTC)

// log uploads a room's five-minute readings from march on. It leaves out those whose temp is empty.
func (r *rig) log(room string, days int, temp func(n int) string) {
	for d := range days {
		var records []string
		for n := d * 288; n < (d+1)*288; n++ {
			if text := temp(n); text != "" {
				records = append(records, fmt.Sprintf(`{"ts":%d,"temp":%s}`, march.Unix()+int64(300*n), text))
			}
		}
		r.Land("plant", "cold/"+room, `{"log":[`+strings.Join(records, ",")+`]}`)
	}
	r.Drain()
}

// troubled lacks 06:00 to 12:00 of 3 March, and is too warm at 14:00 of 5 March.
func troubled(n int) string {
	switch {
	case n >= 2*288+72 && n < 2*288+144:
		return ""
	case n == 4*288+168:
		return "9.4"
	}
	return fmt.Sprint(4 + n%288/100)
}

var linePath = regexp.MustCompile(`class="line" d="([^"]*)"`)

func TestADayOfCoveragePagesItsSignals(t *testing.T) {
	t.Parallel()
	r := newRig(t, `{routes: [{topic: "#", time: ts, every: 24h}]}`)
	payload := fmt.Sprintf(`{"ts":%d`, march.Unix()+60)
	for i := range pageSize + 2 {
		payload += fmt.Sprintf(`,"s%02d":1`, i)
	}
	r.Send("kiln", payload+"}")
	r.RollUp()
	first := r.get("/coverage/day?name=kiln&day=2025-03-01")
	require.Equal(t, pageSize, strings.Count(first, "Plot of the day"))
	second := r.get(linkIn(t, first, ">Next"))
	require.Equal(t, 2, strings.Count(second, "Plot of the day"))
	require.NotContains(t, linkIn(t, second, ">Day after"), "signals=")
}

func TestACellOfCoverageOpensIntoItsHoles(t *testing.T) {
	t.Parallel()
	r := newRig(t, coldRooms)
	r.log("room", 7, troubled)
	r.log("garbled", 7, func(n int) string { return map[bool]string{false: "5", true: "null"}[n/12 == 30] })
	r.RollUp()
	grid := r.get("/coverage?day=2025-03-07")
	for label, cells := range map[string]int{
		"3 March: 75% of the readings": 1, "5 March: no hole, 1 excursion": 1, "2 March: 96% of the readings": 1,
		"1 March: no hole": 2, "1 March: 0% of the readings": 1, "28 February: 0% of the readings": 1,
		"28 February: before the device&#39;s first reading": 2,
	} {
		require.Equal(t, cells, strings.Count(grid, `aria-label="`+label+`"`), label)
	}

	hole := r.get(linkIn(t, grid, "3 March: 75%"))
	for _, text := range []string{
		"75% of the readings", "Nothing arrived", "reckon import", "2025-03-03 05:55:00", "72 missing",
	} {
		require.Contains(t, textOf(hole), text)
	}
	require.Contains(t, r.get(linkIn(t, hole, "><bdi>temp")), `class="hole"`)
	require.Contains(t, textOf(r.get(linkIn(t, grid, "2 March: 96%"))), "Correct the route and replay")
	require.Contains(t, textOf(r.get(linkIn(t, grid, "1 excursion"))), "peak 9.4")
	require.Contains(t, textOf(r.get("/coverage/day?name=mute&day=2025-03-03")), "the device is expected")

	report := r.do("GET", linkIn(t, hole, ">Download the report"), nil)
	require.Contains(t, report.Header().Get("Content-Disposition"), `attachment; filename="report-room-`)
	require.Contains(t, report.Body.String(), "There is a hole in the readings")

	require.Contains(t, textOf(r.get("/coverage?q=nobody")), "No device matches")
	for target, status := range map[string]int{
		"/coverage?day=soon": http.StatusBadRequest, "/coverage/day?name=room&day=0001-01-01": http.StatusBadRequest,
		"/coverage?day=9999-12-31": http.StatusOK, "/coverage/day?name=room&day=9999-12-31": http.StatusOK,
		"/coverage/day?name=nobody": http.StatusNotFound, "/device/report": http.StatusNotFound,
		"/device/report?name=room&from=soon":       http.StatusBadRequest,
		"/signals/1?with=x,99":                     http.StatusBadRequest,
		"/signals/1?from=1970-01-01&to=9999-01-01": http.StatusOK,
	} {
		require.Equal(t, status, r.do("GET", target, nil).Code, target)
	}
}

func TestALongPlotComesFromRollupsAndKeepsItsHoleAndExcursion(t *testing.T) {
	t.Parallel()
	r := newRig(t, coldRooms)
	r.log("room", 72, troubled)
	r.log("other", 1, troubled)
	r.RollUp()
	r.Send("cold/room", fmt.Sprintf(`{"log":[{"ts":%d,"temp":-7}]}`, march.AddDate(0, 0, 20).Unix()+1))
	target := r.plotOf("room", "temp") + "?from=2025-03-01&to=2025-05-12"
	page := r.get(target)
	require.Contains(t, textOf(page), "20,665 usable readings, drawn from hourly rollups. Lowest -7, highest 9.4.")
	require.Contains(t, textOf(page), "1 hole, 2 excursions")
	require.Equal(t, 2, strings.Count(linePath.FindStringSubmatch(page)[1], "M"), "the line breaks at the hole")
	require.Contains(t, textOf(r.get(linkIn(t, page, ">9.4"))), "12 usable readings. Lowest 5, highest 9.4.")

	compared := r.get(linkIn(t, page, `><bdi>temp</bdi> <bdi class="muted">other`))
	require.Len(t, linePath.FindAllString(compared, -1), 2)
	hours := r.get(linkIn(t, compared, "CSV of the hours"))
	require.Equal(t, 1+2*72*24, strings.Count(hours, "\n"))
	require.Contains(t, hours, "2025-03-05T14:00:00Z,plant,room,temp,12,5,9.4,")
	require.Equal(t, 1+20_665+288, strings.Count(r.get(linkIn(t, compared, "CSV of the readings")), "\n"))
	require.Len(t, linePath.FindAllString(r.get(linkIn(t, compared, ">Zoom out")), -1), 2)
	require.Len(t, linePath.FindAllString(r.get(linkIn(t, compared, ">Remove")), -1), 1)
}

func TestNoLineIsDrawnAcrossAPause(t *testing.T) {
	t.Parallel()
	r := newRig(t, `{}`)
	for device, test := range map[string]struct {
		seconds []int64
		parts   int
	}{
		"steady":    {[]int64{0, 60, 120, 180, 240, 300, 480, 540, 600}, 2},
		"few":       {[]int64{0, 60, 7200, 7260}, 2},
		"bursts":    {[]int64{0, 1, 3, 7, 50_000, 50_002, 50_007}, 2},
		"on-change": {[]int64{0, 100, 400, 450, 1000}, 1},
		"cut-off":   {[]int64{0, 100, 400, 450, 1000}, 2},
	} {
		for _, second := range test.seconds {
			r.Land("plant", device, fmt.Sprintf(`{"ts":%d,"v":%d}`, march.Unix()+second, second%7))
		}
		r.Drain()
		if device == "cut-off" {
			r.Exec(`INSERT INTO reckon.gap_log (stream, device, kind, started_at, ended_at)
				VALUES ('plant', $1, 'silent', $2, $3)`,
				device, march.Add(500*time.Second), march.Add(990*time.Second))
		}
		require.Equal(t, test.parts, strings.Count(linePath.FindStringSubmatch(r.get(r.plotOf(device, "v")))[1], "M"), device)
	}
}

func TestBooleansAndLargeIntegersAreShownAsTheyAre(t *testing.T) {
	t.Parallel()
	r := newRig(t, `{}`)
	r.Send("press", `{"ts":1772445600,"on":true,"count":9007199254740993}`,
		`{"ts":1772445660,"on":false,"count":9007199254750995}`)
	page := r.get(r.plotOf("press", "on"))
	require.Contains(t, textOf(page), "Lowest false, highest true.")
	require.Regexp(t, `^M[\d. ]+H[\d.]+V100.00$`, linePath.FindStringSubmatch(page)[1])
	require.Contains(t, textOf(r.get(r.plotOf("press", "count"))), "Lowest 9007199254740993, highest 9007199254750995.")
}

func TestAStateIsHeldFromTheLastReadingOfABurst(t *testing.T) {
	t.Parallel()
	r := newRig(t, `{}`)
	for i, second := range []int64{0, 1000, 2000, 2001, 2002, 4000, 6000} {
		r.Land("plant", "door", fmt.Sprintf(`{"ts":%d,"open":%t}`, march.Unix()+second, i%2 == 1))
	}
	r.Drain()
	path := linePath.FindStringSubmatch(r.get(r.plotOf("door", "open") + "?from=2025-03-01&to=2025-03-01T02:00:00Z"))[1]
	require.Contains(t, path, "V100.00H55.56V0.00", "it stays shut until second 4000")
}

func TestAChangedPeriodAndBandHoldOnlyForTheirOwnTime(t *testing.T) {
	t.Parallel()
	r := newRig(t, `{routes: [
		{topic: "cold/{room}", device: "{room}", records: log, every: 15m, signals: {temp: {band: {max: 9}}},
			valid_until: "2025-03-03T00:00:00Z"},
		{topic: "cold/{room}", device: "{room}", records: log, every: 5m, signals: {temp: {band: {max: 6}}},
			valid_from: "2025-03-03T00:00:00Z"}]}`)
	r.log("room", 4, func(n int) string {
		if n < 576 && n%3 > 0 || n >= 72 && n < 144 {
			return ""
		}
		return "5"
	})
	require.Contains(t, r.get("/coverage?day=2025-03-04"), `aria-label="1 March: 75% of the readings"`)
	const days = "from=2025-03-01&to=2025-03-05"
	page := r.get(r.plotOf("room", "temp") + "?" + days)
	require.Equal(t, 2, strings.Count(linePath.FindStringSubmatch(page)[1], "M"), "the line breaks only at the hole")
	require.Contains(t, textOf(page), "Every 15m. Band up to 9. From 2025-03-03 00:00:00")
	require.Contains(t, page, `class="edge" x1="0.00%" x2="50.00%" y1="0.00%"`)
	require.Contains(t, page, `class="edge" x1="50.00%" x2="100.00%" y1="75.00%"`)
	require.Contains(t, r.get("/device/report?name=room&"+days), "every 15m, then 5m. Band: up to 9, then up to 6.")
}
