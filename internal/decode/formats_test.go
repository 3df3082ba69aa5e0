package decode

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/model"
)

const pumpSchema = `import "google/protobuf/struct.proto"; import "google/protobuf/timestamp.proto";
	import "google/protobuf/wrappers.proto";
	enum Mode { IDLE = 0; RUN = 1; }
	message Pump {
		google.protobuf.Timestamp ts = 1; repeated sint32 steps = 2; map<string, uint32> hours = 3;
		google.protobuf.Struct extra = 4; optional Mode mode = 5; google.protobuf.Int32Value load = 6;
		bytes trace = 7; Pump spare = 8; oneof alarm { string cause = 9; bool clear = 10; } repeated Pump parts = 11;
	}`

func protoRoute(schema, message string, keys ...string) string {
	source, _ := json.Marshal(`syntax = "proto3"; package mill; ` + schema)
	proto := fmt.Sprintf(`proto: {file: a/m.proto, message: %s, sources: {m.proto: %s}}`, message, source)
	return everything(strings.Join(append(keys, "format: protobuf", proto), ", "))
}

// expectHex is expectEach for payloads that are written in hex.
func expectHex(t *testing.T, settings string, pairs ...string) {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		payload, err := hex.DecodeString(strings.ReplaceAll(pairs[i], " ", ""))
		require.NoError(t, err)
		pairs[i] = string(payload)
	}
	expectEach(t, settings, pairs...)
}

func TestCBOR(t *testing.T) {
	expectHex(t, everything("format: cbor"),
		"a3 6161 fa41aa6666 6162 fb3fb999999999999a 6163 f93e00", "a=21.3 b=0.1 c=1.5",
		"a3 01 20 01 f5 6173 82 6178 f7", "1=-1 1=1 s.0='x' !empty_value",
		"bf 6161 9f 01 02 ff 6162 7f 6161 6162 ff ff", "a.0=1 a.1=2 b='ab'",
		"d9d9f7 a2 627473 c1fb41da13b85fc7df3b 6176 07", "v=7@-0.877",
		"a2 627473 c074"+hex.EncodeToString([]byte("2025-06-15T15:06:39Z"))+"6176 07", "v=7@-1",
		"a2 6161 c48221196ab3 6162 3bffffffffffffffff", "a=273.15 b=-1.8446744073709552e+19",
		"a1 6161 1b0020000000000001", "a=9.007199254740992e+15'9007199254740993'",
		"a4 6161 420001 6162 f97e00 6163 61ff 6164 00", "d=0 !unsupported_type !not_a_number !bad_text",
		"a4 6161 c48101 6162 c48221f6 6163 c483210102 6164 00", "d=0 !unsupported_type !unsupported_type !unsupported_type",
		"a1616101 a1616102", "a=1 a=2",
		"18 2a", "value=42",
		"", "!empty_payload",
		"a2 6161 01", "!invalid_payload",
		"a1 80 01", "!invalid_payload",
		"a1 6161 01 00", "!invalid_payload",
		"32 31 2e 35", "!invalid_payload",
		strings.Repeat("81", 64)+"01", strings.Repeat("0.", 63)+"0=1",
		strings.Repeat("81", 65)+"01", "!too_large",
		"9a000186a1"+strings.Repeat("01", 100_001), "!too_large")
}

func TestMessagePack(t *testing.T) {
	expectHex(t, everything("format: msgpack"),
		"83 a161 ca41aa6666 a162 cb3fb999999999999a a163 d1ff00", "a=21.3 b=0.1 c=-256",
		"83 01 ff 01 c3 a173 92 a178 c0", "1=-1 1=1 s.0='x' !empty_value",
		"82 a27473 d6ff684ee17f a176 cfffffffffffffffff", "v=1.8446744073709552e+19'18446744073709551615'@-1",
		"82 a27473 d7ff77359400684ee17f a176 07", "v=7@-0.5",
		"83 a161 c4020001 a162 d40501 a163 00", "c=0 !unsupported_type !unsupported_type",
		"92 81a16101 81a16102", "a=1 a=2",
		"82 a161 01", "!invalid_payload",
		"81 a161 c1", "!invalid_payload",
		"81 90 01", "!invalid_payload",
		"7b 22 61 22 3a 31 7d", "!invalid_payload",
		strings.Repeat("91", 65)+"01", "!too_large",
		"dd000186a1"+strings.Repeat("01", 100_001), "!too_large")
}

