package decode

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/model/rules"
)

func TestRouting(t *testing.T) {
	s := newStream(t, `routes: [
		{topic: "old/#", valid_until: "2025-06-15T15:06:40Z"},
		{topic: "new/#", valid_from: "2025-06-15T15:06:40Z"},
		{topic: "m/+", when: 'kind == "µ"', encoding: windows-1252, value: v},
		{topic: "m/+", when: "value > 10 or false", signal: high},
		{topic: "m/+", when: "count > 1", ignore: Summaries.},
		{topic: "{site...}/m/{unit}", name: deep, device: "{unit}@{site...}"}]`)
	s.expect("old/a", "1", "!no_route")
	s.expect("new/a", "1", "value=1")
	s.expect("m/a", "{\"kind\":\"\xb5\",\"v\":1}", "value=1")
	s.expect("m/a", "11", "high=11")
	s.expect("m/a", `[{"count":2}]`, "ignored")
	s.expect("m/a", `{"count":`, "!no_route")
	s.expect("m/a", strings.Repeat("[", 65), "!too_large")
	assert.Equal(t, "deep", s.expect("x/y/m/a", "1", "a@x/y|value=1").Route)
}

func TestWhenSeesWordsThatAreNoNumber(t *testing.T) {
	expectEach(t, `routes: [{topic: "#", when: 'level == "INF" or value == "nan"', ignore: Routine.}, {topic: "#"}]`,
		`{"level":"INF"}`, "ignored", `nan`, "ignored", `{"level":"ERR"}`, "level='ERR'")
}

func TestHidden(t *testing.T) {
	s := newStream(t, `routes: [{topic: "a/#", when: "x"}, {topic: "a/#", valid_from: "2025-01-01T00:00:00Z"},
		{topic: "a/+"},
		{topic: "a/b"}, {topic: "#"}, {preset: tasmota}]`)
	var pairs [][2]int
	for _, h := range s.decoder.Hidden() {
		pairs = append(pairs, [2]int{h.Route, h.By})
	}
	assert.Equal(t, [][2]int{{3, 2}, {5, 4}}, pairs)
}

func TestCompileNamesTheSetting(t *testing.T) {
	for keys, path := range map[string]string{
		`device: "{line}"`: "device", `signal: "{.a"`: "signal", `when: "a >"`: "when", `preset: kepwear`: "preset",
		`format: xml`:       "format",
		`encoding: klingon`: "encoding", `decimal: ";"`: "decimal",
		`time_unit: min`: "time_unit", `time_layout: "YYYY"`: "time_layout",
		`timezone: Local`: "timezone", `timezone: Mars/Base`: "timezone", `value: "$.a"`: "value", `skip: [a, ""]`: "skip.1",
		`skip: [$.a]`:                    "skip.0",
		`signals: {a: {min: 2, max: 1}}`: "signals.a.min", `signals: {a: {scale: 0}}`: "signals.a.scale",
		`signals: {a: {type: text, max: 1}}`: "signals.a.max", `rules: [{check: "now() > 1"}]`: "rules.0.check",
		`rebirth: true`:               "rebirth",
		`preset: sparkplug, value: v`: "value",
		`valid_from: "2025-01-02T00:00:00Z", valid_until: "2025-01-01T00:00:00Z"`: "valid_until",
	} {
		_, err := Compile(rulesOf(t, everything(keys)))
		fault, ok := errors.AsType[*rules.Error](err)
		require.True(t, ok, keys)
		assert.Equal(t, "routes.0."+path, strings.Join(fault.Path, "."))
	}
	_, err := Compile(rulesOf(t, "routes: [{preset: telegraf}]"))
	assert.ErrorContains(t, err, "no default topic")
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
