package decode

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"google.golang.org/protobuf/encoding/protowire"

	"reckon/internal/model"
)

func TestThingsBoard(t *testing.T) {
	s := newStream(t, "routes: [{preset: thingsboard}]")
	s.expect("v1/gateway/telemetry", `{"Kiln A":[{"ts":1749999999000,"values":{"t":1}},{"values":{"t":2}}],"b":[{"t":3}]}`,
		"Kiln A|t=1@-1 Kiln A|t=2 b|t=3")
	s.expect("v1/gateway/attributes", `{"Kiln A":{"firmware":"1.2"}}`, "ignored")
}

func TestPresetsSetAsideWhatHoldsNoReading(t *testing.T) {
	s := newStream(t, "routes: [{preset: ttn}, {preset: chirpstack, records: object.log}, {preset: shelly}]")
	r := s.expect("v3/a/devices/d/up", `{"end_device_ids":{"device_id":"d"},"uplink_message":{"f_cnt":2}}`, "ignored")
	assert.Equal(t, []model.Counter{{Device: "d", Value: 2, Modulus: 1 << 32}}, r.Counters)
	assert.Len(t, r.Sightings, 1)
	const up, device = "application/1/device/ab/event/up", `{"deviceInfo":{"deviceName":"d"},`
	s.expect(up, device+`"data":"","object":null}`, "ignored")
	s.expect(up, device+`"data":"","object":{}}`, "ignored")
	s.expect(up, device+`"data":"AQ=="}`, "!missing_field")
	s.expect(up, device+`"data":"AQ==","object":{"log":[{"cm":1},{"cm":2}]}}`, "d|cm=1 d|cm=2")
	s.expect("a/events/rpc", `{"src":"s","params":{"switch:0":{"timer":null,"output":true}}}`, "s|switch:0.output=1")
}

func TestOPCUAKeepsGroupsAndNodesApart(t *testing.T) {
	const messages = `"PublisherId":"p","Messages":[{"DataSetWriterId":1,"Payload":{"a":1}},` +
		`{"DataSetWriterId":2,"Payload":{"a":2}}]}`
	expectEach(t, everything("preset: opcua"),
		`[{"WriterGroupName":"g",`+messages+`,{"DataSetWriterGroup":"h",`+messages+`,{`+messages+`]`,
		"p/g/1|a=1 p/g/2|a=2 p/h/1|a=1 p/h/2|a=2 p/1|a=1 p/2|a=2",
		`[{"NodeId":"ns=2;i=1","ApplicationUri":"urn:a","DisplayName":"T",`+
			`"Value":{"Value":1,"SourceTimestamp":"2025-06-15T15:06:39Z"}},`+
			`{"NodeId":"ns=2;i=2","DisplayName":"T","Status":"BadTimeout","Value":{"Value":2}}]`,
		"urn:a|ns=2;i=1=1@-1 ns=2;i=2=2/bad",
		`{"PublisherId":"p","WriterGroupName":"g","Messages":[{"MessageType":"ua-metadata"},`+
			`{"DataSetWriterId":1,"Payload":{"a":1}}]}`,
		"p/g/1|a=1")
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

func TestSparkplugFromCarelessNodes(t *testing.T) {
	number := func(b []byte, field protowire.Number, v uint64) []byte {
		return protowire.AppendVarint(protowire.AppendTag(b, field, protowire.VarintType), v)
	}
	payload := func(time uint64, names ...string) string {
		b := number(nil, 1, time)
		for _, name := range names {
			m := number(number(number(number(nil, 2, 7), 3, 0), 4, 3), 10, 5) // alias 7, time 0, Int32, 5
			m = protowire.AppendString(protowire.AppendTag(m, 1, protowire.BytesType), name)
			b = protowire.AppendBytes(protowire.AppendTag(b, 2, protowire.BytesType), m)
		}
		return string(b)
	}
	s := newStream(t, "routes: [{preset: sparkplug}]")
	s.expect("spBv1.0/g/NBIRTH/n", payload(1749999999000, "a", "b"), "g/n|a=5@-1 g/n|b=5@-1")
	r := s.expect("spBv1.0/g/NDATA/n", payload(1749999999000, ""), "!unknown_alias")
	assert.Contains(t, r.DeadLetters[0].Reason, `both "a" and "b"`)
	s.expect("spBv1.0/g/NDATA/n", payload(1749999999, "a"), "g/n|a=5@-1")
	s.expect("spBv1.0/g/NDATA/n", payload(1749999999000000000, "a"), "g/n|a=5@-1")
	s.expect("spBv1.0/g/NDATA/n", payload(1200000000, "a"), "g/n|a=5~adjusted")
}
