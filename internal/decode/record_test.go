package decode

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"reckon/internal/model"
)

func TestRecords(t *testing.T) {
	expectEach(t, "", `[{"a":1},{},{"a":2}]`, "a=1 a=2 !no_values", `[{"a":1},2]`, "0.a=1 1=2", `[[]]`, "!no_values")
	expectEach(t, everything(`records: b.rows, device: "u{.unit}", signal: "{.tag}", value: v, quality: q`),
		`{"unit":1.50,"q":"GOOD","b":{"rows":[{"tag":"p","v":1},{"tag":"p","v":{"x":2},"unit":2,"q":7},{"tag":"p"},`+
			`{"tag":null,"v":3}]}}`,
		"u1.50|p=1/good u2|p.x=2/bad !missing_field !missing_field",
		`[{"unit":1,"b":{"rows":[{"tag":"p","v":1}]}},{"unit":2,"b":{"rows":[]}}]`, "u1|p=1 !no_values",
		`{"unit":1,"b":{"rows":{}}}`, "!missing_field", `12`, "!missing_field",
		`{"unit":"a\u0000b","b":{"rows":[{"tag":"p","v":[1,2]}]}}`, "!bad_text !bad_text")
	expectEach(t, everything("records: r"), `{"r":[1,2]}`, "value=1 value=2")
}

func TestLoneValueKey(t *testing.T) {
	expectEach(t, everything(`signal: s, quality: q, skip: [unit]`),
		`{"value":1,"ts":1749999999,"q":true,"unit":"V"}`, "s=1@-1/good", `{"value":{"x":1}}`, "s.x=1",
		`{"value":1,"peak":2}`, "s.value=1 s.peak=2", `{"a":{"value":1}}`, "s.a.value=1",
		`{"value":1,"time":2}`, "s.value=1~adjusted s.time=2~adjusted")
}

func TestLoneValueKeyBesideANestedTime(t *testing.T) {
	expectEach(t, everything(`signal: s, time: head.at`),
		`{"head":{"at":1749999999},"value":1}`, "s=1@-1",
		`{"head":{"at":1749999999,"no":2},"value":1}`, "s.head.no=2@-1 s.value=1@-1")
}

func TestRequireAndSkip(t *testing.T) {
	expectEach(t, everything(`require: [a.b], skip: ["*.raw", debug]`),
		`{"a":{"b":null,"raw":1},"debug":[1]}`, "!empty_value", `{"a":{"c":1}}`, "!missing_field")
	expectEach(t, everything(`value: d, skip: [d.x, y]`), `{"d":{"x":1,"y":2,"z":3}}`, "z=3", `{"d":{"x":1}}`, "ignored")
}

func TestQuality(t *testing.T) {
	s := newStream(t, everything("quality: q"))
	for written, want := range map[string]string{
		`"BadNotConnected"`: "/bad", `"good_local"`: "/good", `false`: "/bad", `255`: "/good",
		`"192"`: "/good", `63`: "/bad", `191`: "/uncertain",
		`256`: "/uncertain", `-1`: "/uncertain", `0.5`: "/uncertain", `{}`: "/uncertain", `null`: "",
	} {
		s.expect("a", `{"n":1,"q":`+written+`}`, "n=1"+want)
	}
}

func TestCountersAndSightings(t *testing.T) {
	s := newStream(t,
		`routes: [{topic: cmd, ignore: Orders.}, {topic: up, records: r, device: "{.d}", sequence: no, max_silence: 1m}]`)
	const payload = `{"no":8,"r":[{"d":"a","x":1},{"d":"b","x":1},{"d":"a","x":null},{"d":"b","no":"9","x":1}]}`
	r := s.expect("up", payload, "a|x=1 b|x=1 b|x=1 !empty_value")
	assert.Equal(t, []model.Counter{{Device: "a", Value: 8}, {Device: "b", Value: 8}, {Device: "b", Value: 9}}, r.Counters)
	assert.Equal(t, []model.Sighting{{Device: "a", Route: 1, MaxSilence: time.Minute},
		{Device: "b", Route: 1, MaxSilence: time.Minute}}, r.Sightings)

	r = s.read(model.Message{Topic: "up", Payload: []byte(payload), Retain: true})
	assert.True(t, r.Sightings[0].Retained)
	assert.Empty(t, r.Counters)

	for _, m := range []model.Message{{Topic: "up", Payload: []byte("{")}, {Topic: "cmd"}, {Topic: "other"}} {
		r := s.read(m)
		assert.Empty(t, r.Sightings, m.Topic)
		assert.Empty(t, r.Counters, m.Topic)
	}
}

