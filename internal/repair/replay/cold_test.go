package replay_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/config"
	"reckon/internal/model"
	"reckon/internal/repair/refill"
	"reckon/internal/repair/replay"
	"reckon/internal/store/archive"
	"reckon/internal/store/coverage"
	"reckon/internal/store/replays"
)

// read pages through all that is kept.
func (s *site) read() (messages []model.Message) {
	s.t.Helper()
	for query := (archive.PageQuery{Count: 4, Bytes: 1 << 20}); ; {
		page, err := s.Reader(plant).Page(s.t.Context(), query)
		require.NoError(s.t, err)
		if messages, query.From = append(messages, page.Messages...), page.Next; page.Next == page.Tail.Seq {
			return messages
		}
	}
}

func (s *site) moveAll() {
	s.t.Helper()
	require.Empty(s.t, s.Expire().Held)
	require.Zero(s.t, s.Int(`SELECT count(*) FROM reckon.archive`))
}

func coldFile(folder, firstSeq string) string {
	return filepath.Join(folder, plant, "0000000000000000000"[len(firstSeq):]+firstSeq+".parquet")
}

func TestColdMessagesAreReadAndTracedAsBefore(t *testing.T) {
	t.Parallel()
	s := newSite(t, `{batch: {max_messages: 2}}`)
	folder := s.UseColdFolder()
	s.Send("kiln", "1", `{"a":2,"b":3}`, "", "{")
	s.Exec(`INSERT INTO reckon.landing (stream, topic, payload, raw_topic, client_ts, qos, retain, properties) VALUES
		('plant', 'a\xff', '\x00ff', '\x61ff', 0, 0, true, '{"user":[["site","north"]]}'),
		('plant', '', NULL, '', -1, 2, false, NULL)`)
	require.NoError(t, s.Log(plant).Write(t.Context(), archive.Layout{MaxMessages: 2, MaxBytes: 1 << 20},
		func(w *archive.LogWriter) error {
			row := model.Message{Topic: "sheet", Payload: []byte("7"), SourceText: "7;°C"}
			return w.Append(t.Context(), []model.Message{row}, archive.Imported)
		}))
	s.Drain()
	messages, traced, days := s.read(), s.trace(1), s.report().Streams[0].Days
	browse := func() []archive.MessageHead {
		found, err := s.Browser(plant).Browse(t.Context(), archive.BrowseQuery{Limit: 10, Outcome: "stored"})
		require.NoError(t, err)
		return found.Messages
	}
	heads := browse()

	s.moveAll()
	assert.FileExists(t, coldFile(folder, "0"))
	assert.Equal(t, messages, s.read())
	assert.Empty(t, cmp.Diff(heads, browse()))
	cold := s.trace(1)
	assert.Equal(t, archive.InColdFile, cold.Custody)
	cold.Custody, cold.File, cold.Batch, cold.ArchivedAt = traced.Custody, "", traced.Batch, cold.ArchivedAt.Local()
	assert.Equal(t, traced, cold)
	assert.EqualValues(t, 1, s.Int(`SELECT count(*) FROM reckon.batches`))
	recount := s.sound()
	assert.Equal(t, []int64{7, 7, 7},
		[]int64{recount.Expired, recount.Cold, s.Int(`SELECT cold FROM reckon.reconciliation()`)})
	for i := range days {
		days[i].Expired, days[i].Cold = days[i].Received, days[i].Received
	}
	assert.Equal(t, days, s.report().Streams[0].Days)

	s.Send("kiln", "8")
	assert.Len(t, s.read(), 8)
	found, err := s.Reader(plant).Seek(t.Context(), messages[0].StreamTS)
	require.NoError(t, err)
	assert.Zero(t, found.Seq)
	assert.False(t, found.MayHaveExpired)
}

