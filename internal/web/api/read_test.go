package api

import (
	"fmt"
	"testing"
	"time"
)

func TestReadsStartAndStopWhereAsked(t *testing.T) {
	s := newSite(t, "{}")
	s.read("timestamp=0").want(t, 200, "")
	s.post(timed(42, 44, 42, 50, 50, 48, 55))
	for query, want := range map[string]string{
		"":                              ">7",
		"seq_num=5":                     "56>7",
		"seq_num=7":                     ">7",
		"seq_num=8&clamp=true":          ">7",
		"timestamp=45":                  "3456>7",
		"timestamp=56&clamp=true":       ">7",
		"tail_offset=2":                 "56>7",
		"tail_offset=99&count=2":        "01>2",
		"seq_num=0&count=99999&bytes=5": "01>2",
		"seq_num=1&bytes=0":             "1>2",
		"timestamp=44&until=50":         "12>3",
		"count=0&wait=60":               ">7",
		"until=55&wait=60":              ">7",
		"seq_num=6&wait=60":             "6>7",
		"wait=0.05":                     ">7",
	} {
		if a := s.read(query); fmt.Sprintf("%s>%d", a.seqs(), a.Next) != want || a.Tail.Seq != 7 || a.Expired != nil {
			t.Errorf("%s: got %s, want %s", query, a.body, want)
		}
	}
	for _, query := range []string{"seq_num=8", "timestamp=56", "seq_num=8&wait=60"} {
		if a := s.read(query).want(t, 416, "clamp"); a.Tail.Seq != 7 {
			t.Errorf("%s: got %s", query, a.body)
		}
	}
	for query, words := range map[string]string{
		"seqnum=1": "seq_num", "seq_num=1&timestamp=2": "one start", "count=-1": "from 0",
		"timestamp=2026-03-02": "milliseconds",
		"wait=61":              "60", "wait=NaN": "60", "clamp=maybe": "true or false",
		"count=1&count=2": "twice", "a=%zz": "cannot be read",
	} {
		s.read(query).want(t, 400, words)
	}
}

func TestAReadFromBeforeTheRetainedStartSaysSo(t *testing.T) {
	s := newSite(t, "{}")
	s.post(timed(10, 20))
	s.Exec(`UPDATE reckon.segments SET expired_at = now()`)
	if a := s.read("seq_num=0"); a.Expired == nil || a.Next != 2 {
		t.Errorf("with nothing kept, got %s", a.body)
	}
	s.post(timed(30, 40))
	for query, says := range map[string]bool{
		"seq_num=1": true, "timestamp=20": true, "tail_offset=3": true, "seq_num=2": false, "timestamp=31": false,
	} {
		if a := s.read(query); (a.Expired != nil) != says || says && (a.Expired.Before != 2 || a.seqs() != "23") {
			t.Errorf("%s: got %s", query, a.body)
		}
	}
}

func TestALongPollEndsWithAMessageOrWithTheServer(t *testing.T) {
	s := newSite(t, "{}")
	poll := func(seq int) <-chan answer {
		answered := make(chan answer, 1)
		go func() { answered <- s.read(fmt.Sprintf("seq_num=%d&wait=60", seq)) }()
		s.read(fmt.Sprintf("seq_num=%d&wait=0.2", seq))
		return answered
	}
	for seq, write := range []func(){func() { s.post(timed(1)) }, func() { s.Send("a", "1") }} {
		answered := poll(seq)
		if write(); (<-answered).seqs() != fmt.Sprint(seq) {
			t.Errorf("the poll for %d did not get it", seq)
		}
	}
	answered := poll(2)
	close(s.stopping)
	select {
	case a := <-answered:
		a.want(t, 200, "")
	case <-time.After(maxWait / 2):
		t.Error("the poll outlasted the server")
	}
}