func TestProtobuf(t *testing.T) {
	expectEach(t, protoRoute("message M { float t = 1; sint32 n = 2; optional bool door = 3; }", "mill.M"),
		"\x0d\x66\x66\xaa\x41", "t=21.3 n=0",
		varint(2, 3)+varint(3, 0), "t=0 n=-2 door=0",
		"", "t=0 n=0",
		varint(2, 2)+varint(9, 1), "t=0 n=1 !unknown_alias",
		varint(1, 21), "!invalid_payload",
		varint(2, 1<<32), "!invalid_payload",
		"\x0d\x66", "!invalid_payload",
		`{"t":1}`, "!invalid_payload")
	expectEach(t, protoRoute("message M { uint32 n = 1; }", "M", `skip: ["9"]`), varint(1, 4)+varint(9, 1), "n=4")

	deep := varint(5, 1)
	for range 70 {
		deep = nested(8, deep)
	}
	expectEach(t, protoRoute(pumpSchema, "Pump"),
		nested(1, varint(1, 1749999999), varint(2, 500_000_000))+nested(2, "\x01\x02"), "steps.0=-1@-0.5 steps.1=1@-0.5",
		nested(3, nested(1, "b"), varint(2, 2))+nested(3, nested(1, "a")), "hours.a=0 hours.b=2",
		nested(4, nested(1, nested(1, "on"), nested(2, varint(4, 1))))+nested(6), "extra.on=1 load=0",
		varint(5, 1)+nested(8, varint(5, 7))+nested(9, "dry"), "mode='RUN' spare.mode=7 cause='dry'",
		nested(7, "\x00")+varint(10, 0), "clear=0 !unsupported_type",
		nested(3, nested(1, "a"), "\x15\x66\x66\xaa\x41"), "!invalid_payload",
		nested(2, "\x01\x80\x80\x80\x80\x10"), "!invalid_payload",
		nested(6, varint(1, 1<<64-2)), "load=-2",
		nested(6, varint(1, 1<<32-2)), "load=-2",
		nested(6, varint(1, 1750000000000)), "!invalid_payload",
		deep, "!too_large",
		strings.Repeat(nested(11), 400_000), "!too_large",
		nested(2, strings.Repeat("\x01", 100_001)), "!too_large")
}

func TestByteLayouts(t *testing.T) {
	for field, payloadAndValue := range map[string][2]string{
		"type: i8":                      {"fe", "-2"},
		"type: u16le":                   {"3412", "4660"},
		"type: i16be":                   {"ff38", "-200"},
		"type: i32le":                   {"ffffff7f", "2.147483647e+09"},
		"type: u32be, swap_words: true": {"0002 0001", "65538"},
		"type: u32le, swap_words: true": {"0100 0200", "65538"},
		"type: i64be":                   {"ffffffffffffffff", "-1"},
		"type: f32le":                   {"6666aa41", "21.3"},
		"type: f64be, swap_words: true": {"999a 9999 9999 3fb9", "0.1"},
		"type: u16be, bit: 9":           {"0200", "1"},
		"type: u16le, bit: 9":           {"0200", "0"},
	} {
		expectHex(t, everything("format: bytes, layout: [{name: x, at: 1, "+field+"}]"),
			"00"+payloadAndValue[0], "x="+payloadAndValue[1])
	}
	expectHex(t, everything("format: bytes, layout: [{name: a, at: 0, type: u16be}, {name: b, at: 2, type: f32be}]"),
		"0000 0000", "a=0 !missing_field",
		"1f8b 7fc00000", "a=8075 !not_a_number",
		"2020 00000000 ff", "a=8224 b=0",
		"", "!empty_payload")
}

func TestDelimitedText(t *testing.T) {
	expectEach(t, everything(`format: csv, columns: [ts, kg, lot], separator: ";", decimal: ","`),
		"\ufeffts;kg;lot\r\n1749999999;4,5;007\r\n\r\n1749999998; 5 ; \"a;b\";\r\n",
		"kg=4.5'4,5'@-1 lot=7'007'@-1 kg=5@-2 lot='a;b'@-2",
		"1749999999;1;\"x\r1749999998;2;y", "kg=2@-2 lot='y'@-2 !invalid_payload",
		"1749999999;1;x;y", "!invalid_payload",
		"1749999999;1", "kg=1@-1 !missing_field",
		"ts;kg;lot\n", "!empty_payload",
		"TS;Kg;Lot\n1749999999;1;2", "kg=1@-1 lot=2@-1",
		"ts;lot;kg\n1749999999;1;2\nts;kg;lot\n1749999998;3;4", "kg=3@-2 lot=4@-2 !invalid_payload !invalid_payload",
		strings.Repeat("1749999999;1;2\n", 40_000), "!too_large")
	expectEach(t, everything(`format: csv, columns: [a, b, c], separator: tab, nulls: skip`), "\t2\t", "b=2")
	expectEach(t, everything(`format: csv, columns: [id, b], separator: " ", device: "{.id}"`), " p1   2 ", "p1|b=2")
}

