package importer

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/internal/importer/sheet"
	"reckon/internal/pipeline"
	"reckon/internal/pipeline/pipelinetest"
	"reckon/internal/store/storetest"
	"reckon/internal/test/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const strict = "{timestamping: {on_violation: reject}}"

func targetOf(rig *pipelinetest.Rig) Target {
	return Target{
		DB: rig.DB.DB, Stream: pipelinetest.Stream, Layout: pipeline.Layout(rig.Settings), Rules: rig.Settings.Rules,
		By: "test",
	}
}

// numbered returns message lines whose payloads count from 0, a millisecond apart.
func numbered(count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, `{"topic":"plant/a","payload":"%d","timestamp":%d}`+"\n", i, 1772445600000+i)
	}
	return text.String()
}

func check(t *testing.T, target Target, path, stdin string, options sheet.Options) (*Plan, error) {
	file, err := OpenFile(t.Context(), path, strings.NewReader(stdin))
	if err != nil {
		return nil, err
	}
	t.Cleanup(func() { _ = file.Close() })
	source, err := NewSource(t.Context(), file, options, "")
	if err != nil {
		return nil, err
	}
	return Check(t.Context(), source, target)
}

func mustCheck(t *testing.T, target Target, text string) *Plan {
	t.Helper()
	plan, err := check(t, target, "-", text, sheet.Options{Topic: "plant/a"})
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func mustRun(t *testing.T, plan *Plan) Result {
	t.Helper()
	result, err := plan.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func wantNumbered(t *testing.T, db *storetest.DB, count int64) {
	t.Helper()
	all := db.Int(`SELECT count(*) FROM reckon.archive`)
	inPlace := db.Int(`SELECT count(*) FROM reckon.archive WHERE encode(payload, 'escape') = seq::text`)
	if received := db.Balanced(pipelinetest.Stream).Received; all != count || inPlace != count || received != count {
		t.Errorf("%d messages are archived, %d in their place and %d received; want %d", all, inPlace, received, count)
	}
}

func TestTheSameFileTwiceAddsNothing(t *testing.T) {
	rig := pipelinetest.New(t, strict)
	text := numbered(3)
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = io.WriteString(packer, strings.ReplaceAll(text, "\n", "\r\n"))
	_ = packer.Close()
	for i, file := range []string{text, text, packed.String()} {
		result := mustRun(t, mustCheck(t, targetOf(rig), file))
		if result.Progress.Imported != 3 || (result.Added == 3) != (i == 0) {
			t.Errorf("run %d: %+v", i, result)
		}
	}
	wantNumbered(t, rig.DB, 3)
}

func TestAGrownFileAddsOnlyItsNewMessages(t *testing.T) {
	const last = chunkMessages + 9
	rig := pipelinetest.New(t, strict)
	for _, c := range []struct {
		messages int
		added    int64
	}{{3, 3}, {5, 2}, {3, 0}, {last, last - 5}, {last, 0}} {
		result := mustRun(t, mustCheck(t, targetOf(rig), numbered(c.messages)))
		if got := result.Progress; result.Added != c.added || got.FirstSeq != 0 || got.NextSeq != int64(c.messages) {
			t.Errorf("%d messages: %+v", c.messages, result)
		}
	}
	wantNumbered(t, rig.DB, last)
}

func TestAnEditedFileIsRefusedUnlessOverlapIsAllowed(t *testing.T) {
	rig := pipelinetest.New(t, "{}")
	target := targetOf(rig)
	mustRun(t, mustCheck(t, target, numbered(2)))
	mustRun(t, mustCheck(t, target, numbered(5)))
	edited := func(count int) string { return strings.Replace(numbered(count), `"3"`, `"mended"`, 1) }
	for _, text := range []string{edited(6), numbered(4)} {
		_, err := check(t, target, "-", text, sheet.Options{})
		if err == nil || !strings.Contains(err.Error(), "--allow-overlap") {
			t.Errorf("got %v", err)
		}
	}
	wantNumbered(t, rig.DB, 5)

	target.AllowOverlap = true
	if result := mustRun(t, mustCheck(t, target, edited(6))); result.Added != 4 {
		t.Errorf("the edited file gave %+v", result)
	}
	if result := mustRun(t, mustCheck(t, targetOf(rig), edited(7))); result.Added != 1 {
		t.Errorf("the edited file, grown, gave %+v", result)
	}
}

func TestFilesThatShareAFirstMessageWithNoTimeGetAWarning(t *testing.T) {
	const online = `{"topic":"a/online","payload":"true"}` + "\n"
	target := targetOf(pipelinetest.New(t, "{}"))
	mustRun(t, mustCheck(t, target, online+`{"topic":"a","payload":"1"}`))
	plan := mustCheck(t, target, online+`{"topic":"a","payload":"2"}`)
	if result := mustRun(t, plan); result.Added != 2 || len(plan.Warnings) != 1 {
		t.Errorf("got %+v and %q", result, plan.Warnings)
	}
}

func TestTwoVersionsOfAFileAtOnceDoubleNothing(t *testing.T) {
	rig := pipelinetest.New(t, "{}")
	shorter, longer := mustCheck(t, targetOf(rig), numbered(3)), mustCheck(t, targetOf(rig), numbered(5))
	mustRun(t, shorter)
	if _, err := longer.Run(t.Context()); !errors.Is(err, errOvertaken) {
		t.Errorf("got %v", err)
	}
	mustRun(t, mustCheck(t, targetOf(rig), numbered(5)))
	wantNumbered(t, rig.DB, 5)
}

func TestOtherOptionsMakeAnotherImport(t *testing.T) {
	rig := pipelinetest.New(t, "{}")
	for _, c := range []struct {
		options sheet.Options
		added   int64
	}{
		{sheet.Options{Topic: "plant/a"}, 1},
		{sheet.Options{Topic: "plant/a", Separator: ",", Timezone: "UTC"}, 0},
		{sheet.Options{Topic: "plant/b"}, 1},
		{sheet.Options{Topic: "plant/a", Timezone: "Europe/Zurich"}, 1},
	} {
		plan, err := check(t, targetOf(rig), "-", "time,a\n2026-03-02 10:00,1\n", c.options)
		if err != nil || mustRun(t, plan).Added != c.added {
			t.Errorf("%+v did not add %d (%v)", c.options, c.added, err)
		}
	}
}

func TestTwoRunsAtOnceShareTheWork(t *testing.T) {
	const count = 3*chunkMessages + 7
	first := pipelinetest.New(t, strict)
	second := pipelinetest.On(t, storetest.At(t, first.URL), strict)
	var running sync.WaitGroup
	var results [2]Result
	var errs [2]error
	for i, plan := range []*Plan{
		mustCheck(t, targetOf(first), numbered(count)),
		mustCheck(t, targetOf(second), numbered(count)),
	} {
		running.Go(func() { results[i], errs[i] = plan.Run(t.Context()) })
	}
	running.Wait()
	if err := errors.Join(errs[:]...); err != nil || results[0].Added+results[1].Added != count {
		t.Errorf("got %+v (%v)", results, err)
	}
	wantNumbered(t, first.DB, count)
}

// tripwire calls trip once most of a pass has been read.
type tripwire struct {
	left int64
	trip func()
}

func (w *tripwire) Write(read []byte) (int, error) {
	if w.left -= int64(len(read)); w.left < 0 {
		w.trip()
	}
	return len(read), nil
}

func TestAnInterruptedImportResumes(t *testing.T) {
	const count = 3 * chunkMessages
	rig := pipelinetest.New(t, strict)
	plan := mustCheck(t, targetOf(rig), numbered(count))
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	plan.source.file.Progress = func(_ string, size int64) io.Writer { return &tripwire{size * 6 / 10, interrupt} }
	if result, err := plan.Run(ctx); !errors.Is(err, context.Canceled) || result.Added != chunkMessages {
		t.Fatalf("the interrupted run gave %+v (%v)", result, err)
	}
	// The file has grown meanwhile.
	if result := mustRun(t, mustCheck(t, targetOf(rig), numbered(count+1))); result.Added != count+1-chunkMessages {
		t.Errorf("the second run gave %+v", result)
	}
	wantNumbered(t, rig.DB, count+1)
}

func TestAnInterruptWhileStdinIsCopiedBlamesNoFolder(t *testing.T) {
	stdin, writer := io.Pipe()
	defer writer.Close()
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	if _, err := OpenFile(ctx, "-", stdin); !errors.Is(err, context.Canceled) || strings.Contains(err.Error(), "TMPDIR") {
		t.Errorf("got %v", err)
	}
}

func TestAFaultAnywhereRefusesTheWholeFile(t *testing.T) {
	good := numbered(chunkMessages + 1)
	for settings, last := range map[string]string{
		"{}":                                     `{"topic":"plant/a"}`,
		"{limits: {repeat_window: 10}}":          `{"topic":"plant/a","payload":"1","arrived_at":"9999-01-01T00:00:00Z"}`,
		"{timestamping: {mode: client-require}}": `{"topic":"plant/a","payload":"1"}`,
		strict:                                   `{"topic":"plant/a","payload":"1","timestamp":5}`,
	} {
		rig := pipelinetest.New(t, settings)
		_, err := check(t, targetOf(rig), "-", good+last, sheet.Options{})
		if want := fmt.Sprintf("stdin: line %d: ", chunkMessages+2); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v", settings, err)
		}
		wantNumbered(t, rig.DB, 0)
	}
}

func TestAStreamThatMovesOnAfterTheCheckStillRefuses(t *testing.T) {
	rig := pipelinetest.New(t, strict)
	plan := mustCheck(t, targetOf(rig), numbered(2))
	rig.Send("plant/live", "0")
	if _, err := plan.Run(t.Context()); err == nil || !strings.Contains(err.Error(), "line 1: the timestamp") {
		t.Errorf("got %v", err)
	}
	wantNumbered(t, rig.DB, 1)
}

func TestAFileThatChangesAfterTheCheck(t *testing.T) {
	rig := pipelinetest.New(t, "{}")
	path := filepath.Join(t.TempDir(), "buffer.jsonl")
	runAfter := func(changed string) error {
		require.NoError(t, os.WriteFile(path, []byte(numbered(2)), 0o600))
		plan, err := check(t, targetOf(rig), path, "", sheet.Options{})
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(path, []byte(changed), 0o600))
		_, err = plan.Run(t.Context())
		return err
	}
	for _, changed := range []string{strings.Replace(numbered(2), `"1"`, `"7"`, 1), numbered(1)} {
		if err := runAfter(changed); !errors.Is(err, errChanged) {
			t.Errorf("got %v", err)
		}
	}
	wantNumbered(t, rig.DB, 0)
	if err := runAfter(numbered(5)); err != nil {
		t.Errorf("a file that grew gave %v", err)
	}
	wantNumbered(t, rig.DB, 2)
}