func TestAReplayFromColdFilesGivesWhatOneFromTheArchiveGives(t *testing.T) {
	t.Parallel()
	const seed = 9
	random := rand.New(rand.NewPCG(seed, seed))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	rules := func() string {
		return `{batch: {max_messages: 7}, routes: [{topic: a, ` +
			pick(`ignore: Noise.`, `signals: {t: {max: 2}}`, `time_unit: ms`) + `}, {topic: ` + pick(`b`, `"#"`) + `, ` +
			pick(`device: one`, `signals: {t: {scale: 0.1}}`, `require: [h]`) + `}]}`
	}
	settings := rules()
	warm, cold := newSite(t, settings), newSite(t, settings)
	cold.UseColdFolder()
	const results = `
		SELECT r::text FROM reckon.readings r UNION ALL SELECT d::text FROM reckon.open_dead_letters d
		UNION ALL SELECT (to_jsonb(b) - 'expired' - 'cold')::text FROM reckon.books b ORDER BY 1`
	for round := range 4 {
		var topics, payloads []string
		for range 20 {
			topics = append(topics, pick("a", "b", "c"))
			payloads = append(payloads, pick("1", "{", `{"t":3,"h":null}`, `{"ts":1700000000,"t":1}`, `[{"t":1},{"h":"7"}]`))
		}
		settings = rules()
		wanted := []model.Selection{{Topic: "b", FromSeq: new(int64(5))}, deadLetters, everything}[round%3]
		for _, s := range []*site{warm, cold} {
			s.Exec(`INSERT INTO reckon.landing (stream, topic, payload, arrived_at)
				SELECT 'plant', topic, convert_to(payload, 'UTF8'),
					timestamptz '2026-03-02 23:55:00Z' + (i + 20 * $3) * interval '17 seconds'
				FROM unnest($1::text[], $2::text[]) WITH ORDINALITY m (topic, payload, i)`, topics, payloads, round)
			s.Drain()
			s.apply(settings)
		}
		if round != 2 {
			cold.moveAll()
		}
		require.Equal(t, warm.replay(wanted).Mended, cold.replay(wanted).Mended)
		require.Equal(t, warm.rows(results), cold.rows(results), "seed %d, round %d", seed, round)
		cold.sound()
	}
	for seq := int64(0); seq < 80; seq += 7 {
		was, is := warm.trace(seq), cold.trace(seq)
		assert.Equal(t, []any{was.Outcome, was.RulesVersion, was.Facts}, []any{is.Outcome, is.RulesVersion, is.Facts})
	}
}

func TestAFaultOfColdStorageHoldsRetention(t *testing.T) {
	t.Parallel()
	s := newSite(t, `{}`)
	folder := s.UseColdFolder()
	first := coldFile(folder, "0")
	held := func(cause string) {
		t.Helper()
		assert.Contains(t, s.Expire().Held, cause)
		faults, err := s.Cold().Faults(t.Context(), plant)
		require.NoError(t, err)
		require.Len(t, faults, 1)
		assert.Contains(t, faults[0].Text, cause)
		assert.EqualValues(t, 1, s.sound().Archived)
	}
	s.Send("kiln", "1")
	require.NoError(t, os.WriteFile(folder, nil, 0o600))
	held(first + ": not a directory")
	require.NoError(t, os.Remove(folder))
	s.moveAll()

	s.Send("kiln", "2")
	whole, err := os.ReadFile(first)
	require.NoError(t, err)
	require.NoError(t, os.Remove(first))
	held(first + ", with seq 0 to 0, is missing")
	require.NoError(t, os.WriteFile(first, append([]byte("X"), whole[1:]...), 0o600))
	held(first + ", with seq 0 to 0, was altered")
	_, err = s.Books().Trace(t.Context(), plant, 0)
	require.ErrorContains(t, err, "was altered")
	_, err = replay.Preview(t.Context(), s.DB.DB, request(everything), nil, nil)
	require.ErrorContains(t, err, "was altered")
	require.NoError(t, os.WriteFile(first, whole, 0o600))

	other := newSite(t, `{}`)
	other.UseColdStorage(config.ColdStorage{URL: "file://" + folder})
	other.Send("press", "1")
	assert.Contains(t, other.Expire().Held, "holds other messages")

	s.moveAll()
	faults, err := s.Cold().Faults(t.Context(), plant)
	require.NoError(t, err)
	assert.Empty(t, faults)
	assert.Len(t, s.read(), 2)
}

