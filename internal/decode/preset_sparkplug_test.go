package decode

import (
	"bytes"
	"compress/zlib"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"google.golang.org/protobuf/encoding/protowire"

	sp "reckon/internal/decode/sparkplug"
	"reckon/internal/model"
)

func float(v float32) string {
	return string(protowire.AppendFixed32(protowire.AppendTag(nil, 12, protowire.Fixed32Type), math.Float32bits(v)))
}

func metric(name string, d sp.Datatype, parts ...string) string {
	if d != sp.Unknown {
		parts = append(parts, varint(4, uint64(d)))
	}
	return nested(2, append(parts, nested(1, name))...)
}

func aliased(alias uint64, value string) string { return nested(2, varint(2, alias), value) }

const (
	sparkplugRoute = `routes: [{preset: sparkplug, topic: "#", device: n, rebirth: true}]`
	nodeBirth      = "spBv1.0/g/NBIRTH/n"
	nodeData       = "spBv1.0/g/NDATA/n"
)

func TestSparkplugValues(t *testing.T) {
	s := newStream(t, sparkplugRoute)
	quality := func(code uint64) string {
		return nested(9, nested(1, "Unit"), nested(1, "Quality"), nested(2, nested(8, "V")), nested(2, varint(3, code)))
	}
	for _, c := range [][2]string{
		{metric("a", sp.Int16, varint(10, 0xfffe)), "n|a=-2"},
		{metric("a", sp.Int16, varint(10, 0xfffffffe)), "n|a=-2"},
		{metric("a", sp.UInt64, varint(11, math.MaxUint64)), "n|a=1.8446744073709552e+19'18446744073709551615'"},
		{metric("a", sp.DateTime, varint(11, 1750000000123)), "n|a=1.750000000123e+12"},
		{metric("a", sp.Unknown, varint(11, 3)), "n|a=3/uncertain"},
		{metric("a", sp.Float, float(0.1), varint(3, 1749999999500)), "n|a=0.1@-0.5"},
		{metric("a", sp.Float, float(1e30)), "n|a=1e+30"},
		{metric("a", sp.Float, float(1), quality(500)), "n|a=1/uncertain"},
		{metric("a", sp.Float, float(1), quality(0x80000203)), "n|a=1/bad"},
		{metric("a", sp.Float, float(1), quality(200)), "n|a=1/good"},
		{metric("a", sp.Float), "!empty_value"},
		{metric("a", sp.File, nested(16, "x")), "!unsupported_type"},
		{metric("a", sp.Int8Array, nested(16, "\xe9\x01")), "n|a.0=-23 n|a.1=1"},
		{metric("a", sp.UInt32Array, nested(16, "\xff\xff\xff\xff")), "n|a.0=4.294967295e+09"},
		{metric("a", sp.FloatArray, nested(16, "\xcd\xcc\xcc\x3d\x00\x00\xc0\x7f")), "n|a.0=0.1 !not_a_number"},
		{metric("a", sp.DoubleArray, nested(16, "\x00\x00\x00\x00\x00\x00\xf8\x3f")), "n|a.0=1.5"},
		{metric("a", sp.BooleanArray, nested(16, "\x03\x00\x00\x00\xa0")), "n|a.0=1 n|a.1=0 n|a.2=1"},
		{metric("a", sp.StringArray, nested(16, "x\x00\x00y\x00")), "n|a.0='x' n|a.2='y' !empty_value"},
		{metric("a", sp.BooleanArray, nested(16, "\xff\xff\xff\xff\x00")) + metric("b", sp.Boolean, varint(14, 1)),
			"n|b=1 !invalid_payload"},
		{metric("a", sp.Int32Array, nested(16, "\x00\x00\x00")), "!invalid_payload"},
		{metric("a", sp.DataSetType,
			nested(17, nested(2, "c"), nested(3, "\x01"), nested(4, nested(1, varint(1, 255))), nested(4, nested(1)))),
			"n|a.0.c=-1 !empty_value"},
		{metric("Device Control/Scan", sp.Int8, varint(10, 1)), "ignored"},
		{varint(3, 1), "!no_values"}, {"", "!empty_payload"}, {`{"a":1}`, "!invalid_payload"},
	} {
		s.expect(nodeData, c[0], c[1])
	}
}