func TestLastMonthsRowsGiveFactsInLastMonth(t *testing.T) {
	rig := pipelinetest.New(t, "{}")
	rig.Send("plant/live", "1")
	then := time.Now().UTC().AddDate(0, -1, 0).Truncate(time.Second)
	file := fmt.Sprintf("Timestamp;temp;time\n%s;21,5;12\n%s;22,5;13\n",
		then.Add(time.Minute).Format(time.DateTime), then.Format(time.DateTime))
	if result := mustRun(t, mustCheck(t, targetOf(rig), file)); result.Adjusted != 2 {
		t.Errorf("got %+v", result)
	}
	rig.Send("plant/live", "2")

	facts := rig.Int(`
		SELECT count(*) FROM reckon.readings WHERE time_source = 'client' AND (signal, value, time) IN (
			('temp', 22.5, $1::timestamptz), ('time_value', 13, $1),
			('temp', 21.5, $1 + interval '1 minute'), ('time_value', 12, $1 + interval '1 minute'))`, then)
	falls := rig.Int(`SELECT count(*) FROM reckon.archive a JOIN reckon.archive b ON b.seq = a.seq + 1
		WHERE b.stream_ts < a.stream_ts`)
	if stored := rig.Balanced(pipelinetest.Stream).Stored; facts != 4 || falls != 0 || stored != 4 {
		t.Errorf("%d facts are in last month, stream time falls %d times, and %d messages are stored", facts, falls, stored)
	}
}

func TestTimesThatFactsWillNotGetAreReported(t *testing.T) {
	for settings, want := range map[string]string{
		"{}": "milliseconds", "{timestamping: {mode: arrival}}": "mode is arrival",
	} {
		plan := mustCheck(t, targetOf(pipelinetest.New(t, settings)), `{"topic":"a","payload":"1","timestamp":1772445600}`)
		if len(plan.Warnings) != 1 || !strings.Contains(plan.Warnings[0], want) {
			t.Errorf("%s: got %q", settings, plan.Warnings)
		}
	}
}