func TestQualitySchemes(t *testing.T) {
	for scheme, qualities := range map[string]map[string]string{
		"": {
			`2147483648`: "bad", `0`: "bad", `"OK (0x0)"`: "good", `"The value is a guess. (0x40920000)"`: "uncertain",
			`"` + strings.Repeat("long ", 40) + `(0x80340000)"`: "bad",
		},
		"opcua": {`0`: "good", `1073741824`: "uncertain", `"0x80000000"`: "bad", `"Good"`: "good", `{}`: "good"},
		"opcda": {`192`: "good", `448`: "good", `0`: "bad", `64`: "uncertain"},
		"flag":  {`1`: "good", `"0"`: "bad", `true`: "good", `192`: "uncertain"},
	} {
		s := newStream(t, everything(`quality: q, quality_scheme: "`+scheme+`"`))
		for written, want := range qualities {
			s.expect("a", `{"n":1,"q":`+written+`}`, "n=1/"+want)
		}
	}
}

func TestUserProperties(t *testing.T) {
	send := func(keys, payload, want string) {
		t.Helper()
		properties := model.PropertyList{User: [][]string{{"site", "east"}, {"at", "1749999999"}, {"site", "west"}}}
		m := model.Message{Topic: "a", Payload: []byte(payload), Properties: properties.Encode()}
		assert.Equal(t, want, summary(newStream(t, everything(keys)).read(m), "a"), keys)
	}
	send(`device: "{property:site}", time: "property:at"`, "4", "east|value=4@-1")
	send(`time: "property:at"`, `[{"n":1},{"n":2,"property:at":1749999998}]`, "n=1@-1 n=2@-2")
	send(`signal: "{.property:site}", time: "{property:at}", require: ["property:at"]`, `{"n":1}`, "east.n=1@-1")
	send(`value: "property:site"`, `{}`, "value='east'")
	send(`when: 'property:site == "east"'`, `1`, "value=1")
	send(`when: 'property:site != "east"'`, `1`, "!no_route")
	send(`device: "{property:hall}"`, `1`, "!missing_field")
}

func TestRest(t *testing.T) {
	expectEach(t, everything(`records: r, signal: "{.id}", value: v, rest: facts, sequence: no, skip: [fw]`),
		`{"ts":1749999999,"no":1,"fw":"1.2","radio":{"rssi":-70},"r":[{"id":"p","v":1,"max":9,"ts":1749999990}]}`,
		"p=1@-10 p.max=9@-10 radio.rssi=-70@-1", `{"r":[{"id":"p","v":1}]}`, "p=1", `{"volts":3}`, "volts=3 !missing_field")
	expectEach(t, everything(`value: d, rest: facts`), `{"ts":1749999999,"d":{"a":1},"b":2}`, "a=1@-1 b=2@-1")
	expectEach(t, everything(`records: "{pump}.log.{at}", device: "{pump}", time: "{at}", rest: facts`),
		`{"p":{"volts":3,"log":{"1749999999":{"bar":1}}},"uptime":5}`, "p|bar=1@-1 p|volts=3 uptime=5")
}

func TestUnpack(t *testing.T) {
	expectEach(t, everything(`unpack: [body, body.rows, extra], records: body.rows, when: "body.kind == 1"`),
		`{"body":"{\"kind\":1,\"rows\":\"[{\\\"a\\\":1,\\\"extra\\\":\\\"[2]\\\"}]\"}"}`, "a=1 extra.0=2",
		`{"body":{"kind":1,"rows":[{"a":"[1]"}]}}`, "a='[1]'")
	expectEach(t, everything(`unpack: [s, value]`),
		`[{"s":"{\"ts\":1}","b":2},{"s":""}]`, "s.ts=1 b=2 !empty_value", `"{\"a\":1}"`, "a=1",
		`{"s":"{\"a\":"}`, "!invalid_json", `{"s":"1 2"}`, "!invalid_json",
		`{"s":"`+strings.Repeat("[", 64)+strings.Repeat("]", 64)+`"}`, "!too_large",
		`{"s":"[`+strings.Repeat("1,", 100_000)+`1]"}`, "!too_large")
}