func TestSparkplugTemplatesTakeTypesFromTheBirth(t *testing.T) {
	s := newStream(t, sparkplugRoute)
	template := func(parts ...string) string { return nested(18, parts...) }
	s.expect(nodeBirth, metric("Def", sp.Template, template(varint(5, 1), metric("late", sp.Int8)))+
		metric("M", sp.Template, varint(2, 1),
			template(nested(4, "Def"), metric("in", sp.Template, template(metric("x", sp.Int8, varint(10, 1)))))),
		"n|M.in.x=1")
	s.expect(nodeData, aliased(1, varint(3, 1749999999000)+template(
		metric("in", sp.Unknown, template(metric("x", sp.Unknown, varint(10, 255)))),
		metric("late", sp.Unknown, varint(10, 254)))),
		"n|M.in.x=-1@-1 n|M.late=-2@-1")
}

func TestSparkplugLimits(t *testing.T) {
	s := newStream(t, sparkplugRoute)
	compressed := func(body string) string { return nested(4, "SPBV1.0_COMPRESSED") + nested(5, body) }
	var bomb bytes.Buffer
	w := zlib.NewWriter(&bomb)
	_, _ = w.Write(make([]byte, 4<<20))
	_ = w.Close()
	deep := metric("x", sp.Int8, varint(10, 1))
	s.expect(nodeData, compressed(gzipped(deep)), "n|x=1")
	for range 64 {
		deep = metric("t", sp.Template, nested(18, deep))
	}
	for _, payload := range []string{
		compressed(bomb.String()), deep, metric("a", sp.UInt8Array, nested(16, strings.Repeat("\x01", 100_001))),
		metric("a", sp.DataSetType, nested(17, strings.Repeat(nested(4, nested(1, varint(1, 1))), 100_001))),
	} {
		s.expect(nodeData, payload, "!too_large")
	}
}

type historyFunc func() error

func (h historyFunc) Latest(string) (*model.Message, error) { return nil, h() }

func (h historyFunc) Next(string, int64) (*model.Message, error) { return nil, h() }

func TestAnOutageIsAnErrorAndAPanicIsADeadLetter(t *testing.T) {
	d, m := newStream(t, sparkplugRoute).decoder, &model.Message{Topic: nodeData, Payload: []byte(aliased(1, float(1)))}
	down := errors.New("down")
	_, err := d.NewReader(historyFunc(func() error { return down })).Read(m)
	assert.ErrorIs(t, err, down)
	r, err := d.NewReader(historyFunc(func() error { panic("oops") })).Read(m)
	assert.NoError(t, err)
	assert.Equal(t, "!internal_error", summary(r, ""))
}

func TestSparkplugFromCarelessNodes(t *testing.T) {
	// Every metric has the alias 7, the time 0 and the value 5.
	payload := func(time uint64, names ...string) string {
		text := varint(1, time)
		for _, name := range names {
			text += metric(name, sp.Int32, varint(2, 7), varint(3, 0), varint(10, 5))
		}
		return text
	}
	s := newStream(t, "routes: [{preset: sparkplug}]")
	s.expect("spBv1.0/g/NBIRTH/n", payload(1749999999000, "a", "b"), "g/n|a=5@-1 g/n|b=5@-1")
	r := s.expect("spBv1.0/g/NDATA/n", payload(1749999999000, ""), "!unknown_alias")
	assert.Contains(t, r.DeadLetters[0].Reason, `both "a" and "b"`)
	s.expect("spBv1.0/g/NDATA/n", payload(1749999999, "a"), "g/n|a=5@-1")
	s.expect("spBv1.0/g/NDATA/n", payload(1749999999000000000, "a"), "g/n|a=5@-1")
	s.expect("spBv1.0/g/NDATA/n", payload(1200000000, "a"), "g/n|a=5~adjusted")
}
