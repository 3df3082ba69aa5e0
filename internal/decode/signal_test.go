package decode

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"reckon/internal/model"
)

func TestDeclaredTypes(t *testing.T) {
	expectEach(t,
		everything("signals: {b: {type: boolean}, i: {type: integer}, u: {type: unsigned}, f: {type: float}, "+
			"t: {type: text}}"),
		`{"b":"Off","b":1,"b":"0","b":true,"b":"yes"}`, "b=0'Off' b=1 b=0'0' b=1 !type_mismatch",
		`{"i":-2.0,"i":2.5,"i":true,"u":"3","u":-1,"f":"x"}`,
		"i=-2 u=3'3' !type_mismatch !type_mismatch !type_mismatch !type_mismatch",
		`{"t":1.50,"t":true,"t":"Nan","t":null}`, "t='1.50' t='true' !not_a_number !empty_value")
}

func TestScalingAndRange(t *testing.T) {
	const signals = "signals: {p: {type: integer, unit: bar, scale: 0.1, offset: -40, min: 0.1, max: 0.3}, " +
		"big: {scale: 1e300}}"
	expectEach(t, everything(signals),
		`{"p":401,"p":403,"p":400,"p":404}`, "p=0.1 p=0.3 !out_of_range !out_of_range",
		`{"big":1e300,"big":"x"}`, "big='x' !not_a_number")
	f := newStream(t, everything(signals+", on_fail: flag")).expect("a", `{"p":500,"q":1}`, "p=10/bad q=1").Facts[0]
	assert.True(t, f.Declared && f.Type == model.Integer && f.Unit == "bar", f)
}

func TestTextThatSpellsNoNumberIsNotBlamedOnASensor(t *testing.T) {
	r := newStream(t, everything("signals: {level: {type: text}}")).expect("a", `{"level":"INF"}`, "!not_a_number")
	assert.Contains(t, r.DeadLetters[0].Reason, "even in a signal declared text")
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
