package decode

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/model"
)

func TestRecordsUnderOpenPaths(t *testing.T) {
	expectEach(t, everything(`records: "halls.{hall}.saws.{no}", device: "{hall}/{no}/{.site}", quality: q`),
		`{"site":"n","ts":1749999990,"halls":{"a":{"q":true,"ts":1749999995,"saws":[{"rpm":1},{"rpm":2,"ts":1749999999}]},`+
			`"b":{"site":"s","saws":{"x":[{"rpm":3,"q":false}]}},"c":{}}}`,
		"a/0/n|rpm=1@-5/good a/1/n|rpm=2@-1/good b/x/s|rpm=3@-10/bad",
		`{"site":"n","halls":{"a":{"saws":{"x":[]}}}}`, "!no_values", `{"site":"n","halls":{"a":1}}`, "!missing_field")
	expectEach(t, everything(`records: "{tag}", signal: "{tag}", sequence: head.no, skip: [debug]`),
		`{"a":1,"ts":1749999999,"head":{"no":4},"debug":{"x":1},"b":[2,3],"c":null}`, "a=1@-1 b=2@-1 b=3@-1 !empty_value",
		`{"time":42}`, "time=42~adjusted")
	expectEach(t, everything(`records: "{at}", time: "{at}"`),
		`{"1749999998":{"kg":1},"2025-06-15T15:06:39Z":{"kg":2},"soon":{"kg":3}}`, "kg=1@-2 kg=2@-1 !bad_timestamp")
}

func TestSeveralPathsToRecords(t *testing.T) {
	expectEach(t, everything(`records: [alarms, log.rows]`),
		`{"ts":1749999990,"log":{"ts":1749999999,"rows":[{"a":1}]},"alarms":{"b":2}}`, "b=2@-10 a=1@-1",
		`{"alarms":[],"log":{"rows":[{"a":1}]}}`, "a=1", `[{"alarms":[{"b":1}]},{"other":1}]`, "b=1 !missing_field",
		`{"alarms":[]}`, "!no_values")
	// One plain path looks only in the record and at the top, as it did in the first release.
	expectEach(t, everything(`records: log.rows`),
		`{"ts":1749999990,"log":{"ts":1749999999,"rows":[{"a":1}]}}`, "a=1@-10", `{"log":{"rows":{"a":1}}}`, "a=1")
}

func TestPathsThatOverlapStoreEachValueOnce(t *testing.T) {
	expectEach(t, everything(`records: ["*.log", east.log], value: v`),
		`{"east":{"log":[{"v":1}]},"west":{"log":[{"v":2}]}}`, "value=1 value=2")
	expectEach(t, everything(`records: [pump, pump.motor]`), `{"pump":{"bar":1,"motor":{"rpm":2}}}`, "bar=1 motor.rpm=2")
	expectEach(t, everything(`records: [pump.motor, pump]`), `{"pump":{"bar":1,"motor":{"rpm":2}}}`, "rpm=2 bar=1")
	expectEach(t, everything(`records: [pump, pump.motor], value: v`),
		`{"pump":{"v":1,"motor":{"v":2}}}`, "value=1 value=2")
}

