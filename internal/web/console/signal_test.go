package console

import (
	"encoding/csv"
	"fmt"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/internal/repair/retention"
	"reckon/internal/store/coverage"
)

func TestThePlotKeepsSpikesAndMarksSubstitutedTimes(t *testing.T) {
	r := newRig(t, `{}`)
	r.Exec(`INSERT INTO reckon.landing (stream, topic, payload, arrived_at)
		SELECT 'plant', 'oven', json_build_object('ts', CASE i WHEN 4000 THEN 5 ELSE 1772445600 + i END,
			't', CASE i WHEN 1234 THEN 900 WHEN 1235 THEN -40 ELSE 20 + i % 3 END)::text::bytea, to_timestamp(1772445600 + i)
		FROM generate_series(0, 11999) i`)
	r.Drain()
	page := r.get("/signals/1")
	require.LessOrEqual(t, strings.Count(page, "<circle"), 2*coverage.PlotColumns)
	require.Contains(t, page, `href="/messages/1234?stream=plant" tabindex="-1"><title>900`+"\n2026-03-02 10:20:34 UTC")
	require.Contains(t, page, `href="/messages/1235?stream=plant" tabindex="-1"><title>-40`)
	require.Contains(t, page, "1 with a substituted time")
	require.Equal(t, 1, strings.Count(page, `class="mark"`))
	require.Equal(t, 1+12000, strings.Count(r.get("/signals/1/readings.csv"), "\n"))
}

func TestASignalWhoseFactsWereDroppedShowsItsRollups(t *testing.T) {
	r := newRig(t, `{}`)
	r.Send("oven", `{"ts":1772446200,"t":170}`, `{"ts":1772446800,"t":193}`)
	require.NotContains(t, r.get("/signals/1"), "dropped")
	r.RollUp()
	r.ExpireAll()
	_, err := retention.DropFacts(t.Context(), r.DB.DB, map[string]time.Duration{"plant": day}, time.Minute)
	require.NoError(t, err)

	require.Contains(t, r.get("/devices"), "193", "the device still lists its last reading")
	page := r.get("/signals/1")
	require.Contains(t, page, "Only rollups remain")
	require.Contains(t, page, "2 usable readings, drawn from hourly rollups")
	require.Contains(t, r.get("/signals/1/readings.csv?hourly=1"), "2026-03-02T10:00:00Z,plant,oven,t,2,170,193,181.5,")
}

func TestAFormulaInADownloadStaysText(t *testing.T) {
	r := newRig(t, `{routes: [{topic: "#", signals: {"@s": {type: text}}}]}`)
	r.Send("=1+1", `{"@s":"=SUM(A1)"}`, `{"@s":"-2+3"}`, `{"@s":"-5"}`, `{"@s":"a,\"b"}`)
	rows, err := csv.NewReader(strings.NewReader(r.get("/signals/1/readings.csv"))).ReadAll()
	require.NoError(t, err)
	require.Len(t, rows, 5)
	for i, want := range []string{"'=SUM(A1)", "'-2+3", "-5", `a,"b`} {
		require.Equal(t, []string{"'=1+1", "'@s", want}, []string{rows[i+1][2], rows[i+1][3], rows[i+1][5]})
	}
}

func TestASearchForSignalsToCompareComesInPages(t *testing.T) {
	t.Parallel()
	r := newRig(t, `{}`)
	payload := `{"own":1`
	for i := range pageSize + 2 {
		payload += fmt.Sprintf(`,"s%02d":1`, i)
	}
	r.Send("kiln", payload+"}")
	const offered = `"><bdi>s`
	first := r.get(r.plotOf("kiln", "own") + "?find=kiln&with=" + path.Base(r.plotOf("kiln", "s00")))
	require.Equal(t, pageSize, strings.Count(first, offered))
	next, anchored := strings.CutSuffix(linkIn(t, first, ">Next"), "#compare")
	require.True(t, anchored)
	second := r.get(next)
	require.Equal(t, 1, strings.Count(second, offered))
	require.NotContains(t, second, ">Next<")
	require.NotContains(t, linkIn(t, second, "><bdi>s51"), "offers=")
}