func TestAFolderThatIsUnmountedBeforeItsFirstFileHoldsRetention(t *testing.T) {
	t.Parallel()
	s := newSite(t, `{}`)
	var folder string
	for range 2 { // A new place starts afresh.
		folder = s.UseColdFolder()
		require.NoError(t, os.Mkdir(folder, 0o700))
		_, err := s.Cold().Audit(t.Context(), plant, 0)
		require.NoError(t, err)
	}
	require.NoError(t, os.Rename(folder, folder+"-disk"))
	require.NoError(t, os.Mkdir(folder, 0o700))
	s.Send("kiln", "1")
	require.Contains(t, s.Expire().Held, "is gone; mount it")

	require.NoError(t, os.Remove(folder), "nothing was written beneath the mount point")
	require.NoError(t, os.Rename(folder+"-disk", folder))
	s.moveAll()
	assert.FileExists(t, coldFile(folder, "0"))
}

func TestBatchesMergeWithoutColdFiles(t *testing.T) {
	t.Parallel()
	s := newSite(t, `{batch: {max_messages: 1}}`)
	s.Send("kiln", "1", "2", "3", "{", "5", "6")
	days := s.report().Streams[0].Days
	s.moveAll()
	assert.Equal(t, []string{"0 3", "3 4", "4 6"},
		s.rows(`SELECT first_seq || ' ' || next_seq FROM reckon.batches ORDER BY id`), "an open dead letter keeps its batch")
	traced := s.trace(1)
	assert.Equal(t, []any{archive.Expired, model.Stored, int64(0), int64(3), 1},
		[]any{traced.Custody, traced.Outcome, traced.Batch.FirstSeq, traced.Batch.NextSeq, len(traced.Facts)})
	for i := range days {
		days[i].Expired = days[i].Received
	}
	assert.Equal(t, days, s.report().Streams[0].Days)

	s.UseColdFolder()
	s.Send("kiln", "7")
	s.apply(tenfold)
	s.moveAll()
	assert.EqualValues(t, 1, s.sound().Cold)
	require.Len(t, s.read(), 1)
	_, err := replay.Start(t.Context(), s.DB.DB, nil, request(everything))
	require.ErrorContains(t, err, "--partial")
	s.replay(model.Selection{All: true, Partial: true})
	assert.Equal(t, []string{"0 1", "1 2", "2 3", "4 5", "5 6", "6 70"}, s.values())
}

func TestAMoveThatWasCutOffGoesOnWithItsFile(t *testing.T) {
	t.Parallel()
	s := newSite(t, `{}`)
	draft := filepath.Join(s.UseColdFolder(), ".unfinished", "left.tmp")
	s.Send("kiln", "1", "2")
	segment, err := s.Segments(plant).Oldest(t.Context(), s.DB.DB, 0)
	require.NoError(t, err)
	_, err = s.Segments(plant).Copy(t.Context(), segment)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(draft, nil, 0o600))
	require.NoError(t, os.Chtimes(draft, time.Time{}, time.Now().AddDate(0, 0, -2)))

	s.Send("kiln", "3")
	s.apply(tenfold)
	s.replay(everything)
	messages := s.read()
	s.moveAll()
	assert.Equal(t, messages, s.read())
	assert.Equal(t, []string{"0 2", "2 3"},
		s.rows(`SELECT first_seq || ' ' || next_seq FROM reckon.cold_files ORDER BY 1`))
	assert.NotNil(t, s.trace(0).Replay, "the file is older than the replay")
	assert.NoFileExists(t, draft)
}