func TestAKeyAsItIsWrittenWins(t *testing.T) {
	expectEach(t, everything(`records: "*"`), `{"*":[{"a":1}],"b":[{"a":2}]}`, "a=1", `{"b":[{"a":2}]}`, "a=2")
	expectEach(t, everything(`records: "x.{k}.r"`), `{"x":{"{k}":{"r":[{"a":1}]},"b":{"r":[{"a":2}]}}}`, "a=1")
	expectEach(t, everything(`time: "{at}"`), `{"{at}":1749999999,"a":1}`, "a=1@-1")
	expectEach(t, everything(`time: "*.ts"`),
		`{"*":{"ts":1749999999},"b":{"ts":7}}`, "b.ts=7@-1",
		`{"a":{"ts":1749999999,"v":1},"b":{"ts":1749999999,"v":2}}`, "a.v=1@-1 b.v=2@-1",
		`{"a":{"ts":1749999999,"v":1},"b":{"ts":1749999998,"v":2}}`, "!bad_timestamp")
	expectEach(t, everything(`require: ["*.v"]`), `{"a":{"v":1},"b":{"v":1}}`, "a.v=1 b.v=1")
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

func TestSpacing(t *testing.T) {
	expectEach(t, everything(`records: [x, y], spacing: 250ms`),
		`{"ts":1749999990,"x":[1,null,3],"y":[4,5]}`, "value=1@-10 value=3@-9.5 value=4@-10 value=5@-9.75 !empty_value",
		`{"x":[{"ts":1749999990,"a":1},{"a":2},{"ts":1749999995,"a":3},{"a":4}]}`, "a=1@-10 a=2@-9.75 a=3@-5 a=4@-4.75",
		`{"x":[1,2]}`, "value=1 value=2@0.25")
	expectEach(t, everything(`records: "g.*", spacing: 1500ns`),
		`{"ts":1750000000,"g":[1,2,3]}`, "value=1@0 value=2@1e-06 value=3@3e-06")
	expectEach(t, everything(`spacing: 1s`), `[1,2]`, "value=1 value=2@1",
		`{"ts":1749999990,"a":1}{"a":2}`, "a=1@-10 a=2@-9")
	expectEach(t, everything(`format: csv, columns: [a], spacing: 1s`),
		"1\n2,2\n3", "a=1 a=3@2 !invalid_payload", "4\n5", "a=4 a=5@1")
}

func TestSpacingCountsFromARecordsOwnTime(t *testing.T) {
	for _, time := range []string{`time: ""`, `time: ts`, `time: "{.ts}"`} {
		expectEach(t, everything(`records: r, value: v, spacing: 1s, `+time),
			`{"ts":1749999900,"r":[{"v":1},{"v":2,"ts":1749999990},{"v":3}]}`, "value=1@-100 value=2@-10 value=3@-9",
			`{"r":[{"ts":1749999980},{"v":2,"ts":1749999990}]}`, "value=2@-10 !missing_field",
			`{"ts":1749999900,"r":[{},{"v":2}]}`, "value=2@-99 !missing_field")
	}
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

func TestTimeTemplatesPeriodsAndFileTimes(t *testing.T) {
	expectEach(t, everything(`time: "{.d} {.t}", timezone: Europe/Oslo`),
		`{"d":"2025-06-15","t":"17:06:39","n":1}`, "n=1@-1", `{"d":"2025-06-15","n":1}`, "!missing_field",
		`{"d":"2025-06-15","t":"17:00-17:15","n":1}`, "n=1@-400", `{"d":"2025-06-15","t":"07:00-08:00","n":1}`, "n=1@-36400",
		`{"d":"2025-06-14","t":"22:00-06:00","n":1}`, "n=1@-68800", `{"d":"2025-06-15","t":"10:00-05:00","n":1}`, "n=1@-400")
	expectEach(t, "",
		`{"ts":"2025-06-15 06:00-07:00","n":1}`, "!bad_timestamp", `{"ts":"2025-06-15T06:00-07:00","n":1}`, "n=1@-7600",
		`{"ts":"2025-06-15 15:00-16:00","n":1}`, "n=1@-400~assumed_utc", `{"ts":133944735990000000,"n":1}`, "n=1@-1")
	expectEach(t, everything(`timezone: Europe/Oslo`),
		`{"ts":"2025-06-15 06:00-08:00","n":1}`, "n=1@-40000", `{"ts":"2025-06-15 08:00-12:00","n":1}`, "n=1@-32800",
		`{"ts":"2025-06-15 00:00-06:00","n":1}`, "n=1@-61600", `{"ts":"2025-06-15 01:00-06:00","n":1}`, "n=1@-29200",
		// This one arrives 400 s after the time with the offset.
		`{"ts":"2025-06-15 06:00-09:00","n":1}`, "n=1@-400")
	expectEach(t, everything(`time_layout: "%F %R%z"`), `{"ts":"2025-06-15 06:00-07:00","n":1}`, "n=1@-7600")
	expectEach(t, everything(`time_unit: filetime`), `{"ts":"133944735995000009","n":1}`, "n=1@-0.5")

	live := model.Message{Topic: "a", Payload: []byte(`{"ts":"2025-06-15 06:00-07:00","n":1}`)}
	live.ArrivedAt = arrival.Add(-7590e9)
	assert.Equal(t, "n=1@-7600", summary(newStream(t, "").read(live), "a"))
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

func TestUnits(t *testing.T) {
	s := newStream(t, everything(`unit: u, signals: {b: {unit: kPa}, c: {unit: V, scale: 2, type: float}}`))
	r := s.expect("a", `[{"u":"bar","a":1,"b":"2.5 kPa"},{"a":3,"b":"low kPa","c":"4V"},{"u":[],"a":1}]`,
		"a=1 b=2.5'2.5 kPa' a=3 b='low kPa' !type_mismatch !bad_text")
	assert.Equal(t, []string{"bar", "kPa", ""}, []string{r.Facts[0].Unit, r.Facts[1].Unit, r.Facts[2].Unit})
}

func TestMapsAndPatternsInSignals(t *testing.T) {
	expectEach(t, everything(`nulls: skip, signals: {a: {map: {INF: 2, "ON": 0}}, b: {type: boolean, map: {"ON": 0}}}`),
		`{"a":"INF","a":"7","a":7,"a":null,"b":"ON"}`, "a=2'INF' a=7 b=0'ON' !type_mismatch", `{"a":[]}`, "ignored")
	expectEach(t, everything(`signals: {"z*.t": {scale: 2}, "*t": {scale: 3, order: 1}, z9.t: {}}`),
		`{"z1":{"t":1,"u":1},"z9":{"t":1},"t":1,"z":{"a":{"t":1}}}`, "z1.t=2 z1.u=1 z9.t=1 t=3 z.a.t=2")
}

func TestKeysThatCouldHaveNoEffectAreRefused(t *testing.T) {
	for keys, want := range map[string]string{
		`records: [a, a]`: "twice", `records: [a, ""]`: "empty", `quality_scheme: flag`: "add quality",
		`time: "{.a"`: "braces", `spacing: 400d`: "366d", `signals: {a: {type: text, map: {x: 1}}}`: "type",
		`records: "{a}", device: "{b}"`: "{b}", `preset: opcua, rest: facts`: "no effect",
	} {
		_, err := Compile(rulesOf(t, everything(keys)))
		require.ErrorContains(t, err, want, keys)
	}
}
