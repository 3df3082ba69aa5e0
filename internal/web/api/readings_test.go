package api

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/repair/retention"
)

// follow reads every page from a path on, and gives some fields of each row.
func (s *site) follow(path string, fields ...string) (rows []string) {
	s.t.Helper()
	for next := &path; next != nil; {
		a := s.get(*next)
		require.Equal(s.t, http.StatusOK, a.status, a.Error)
		var page struct {
			Readings []map[string]json.RawMessage
			Next     *string
		}
		require.NoError(s.t, json.Unmarshal(a.body, &page))
		for _, reading := range page.Readings {
			row := ""
			for _, field := range fields {
				row += fmt.Sprintf("%s ", reading[field])
			}
			rows = append(rows, row[:len(row)-1])
		}
		next = page.Next
	}
	return rows
}

func TestReadingsAndLatestComeInPages(t *testing.T) {
	t.Parallel()
	s := newSite(t, `{routes: [{topic: "#", time: ts}]}`)
	const readings, latest = "/v1/streams/plant/readings?", "/v1/streams/plant/latest?"
	assert.Empty(t, append(s.follow(readings), s.follow(latest)...))
	s.Send("oven", `{"ts":"2026-03-02T10:30:00Z","temp":30}`, `{"ts":"2026-03-02T10:00:00Z","temp":10,"door":"shut"}`)
	s.Send("it's a&b", `{"ts":"2026-03-02T10:30:00Z","temp":5}`, `{"ts":"2026-03-02T11:00:00Z","temp":6}`)

	assert.Equal(t, []string{`10 null`, `null "shut"`, `30 null`, `5 null`, `6 null`},
		s.follow(readings+"count=2&device=&signal=&from=&to=&step=", "value", "value_text"))
	assert.Equal(t, []string{`"2026-03-02T10:30:00Z" 5`},
		s.follow(readings+"count=1&device=it's+a%26b&from=1772447400000&to=2026-03-02T12:00:00+01:00", "time", "value"))
	assert.Equal(t, []string{`1 5`, `2 20`, `1 6`, `0 null`},
		s.follow(readings+"count=3&signal=temp&from=2026-03-02T10:00Z&to=2026-03-02T12:00Z&step=1h", "count", "avg"))
	assert.Equal(t, []string{`"temp" 6`, `"door" null`, `"temp" 30`}, s.follow(latest+"count=1", "signal", "value"))
	assert.Equal(t, []string{`"oven" 10`}, s.follow(latest+"signal=temp&at=2026-03-02T10:29Z", "device", "value"))
	assert.Equal(t, []string{`"door" null`, `"temp" 10`},
		s.follow(latest+"count=1&at=2026-03-02T10:29Z", "signal", "value"), "the first signal has no reading yet")

	for path, want := range map[string]string{
		readings + "devise=oven":                      `400 .*"?device`,
		readings + "from=soon":                        "400 from .*not a time",
		readings + "from=2026-03-02&to=2026-03-01":    "400 from is not before to",
		readings + "step=1h":                          "400 .*add from",
		readings + "step=1ms&from=2020-01-01":         "400 .*longer step",
		readings + "count=0":                          "400 count",
		readings + "cursor=9223372036854775807_0_1":   "400 cursor",
		readings + "step=1h&from=1d&cursor=1_0_12345": "400 the cursor belongs to other signals",
		readings + "device=%00":                       "400 .*cannot be a name",
		latest + "step=1h":                            "400 .*not a parameter",
		latest + "device=ovne":                        `404 .*"ovne"`,
		"/v1/streams/plnat/latest":                    "404 there is no stream",
	} {
		a := s.get(path)
		assert.Regexp(t, want, fmt.Sprint(a.status, " ", a.Error), path)
	}
}

func TestLatestSaysWhenItLacksADroppedReading(t *testing.T) {
	t.Parallel()
	s := newSite(t, `{}`)
	s.Send("oven", `{"ts":"2026-03-02T10:10:00Z","temp":1}`, `{"ts":"2026-03-02T10:50:00Z","temp":2}`)
	s.Send("kiln", `{"ts":"2026-03-02T09:00:00Z","temp":3}`)
	s.RollUp()
	s.ExpireAll()
	_, err := retention.DropFacts(t.Context(), s.DB.DB, map[string]time.Duration{"plant": time.Hour}, time.Minute)
	require.NoError(t, err)

	const latest = "/v1/streams/plant/latest?"
	assert.Equal(t, []string{`"kiln"`}, s.follow(latest+"at=2026-03-02T10:30Z", "device"))
	assert.Contains(t, string(s.get(latest+"at=2026-03-02T10:30Z").body), `"dropped":{"before":`)
	for _, whole := range []string{"", "at=2026-03-02T10:50Z", "at=2026-03-02T10:30Z&device=kiln"} {
		assert.NotContains(t, string(s.get(latest+whole).body), "dropped", whole)
	}
}
