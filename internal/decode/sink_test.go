package decode

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"reckon/internal/model"
)

func TestDuplicates(t *testing.T) {
	s := newStream(t, "")
	for payload, want := range map[string]model.Outcome{
		`{"ts":1749999999,"a":1,"b":null}`: model.Duplicate, `{"ts":"2025-06-15T15:00","a":1}`: model.Duplicate,
		`[{"ts":1749999999,"a":1},{"a":2}]`: model.Stored, `{"ts":1,"a":1}`: model.Stored,
		`{"ts":1749999999,"a":null}`: model.Dead,
	} {
		r := s.read(model.Message{Topic: "a", Payload: []byte(payload), Repeat: true, ClientTS: 1749999999000,
			HasClientTS: true})
		assert.Equal(t, want, r.Outcome, payload)
		assert.Equal(t, want == model.Duplicate, len(r.Facts)+len(r.DeadLetters) == 0, payload)
	}
	for payload, want := range map[string]model.Outcome{"1": model.Duplicate, "null": model.Dead} {
		assert.Equal(t, want,
			s.read(model.Message{Topic: "a", Payload: []byte(payload), Retain: true, RetainedRepeat: true}).Outcome)
	}
}

func TestLimits(t *testing.T) {
	s := newStream(t, "")
	nested := func(depth int) string { return strings.Repeat("[", depth) + "1" + strings.Repeat("]", depth) }
	named := func(size, count int) string { return `{"` + strings.Repeat("k", size) + `":` + list("1", count) + "}" }
	for name, c := range map[string]struct{ within, past string }{
		"depth":    {nested(64), nested(65)},
		"values":   {list("1", 100_000), list("1", 100_001)},
		"bytes":    {strings.Repeat("x", 1<<20), strings.Repeat("x", 1<<20+1)},
		"unpacked": {gzipped(strings.Repeat("x", 1<<20)), gzipped(strings.Repeat("x", 1<<20+1))},
		"decoded":  {named(1000, 16_000), named(1000, 17_000)},
		"name":     {named(1022, 1), named(1023, 1)},
	} {
		assert.Equal(t, model.Stored, s.send("a", c.within).Outcome, name)
		s.expect("a", c.past, "!too_large")
	}
	s.expect("a", list("{}", 100_001), "!too_large")
	s.expect(strings.Repeat("t", 1025), "[1,2]", "!too_large !too_large")
	s.expect("", "1", "(no topic)|value=1")
}

func TestARedeliveryDoesNotTurnTheCounterBack(t *testing.T) {
	s := newStream(t, `routes: [{preset: opcua}, {topic: a, sequence: no}]`)
	for _, c := range []struct {
		topic, payload string
		counters       int
	}{
		{"a", `{"no":5,"ts":1749999999,"t":null}`, 0},
		{"opcua/json/data/p/g", `{"MessageType":"ua-keepalive","SequenceNumber":5}`, 0},
		{"a", `{"no":5,"t":null}`, 1}, // With no time, the counter may have come round.
	} {
		assert.Len(t, s.send(c.topic, c.payload).Counters, 1, c.payload)
		assert.Len(t, s.read(model.Message{Topic: c.topic, Payload: []byte(c.payload), Repeat: true}).Counters, c.counters,
			c.payload)
	}
}
