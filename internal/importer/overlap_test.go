package importer

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/importer/sheet"
	"reckon/internal/pipeline/pipelinetest"
)

// export returns a table with a row for each minute from first up to next, whose value is that minute's number.
func export(first, next int) string {
	var text strings.Builder
	text.WriteString("time,a\n")
	for minute := first; minute < next; minute++ {
		fmt.Fprintf(&text, "%s,%d\n", march(1).Add(time.Duration(minute)*time.Minute).Format(time.RFC3339), minute)
	}
	return text.String()
}

func wantEachTimeOnce(t *testing.T, rig *pipelinetest.Rig, count int) {
	t.Helper()
	assert.EqualValues(t, count, rig.Int(`SELECT count(*) FROM reckon.archive`))
	assert.EqualValues(t, count, rig.Int(`SELECT count(DISTINCT client_ts) FROM reckon.archive`))
}

func TestOverlappingExportsAreStoredOnce(t *testing.T) {
	t.Parallel()
	const last = chunkMessages + 40
	rig := pipelinetest.New(t, "{}")
	for _, c := range []struct{ first, next, added int }{
		{10, 20, 10}, {15, chunkMessages + 20, chunkMessages}, {12, 18, 0}, {10, 14, 0},
		// The first chunk of one is all shared, and so is the last chunk of the other.
		{16, last, 20}, {0, last, 10}, {0, last, 0}, {0, last + 1, 1},
	} {
		plan := mustCheck(t, targetOf(rig), export(c.first, c.next))
		assert.EqualValues(t, c.added, plan.Remaining(), c)
		assert.EqualValues(t, c.added, mustRun(t, plan).Added, c)
		assert.Empty(t, plan.Warnings, c)
	}
	wantEachTimeOnce(t, rig, last+1)
}

func TestARowThatDiffersIsReportedAndKept(t *testing.T) {
	t.Parallel()
	rig := pipelinetest.New(t, strict)
	mustRun(t, mustCheck(t, targetOf(rig), export(0, 4)))
	// The stream refuses earlier times, which shared rows must not count as. The logger wrote one row twice.
	plan := mustCheck(t, targetOf(rig), strings.Replace(export(1, 5), ",3\n", ",33\n", 1)+export(4, 5)[len("time,a\n"):])
	assert.Equal(t, Overlap{Shared: 2, Differing: Rows{1, []int{4}}}, plan.Overlap)
	assert.Regexp(t, "differ.*line 4", plan.Warnings)
	assert.EqualValues(t, 3, mustRun(t, plan).Added)
}

func TestARowIsKnownHoweverTheExportWritesIt(t *testing.T) {
	t.Parallel()
	rig := pipelinetest.New(t, "{}")
	mustRun(t, mustCheck(t, targetOf(rig), `time,a,b,note
2026-03-01T10:00Z,21.50,7.0,"x"",y"
2026-03-01T10:01Z,1,2,z
2026-03-01T10:02Z,10,2,z
2026-03-01T10:03Z,1.5e10,2,z
2026-03-01T10:04Z,1,2,"1.0,x"
`))
	plan := mustCheck(t, targetOf(rig), `note,time,b,a
"x"",y",2026-03-01T10:00Z,7,21.5
z,2026-03-01T10:01Z,1,2
z,2026-03-01T10:02Z,2,1
z,2026-03-01T10:03Z,2,1.5e1
"1,x",2026-03-01T10:04Z,2,1
`)
	assert.Equal(t, Overlap{Shared: 1, Differing: Rows{4, []int{3, 4, 5, 6}}}, plan.Overlap)
}

func TestOverlappingExportsAtOnceDoubleNothing(t *testing.T) {
	t.Parallel()
	rig := pipelinetest.New(t, "{}")
	first, second := mustCheck(t, targetOf(rig), export(0, 14)), mustCheck(t, targetOf(rig), export(7, 21))
	mustRun(t, first)
	result := mustRun(t, second)
	require.NotNil(t, result.Rechecked)
	assert.EqualValues(t, 7, result.Rechecked.Shared)
	wantEachTimeOnce(t, rig, 21)
}

func TestRowsThatTheFirstReleaseImportedAreFoundInTheArchive(t *testing.T) {
	t.Parallel()
	rig := pipelinetest.New(t, "{}")
	mustRun(t, mustCheck(t, targetOf(rig), export(0, 14)))
	rig.Exec(`UPDATE reckon.import_rows
		SET topic = NULL, first_client_ts = NULL, last_client_ts = NULL, fingerprints = NULL`)
	mustRun(t, mustCheck(t, targetOf(rig), export(7, 21)))
	wantEachTimeOnce(t, rig, 21)
}

func TestATablesTimesAreReplacedOnlyOnRequest(t *testing.T) {
	t.Parallel()
	file := export(0, 1) + "1974-04-03T00:00:00Z,1\n"
	for settings, want := range map[string]string{
		"{}": "line 3: .*1974.*--time-format.*--replace-times", "{timestamping: {mode: arrival}}": "arrival.*--replace-times",
	} {
		target := targetOf(pipelinetest.New(t, settings))
		_, err := check(t, target, "-", file, sheet.Options{Topic: "plant/a"})
		require.Error(t, err)
		assert.Regexp(t, want, err.Error())
		target.ReplaceTimes = true
		assert.EqualValues(t, 2, mustRun(t, mustCheck(t, target, file)).Added)
		target.ReplaceTimes = false
		assert.EqualValues(t, 0, mustCheck(t, target, file).Remaining(), "a file that is in needs no flag")
	}
}

func TestBadRowsBecomeDeadLettersAndCanBeMended(t *testing.T) {
	t.Parallel()
	rig := pipelinetest.New(t, strict)
	file := strings.NewReplacer("2026-03-01T00:01", "2071-47-00T00:01", "2026-03-01T00:03", "2171-03-01T00:03").
		Replace(export(0, 4))
	for _, added := range []int{4, 0} {
		plan, err := check(t, targetOf(rig), "-", file, sheet.Options{Topic: "plant/a", KeepBadRows: true})
		require.NoError(t, err)
		assert.EqualValues(t, added, mustRun(t, plan).Added)
	}
	rig.Drain()
	assert.EqualValues(t, 2, rig.Int(`SELECT count(*) FROM reckon.open_dead_letters
		WHERE (seq, code) IN ((1, 'bad_timestamp'), (3, 'implausible_timestamp')) AND reason LIKE '%71-%'`))
	assert.EqualValues(t, 2, rig.Int(`SELECT count(*) FROM reckon.readings`))

	mended := mustCheck(t, targetOf(rig), strings.Replace(export(0, 4), export(1, 2)[len("time,a\n"):], "", 1))
	assert.Equal(t, Overlap{Shared: 2}, mended.Overlap)
	assert.EqualValues(t, 1, mustRun(t, mended).Added)
}
