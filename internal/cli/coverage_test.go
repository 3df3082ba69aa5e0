package cli

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/pipeline/pipelinetest"
)

func TestAHoleInImportedHistoryFailsTheReport(t *testing.T) {
	t.Parallel()
	const keys = `{routes: [{topic: "cold/{room}", device: "{room}", every: 5m, ` +
		`signals: {temp: {band: {min: 2, max: 8}}}}]}`
	p := newPlantWith(t, keys, "")
	digests := map[string]string{}
	for room, valueOf := range map[string]func(n int) string{
		"whole": func(int) string { return "5" },
		"<b>":   func(n int) string { return map[bool]string{false: "5", true: "9400000"}[n == 20] },
		"gappy": func(n int) string { return map[bool]string{false: "5"}[n >= 72 && n < 144] },
	} {
		file := "time,temp\n"
		for n := range 288 {
			if value := valueOf(n); value != "" {
				file += time.Date(2025, 3, 3, 0, 5*n, 0, 0, time.UTC).Format(time.RFC3339) + "," + value + "\n"
			}
		}
		got := invoke(t, file, "import", "-", "--topic", "cold/"+room, "--by", "night shift", p.configFlag)
		require.Equal(t, exitFine, got.exit, got.stderr)
		digests[room] = fmt.Sprintf("%x", sha256.Sum256([]byte(file)))
	}
	p.Drain()
	const day = " --from 2025-03-03 --to 2025-03-04"
	check := func() {
		var result struct {
			Complete bool
			Signals  []struct{ Holes json.RawMessage }
		}
		require.NoError(t, json.Unmarshal([]byte(p.expect(1, "coverage --json --device gappy"+day,
			`"signal":"temp"`, `"declared":true`, `"expected":288,"present":216`)), &result))
		assert.False(t, result.Complete)
		assert.JSONEq(t,
			`[{"from":"2025-03-03T05:55:00Z","to":"2025-03-03T12:00:00Z","missing":72,"cause":"nothing_arrived"}]`,
			string(result.Signals[0].Holes))
		p.expect(1, "report"+day, "There is a hole", "There is an excursion", "2025-03-03T05:55:00Z", "9400000",
			"own claim: 3.", "night shift", digests["gappy"], "2025-03-03T00:00:00Z to 2025-03-03T23:55:00Z")
		p.expect(0, "report --device whole"+day, "have no hole: 1 of 1", "stayed in it: 1 of 1",
			"own claim: 1.", digests["whole"], "in the period: 2 imports.")
		p.expect(0, "report --json --device whole"+day, `"readings":288,"first":"2025-03-03T00:00:00Z"`)
	}
	check()
	require.EqualValues(t, 3*288-72, p.Expire().Messages)
	check()

	p.expect(1, "report --html --device gappy"+day, "<svg", `class="hole" x="24.65%" width="25.35%"`, `class="band"`)
	page := p.expect(1, "coverage --html --device <b>"+day, `class="excursion"`, "&lt;b&gt;")
	assert.False(t, strings.Contains(page, "<b>"))
	p.expect(2, "report --device gapy"+day, `no device "gapy"`)
	p.expect(0, "silence --device gappy --from 2025-03-03T06:00:00Z --to 2025-03-03T12:00:00Z --reason Defrosting",
		"gappy")
	p.expect(0, "coverage --device gappy"+day, "silence", "only under silences: 1")

	pipelinetest.On(t, p.DB, `{routes: [{topic: "cold/{room}", device: "{room}"}]}`)
	p.expect(0, "report"+day, "Holes were not checked", "Values were not checked")
	p.expect(0, "coverage"+day, "5m (inferred)")
}
