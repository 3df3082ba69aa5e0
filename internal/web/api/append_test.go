package api

import (
	"bytes"
	"compress/gzip"
	"io"
	"math"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"reckon/internal/store/archive"
	"reckon/internal/store/storetest"
)

// traces sums up everything that an append writes.
func (s *site) traces() string {
	return storetest.Value[string](s.DB, `
		SELECT concat_ws(' ', next_seq, last_stream_ts, last_landed_at,
			(SELECT count(*) FROM reckon.archive), (SELECT count(*) FROM reckon.append_keys),
			(SELECT sum(received) FROM reckon.minutes),
			(SELECT count(*) FROM reckon.segments), (SELECT count(*) FROM reckon.extents))
		FROM reckon.streams`)
}

func (s *site) wantRefused(status int, words, body string, headers ...string) answer {
	s.t.Helper()
	before := s.traces()
	a := s.post(body, append([]string{"Idempotency-Key", "refused"}, headers...)...).want(s.t, status, words)
	if after := s.traces(); after != before {
		s.t.Errorf("a refused append changed %q to %q", before, after)
	}
	return a
}

func TestStreamTimeNeverFalls(t *testing.T) {
	s := newSite(t, "{}")
	end := archive.Position{Seq: 7, StreamTS: 55}
	a := s.post(timed(42, 44, 42, 50, 50, 48, 55))
	if a.acknowledgement != (acknowledgement{archive.Position{StreamTS: 42}, end, end, 2}) {
		t.Errorf("got %s", a.body)
	}
	if a := s.read("seq_num=0"); !slices.Equal(a.streamTimes(), []int64{42, 44, 44, 50, 50, 50, 55}) ||
		a.Records[2].Timestamp != 42 {
		t.Errorf("got %s", a.body)
	}
	if a := s.read("timestamp=50"); a.Records[0].Seq != 3 {
		t.Errorf("got %s", a.body)
	}
	if a := s.get(recordsPath + "/tail"); a.Tail != end {
		t.Errorf("got %s", a.body)
	}
	s.Drain()
	if books := s.Balanced("plant"); books.Received != 7 || books.Stored != 7 {
		t.Errorf("the books say %+v", books)
	}
}

func TestEachModeChoosesItsTime(t *testing.T) {
	const now, tomorrow = -2, -3
	for _, c := range []struct {
		timestamping string
		sent, want   []int64
		adjusted     int64
	}{
		{"{}", []int64{42, noTime, tomorrow}, []int64{42, now, now}, 1},
		{"{mode: client-require}", []int64{42, 41}, []int64{42, 42}, 1},
		{"{mode: arrival, on_violation: reject}", []int64{42, noTime, tomorrow}, []int64{now, now, now}, 0},
		{"{uncapped: true}", []int64{42, tomorrow, noTime}, []int64{42, tomorrow, tomorrow}, 0},
		{"{on_violation: reject}", []int64{42, 42, noTime}, []int64{42, 42, now}, 0},
	} {
		s := newSite(t, "{timestamping: "+c.timestamping+"}")
		before := time.Now().UnixMilli()
		sent := slices.Clone(c.sent)
		if i := slices.Index(sent, tomorrow); i >= 0 {
			sent[i] = before + 24*3600*1000
		}
		adjusted := s.post(timed(sent...)).want(t, 200, "").Adjusted
		got := s.read("seq_num=0").streamTimes()
		for i, millis := range got {
			if millis > time.Now().UnixMilli() {
				got[i] = tomorrow
			} else if millis >= before {
				got[i] = now
			}
		}
		if !slices.Equal(got, c.want) || adjusted != c.adjusted {
			t.Errorf("got %v with %d adjusted for %+v", got, adjusted, c)
		}
	}
}

func TestTheLargestTimeHarmsNothing(t *testing.T) {
	s := newSite(t, "{timestamping: {uncapped: true}}")
	if a := s.post(timed(1, math.MaxInt64, noTime)); a.End.StreamTS != math.MaxInt64 {
		t.Errorf("got %s", a.body)
	}
	s.Send("a", "2")
	latest := slices.Repeat([]int64{math.MaxInt64}, 3)
	if a := s.read("timestamp=9223372036854775807"); !slices.Equal(a.streamTimes(), latest) ||
		a.Records[0].Timestamp != math.MaxInt64 {
		t.Errorf("got %s", a.body)
	}
	if books := s.Balanced("plant"); books.Stored != 4 {
		t.Errorf("the books say %+v", books)
	}
}