func TestALengthFieldAllocatesNothing(t *testing.T) {
	for settings, payloads := range map[string][]string{
		everything("format: cbor"):     {"\x9a\x7f\xff\xff\xf0", "\x7a\x7f\xff\xff\xf0", "\xba\x7f\xff\xff\xf0"},
		everything("format: msgpack"):  {"\xdd\x7f\xff\xff\xf0", "\xdb\x7f\xff\xff\xf0", "\xc9\x7f\xff\xff\xf0\x01"},
		protoRoute(pumpSchema, "Pump"): {"\x12\xf0\xff\xff\xff\x07", "\x4a\xf0\xff\xff\xff\x07"},
	} {
		s := newStream(t, settings)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		for _, payload := range payloads {
			s.expect("mill/saw", payload, "!invalid_payload")
		}
		runtime.ReadMemStats(&after)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(100<<20), settings)
	}
}

func TestABinaryPayloadSuggestsAFormat(t *testing.T) {
	s := newStream(t, "")
	for payload, advice := range map[string]string{
		"\x12\x34": "format: bytes", samples["cbor-ten"].payload: "format: cbor", "\x81\xa1a\x2a": "format: msgpack",
	} {
		assert.Contains(t, s.expect("mill/saw", payload, "!bad_text").DeadLetters[0].Reason, advice)
	}
	assert.Equal(t, "cbor", RecogniseFormat(&model.Message{Payload: []byte(samples["cbor-ten"].payload)}))
	s.expect("mill/saw", "0104012345\x1d21AB", "value='0104012345\x1d21AB'")
	s.expect("mill/saw", "\x1b[32mOK\x1b[0m", "value='\x1b[32mOK\x1b[0m'")
	expectEach(t, everything("signals: {value: {type: text}}"), "\x02A\x03", "value='\x02A\x03'")
}

func TestKeysOfFormatsAreChecked(t *testing.T) {
	for settings, problem := range map[string]string{
		everything("format: bytes"):                                                         "needs a layout",
		everything("format: bytes, layout: [{name: a, type: u8}]"):                          "place of its first byte",
		everything("format: bytes, layout: [{name: a, at: 0, type: u16}]"):                  "followed by be or le",
		everything("format: bytes, layout: [{name: a, at: 0, type: u8, bit: 8}]"):           "to 7",
		everything("format: bytes, layout: [{name: a, at: 0, type: u8, swap_words: true}]"): "no two words",
		everything("layout: [{name: a, at: 0, type: u8}]"):                                  "without format: bytes",
		everything("format: csv, columns: [a, a]"):                                          "a name of its own",
		everything("format: csv, columns: [a], separator: ab"):                              "one character",
		everything("format: cbor, encoding: latin1"):                                        "no effect",
		everything("format: protobuf"):                                                      "needs a schema",
		protoRoute("message Pump {}", "mill.Pmp"):                                           `did you mean "mill.Pump"`,
	} {
		_, err := Compile(rulesOf(t, settings))
		assert.ErrorContains(t, err, problem)
	}
}

func TestStringsOfLineProtocol(t *testing.T) {
	expectEach(t, everything("format: influx"),
		`m s="a\nb\tc\\n\x",t\n=1`, "m|s='a\nb\tc\\n\\x' m|t\\n=1",
		"m s=\"a\n\\\"b\nm x=9\",u=\"\nc\" 1749999999\nm x=1", "m|s='a\n\"b\nm x=9'@-1 m|u='\nc'@-1 m|x=1",
		"m s=\"lost\nm t=\"b\"\nm x=1", "m|t='b' m|x=1 !invalid_payload")
	r := newStream(t, everything("format: influx")).send("a", "m s=\"a\nb\"\nbad")
	assert.Contains(t, r.DeadLetters[0].Reason, "line 3")
	r = newStream(t, everything("format: influx")).send("a", strings.Repeat("m\",b=1 s=\"\n", 20_000))
	assert.Len(t, r.DeadLetters, 20_000)
}

func TestSenML(t *testing.T) {
	expectEach(t, everything("format: senml"),
		`[{"bn":"a/","bt":1749999990.1,"bv":0.1,"bs":5},{"n":"x","t":0.2,"v":0.2,"s":1,"other":1},{"bn":"b","bu":"V",`+
			`"vb":true}]`,
		"a/x=0.3@-9.7 a/x.sum=6@-9.7 b[V]=1@-9.9",
		`[{"n":"x","t":-2.5,"vs":"on"},{"n":"y","v":1}]`, "x='on'@-2.5 y=1",
		`[{"n":"a","v":1,"new_":1},{"n":"b","vd":"AA"},{"n":"c"},{"n":"d","v":null},{"n":"e","v":1,"t":"soon"},7]`,
		"!invalid_payload !unsupported_type !no_values !empty_value !bad_timestamp !invalid_payload",
		`[]`, "!no_values")
	facts := newStream(t, everything("format: senml")).send("a",
		`[{"bu":"V","n":"a","v":1},{"u":"A","n":"b","v":1}]`).Facts
	assert.Equal(t, []string{"V", "A"}, []string{facts[0].Unit, facts[1].Unit})
}
