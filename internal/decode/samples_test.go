package decode

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	sp "reckon/internal/decode/sparkplug"
	"reckon/internal/model"
)

// sample is a typical message of one format, after the metadata that it needs.
type sample struct{ settings, topic, payload, metadataTopic, metadata string }

const oneValue = `{"ts":1749999999250,"temp":21.5}`

var samples = map[string]sample{
	"bare": {topic: "mill/a/saw", payload: "21.5"},
	"json": {topic: "mill/a/saw", payload: oneValue},
	"gzip": {topic: "mill/a/saw", payload: gzipped(oneValue)},
	"json-ten": {topic: "mill/a/saw",
		payload: `{"ts":"2025-06-15T15:06:39.25Z","a":1,"b":2.5,"c":true,"d":"idle","e":{"x":1,"y":2,"z":3},"f":[4,5,6]}`},
	"every-key": {
		settings: everything(`when: 'kind == "r"', records: r, device: "{.d}", signal: "{.s}", value: v,
			time: t, timezone: Europe/Oslo,
			quality: q, sequence: no, require: [v], skip: ["*.x"], null_values: ["-"], decimal: ",", encoding: windows-1252,
			signals: {p.a: {type: float, scale: 0.1, max: 9}}, rules: [{check: "a < b"}]`),
		topic: "mill",
		payload: `{"kind":"r","d":"saw","no":1,"r":[{"s":"p","t":"2025-06-15 17:06:39","q":192,"v":{"a":"1,5","b":2,` +
			`"x":3}}]}`,
	},
	"cbor-ten": {settings: everything("format: cbor"), topic: "mill",
		payload: tenValues("\xab\x62ts\x1a\x68\x4e\xe1\x7f", 0x60, "\xfa")},
	"msgpack-ten": {settings: everything("format: msgpack"), topic: "mill",
		payload: tenValues("\x8b\xa2ts\xce\x68\x4e\xe1\x7f", 0xa0, "\xca")},
	"bytes-ten": {settings: everything("format: bytes, layout: " + tenFields), topic: "mill",
		payload: "\x68\x4e\xe1\x7f" + strings.Repeat(float213, 10)},
	"csv-ten": {settings: everything("format: csv, columns: [ts,a,b,c,d,e,f,g,h,i,j]"), topic: "mill",
		payload: "1749999999" + strings.Repeat(",21.3", 10)},
	"protobuf-ten": {settings: protoRoute(tenFloats, "M"), topic: "mill",
		payload: varint(11, 1749999999) + protoFloats()},
	"protobuf-nested": {settings: protoRoute(pumpSchema, "Pump"), topic: "mill", payload: nested(2, "\x01\x02") +
		nested(3, nested(1, "k"), varint(2, 1)) + nested(4, nested(1, nested(1, "a"), nested(2, varint(4, 1))))},
	"senml": {settings: everything("format: senml"), topic: "mill",
		payload: `[{"bn":"saw:","bt":1749999999,"bv":1,"n":"rpm","u":"1/min","t":0.5,"v":900,"s":4}]`},
	"influx": {settings: everything("format: influx"), topic: "mill",
		payload: `saw,line=a\ b,hall=2 rpm=900i,load=0.5,on=t,mode="cut" 1749999999000000000`},
	"telegraf": {settings: everything("preset: telegraf"), topic: "mill",
		payload: `{"metrics":[{"name":"saw","tags":{"line":"a"},"fields":{"rpm":900},"timestamp":1749999999}]}`},
	"kepware": {settings: "routes: [{preset: kepware}]", topic: "iotgateway",
		payload: `{"values":[{"id":"Mill.Saw.Rpm","v":900,"q":true,"t":1749999999000}]}`},
	"opcua": {
		settings: "routes: [{preset: opcua}]", topic: "opcua/json/data/p/g",
		payload: `{"PublisherId":"p","Messages":[{"DataSetWriterId":1,"SequenceNumber":2,` +
			`"Payload":{"Rpm":{"Value":{"Type":6,"Body":900},` +
			`"Status":{"Code":0},"SourceTimestamp":"2025-06-15T15:06:39Z"}}}]}`,
	},
	"siemens": {
		settings: "routes: [{preset: siemens-ie}]", topic: "ie/d/j/simatic/v1/app/dp/r/Saw/default",
		payload:       `{"seq":1,"vals":[{"id":"1","val":900,"ts":"2025-06-15T15:06:39Z","qc":3}]}`,
		metadataTopic: "ie/m/j/simatic/v1/app/dp",
		metadata: `{"connections":[{"name":"Saw","dataPoints":[{"topic":"d/j/x","dataPointDefinitions":[{"id":"1",` +
			`"name":"Rpm"}]}]}]}`,
	},
	"sparkplug": {
		settings: "routes: [{preset: sparkplug}]", topic: nodeData,
		payload:       varint(1, 1749999999000) + aliased(1, float(21.5)) + varint(3, 1),
		metadataTopic: nodeBirth, metadata: metric("Temp", sp.Float, varint(2, 1), float(20)),
	},
	"sparkplug-nested": {
		settings: "routes: [{preset: sparkplug}]", topic: "spBv1.0/g/DDATA/n/d",
		payload: metric("M", sp.Template, nested(18, nested(4, "Def"), metric("x", sp.Unknown, varint(10, 1)))) +
			metric("B", sp.BooleanArray, nested(16, "\x02\x00\x00\x00\x80"),
				nested(9, nested(1, "Quality"), nested(2, varint(3, 192)))) +
			metric("D", sp.DataSetType, nested(17, nested(2, "c"), varint(3, 1), nested(4, nested(1, varint(1, 1))))),
		metadataTopic: nodeBirth, metadata: metric("Def", sp.Template, nested(18, varint(5, 1), metric("x", sp.Int8))),
	},
}

func (c sample) stream(t testing.TB) *stream {
	s := newStream(t, c.settings)
	if c.metadataTopic != "" {
		s.send(c.metadataTopic, c.metadata)
	}
	return s
}

func TestSamplesAreStored(t *testing.T) {
	for name, c := range samples {
		assert.Equal(t, model.Stored, c.stream(t).send(c.topic, c.payload).Outcome, name)
	}
}

// float213 is 21.3 as a big-endian float of 32 bits.
const float213 = "\x41\xaa\x66\x66"

const tenFields = `[{name: ts, at: 0, type: u32be}, {name: a, at: 4, type: f32be}, {name: b, at: 8, type: f32be},
	{name: c, at: 12, type: f32be}, {name: d, at: 16, type: f32be}, {name: e, at: 20, type: f32be},
	{name: f, at: 24, type: f32be}, {name: g, at: 28, type: f32be}, {name: h, at: 32, type: f32be},
	{name: i, at: 36, type: f32be}, {name: j, at: 40, type: f32be}]`

const tenFloats = `message M { float a = 1; float b = 2; float c = 3; float d = 4; float e = 5; float f = 6;
	float g = 7; float h = 8; float i = 9; float j = 10; uint64 ts = 11; }`

// tenValues continues a map of CBOR or MessagePack with ten floats.
func tenValues(start string, shortText byte, float string) string {
	for key := range byte(10) {
		start += string([]byte{shortText + 1, 'a' + key}) + float + float213
	}
	return start
}

func protoFloats() (payload string) {
	for field := range byte(10) {
		payload += string([]byte{(field+1)<<3 | 5}) + "\x66\x66\xaa\x41"
	}
	return payload
}