func TestARefusedAppendLeavesNoTrace(t *testing.T) {
	s := newSite(t, "{timestamping: {mode: client-require, on_violation: reject}}")
	s.wantRefused(422, "records[1]: there is no timestamp", timed(50, noTime))
	s.post(timed(50)).want(t, 200, "")
	s.wantRefused(422, "records[0]: the timestamp 49", timed(49))
	s.wantRefused(422, "records[1]: the timestamp 51", timed(52, 51))
	s.wantRefused(422, "later than the message's arrival", timed(math.MaxInt64))
	a := s.wantRefused(412, "next seq_num is 1", matching(0, timed(50)))
	if a.Tail != (archive.Position{Seq: 1, StreamTS: 50}) {
		t.Errorf("got %s", a.body)
	}
	s.wantRefused(422, "no records", `{"records":[]}`)
	s.wantRefused(422, "no records", `{}`)
	s.wantRefused(413, "10000 records", timed(slices.Repeat([]int64{50}, maxRecords+1)...))
	s.wantRefused(415, "gzip", timed(50), "Content-Encoding", "br")
	s.wantRefused(400, "not gzip", timed(50), "Content-Encoding", "gzip")
	s.wantRefused(400, "255", timed(50), "Idempotency-Key", strings.Repeat("k", maxKeyBytes+1))
	s.wantRefused(403, "another site", timed(50), "Sec-Fetch-Site", "cross-site", "Content-Type", "text/plain")
	for body, words := range map[string]string{
		``:                                   "empty",
		`[]`:                                 "not a JSON object",
		`{"records":{}}`:                     "must be an array",
		`{"records":[{"topic":"a"}]}`:        "records[0]: payload",
		`{"records":[],"records":[]}`:        "twice",
		`{"match_seq":1,` + timed(50)[1:]:    "not a key",
		`{"match_seq_num":"1","records":[]}`: "whole number",
		timed(50)[:20]:                       "cut off",
		timed(50) + timed(51):                "more follows",
		`{records:[]}`:                       "not JSON",
	} {
		s.wantRefused(400, words, body)
	}
	s.post(matching(1, timed(slices.Repeat([]int64{50}, maxRecords)...)), "Idempotency-Key", "refused").want(t, 200, "")
}

func pack(text string) string {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = io.WriteString(packer, text)
	_ = packer.Close()
	return packed.String()
}

func TestTheLimitOnBytesHoldsHoweverTheBodyComes(t *testing.T) {
	s := newSite(t, "{}")
	const form = "application/x-www-form-urlencoded"
	fits := timed(1) + strings.Repeat(" ", maxBytes-len(timed(1)))
	s.post(fits, "Content-Type", form).want(t, 200, "")
	s.wantRefused(413, "16 MiB", fits+" ", "Expect", "100-continue")
	s.wantRefused(413, "16 MiB", pack(fits+" "), "Content-Encoding", "gzip")
	s.send(http.MethodPost, recordsPath, io.MultiReader(strings.NewReader(fits+" "))).want(t, 413, "16 MiB")
	s.post(pack("\ufeff"+timed(1)), "Content-Encoding", "gzip").want(t, 200, "")
}

func TestAnAppendKeepsItsBytesAndArrivesNow(t *testing.T) {
	s := newSite(t, "{}")
	s.post(`{"records":[{"topic":"a","payload_base64":"/wAB","arrived_at":"2001-01-01T00:00:00Z"}]}`).want(t, 200, "")
	if a := s.read("tail_offset=1"); a.Records[0].Base64 != "/wAB" || strings.HasPrefix(a.Records[0].ArrivedAt, "2001") {
		t.Errorf("got %s", a.body)
	}
}

func TestAnIdempotencyKeyReturnsTheFirstAnswer(t *testing.T) {
	s := newSite(t, "{}")
	body := matching(0, timed(44, 42))
	answers := make([]answer, 8)
	var racing sync.WaitGroup
	for i := range answers {
		racing.Go(func() { answers[i] = s.post(body, "Idempotency-Key", "k") })
	}
	racing.Wait()
	s.post(timed(50), "Idempotency-Key", "other").want(t, 200, "")
	replayed := 0
	for _, a := range append(answers, s.post(body, "Idempotency-Key", "k")) {
		replayed += len(a.header.Values("Idempotent-Replayed"))
		if a.End.Seq != 2 || a.Adjusted != 1 || !bytes.Equal(a.body, answers[0].body) {
			t.Errorf("got %s", a.body)
		}
	}
	if replayed != len(answers) {
		t.Errorf("%d answers were marked as replayed", replayed)
	}
	s.wantRefused(422, "other records", timed(44, 43), "Idempotency-Key", "k")

	s.Exec(`UPDATE reckon.append_keys SET appended_at = appended_at - $1::interval`, archive.AppendKeyLifetime)
	if a := s.post(timed(60), "Idempotency-Key", "k"); a.Start.Seq != 3 ||
		s.Int(`SELECT count(*) FROM reckon.append_keys`) != 1 {
		t.Errorf("after the keys had expired, got %s and %s", a.body, s.traces())
	}
}