func TestRollupsAndLateReadingsOutlastAMerge(t *testing.T) {
	t.Parallel()
	s := newSite(t, `{batch: {max_messages: 1}}`)
	s.UseColdFolder()
	s.Send("kiln", "1", "2")
	s.moveAll()
	s.Send("kiln", "3", `{"ts":1700000000,"value":4}`, "5")
	late := func() []coverage.Late {
		found, err := s.Coverage(plant).Late(t.Context(), coverage.Filter{})
		require.NoError(t, err)
		require.Len(t, found, 1)
		found[0].AddedAt = time.Time{}
		return found
	}
	before := late()
	s.moveAll()
	assert.Equal(t, before, late())
	s.RollUp()
	assert.EqualValues(t, 5, s.Int(`SELECT sum(count) FROM reckon.rollups`))
}

func TestColdFilesAloneFillAnEmptyDatabase(t *testing.T) {
	t.Parallel()
	const settings = `{batch: {max_messages: 2},
		routes: [{topic: noise, ignore: Noise.}, {preset: sparkplug}, {topic: "#"}]}`
	const reading = `{"ts":1700000000,"t":1}`
	old := newSite(t, settings)
	folder := old.UseColdFolder()
	place := config.ColdStorage{URL: "file://" + folder}
	old.Send(nodeBirth, announceX)
	old.Send("kiln", reading, reading, "{", `{"t":2,"h":null}`)
	old.moveAll()
	old.UseColdStorage(config.ColdStorage{})
	old.Send("noise", "gone")
	old.moveAll()
	old.UseColdStorage(place)
	old.Send("noise", ".")
	old.Send(nodeData, aliasedX)
	old.moveAll()
	// The old database goes on with a copy, since two cannot share a place.
	require.NoError(t, os.CopyFS(old.UseColdFolder(), os.DirFS(folder)))
	run := func(s *site) (refill.Result, error) {
		s.UseColdStorage(place)
		return refill.Run(t.Context(), s.DB.DB, plant, operator, func(replays.Replay) {})
	}

	used := newSite(t, settings)
	used.Send("kiln", "1")
	_, err := run(used)
	require.ErrorIs(t, err, archive.ErrNotEmpty)

	// This is a run that stopped after its first file, and a worker that then started.
	s := newSite(t, settings)
	s.UseColdStorage(place)
	last, err := s.Cold().Written(t.Context(), plant, 6)
	require.NoError(t, err)
	require.NoError(t, s.Segments(plant).Adopt(t.Context(), last, operator))
	assert.EqualValues(t, 1,
		s.Int(`SELECT count(*) FROM reckon.acts WHERE kind = 'refill' AND reason = $1`, operator.Reason))
	for _, each := range []*site{old, s} {
		each.Exec(`INSERT INTO reckon.landing (stream, topic, payload, arrived_at)
			VALUES ('plant', 'kiln', '9', '2026-03-02Z')`)
		each.Drain()
	}
	assert.Contains(t, s.Expire().Held, "reckon refill")

	for _, added := range []int{1, 0} {
		r, err := run(s)
		require.NoError(t, err)
		assert.Equal(t, []any{added, int64(7), []refill.Span{{FirstSeq: 5, LastSeq: 5}}},
			[]any{r.Added, r.Messages, r.Missing})
	}
	for _, each := range []*site{old, s} {
		each.moveAll()
		each.RollUp()
	}
	const results = `
		SELECT r::text FROM reckon.readings r UNION ALL SELECT r::text FROM reckon.rollups r
		UNION ALL SELECT concat_ws(' ', seq, code, payload) FROM reckon.open_dead_letters
		UNION ALL SELECT concat_ws(' ', sum(cold), sum(in_flight), sum(stored), sum(dead), sum(duplicate), sum(facts))
		FROM reckon.books ORDER BY 1`
	assert.Equal(t, old.rows(results), s.rows(results))
	assert.Equal(t, old.read()[:7], s.read()[:7])
	assert.Equal(t, old.trace(7).Facts, s.trace(7).Facts)
	s.sound()
}
