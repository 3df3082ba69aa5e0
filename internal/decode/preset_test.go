package decode

import (
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"reckon/internal/model"
	"reckon/internal/model/rules"
)

func TestEveryPresetIsInTheSchema(t *testing.T) {
	field, _ := reflect.TypeFor[rules.Route]().FieldByName("Preset")
	assert.ElementsMatch(t, Presets(), strings.Split(field.Tag.Get("enum"), ","))
}

func TestKepware(t *testing.T) {
	const payload = `{"timestamp":1750000000000,"values":[{"id":"C.D.G.T","v":"[1,2]","q":false,"t":1749999999000},` +
		`{"id":"_System._Time","v":1},{"v":2}]}`
	s := newStream(t, "routes: [{preset: kepware}, {preset: kepware, topic: own, device: kiln}]")
	s.expect("iotgateway", payload, "C.D|G.T='[1,2]'@-1/bad _System._Time|value=1 !missing_field")
	s.expect("own", payload, "kiln|G.T='[1,2]'@-1/bad kiln|_System._Time=1 !missing_field")
	s.expect("iotgateway/write", `[{"id":"C.D.T","v":1}]`, "ignored")
}

func TestSiemens(t *testing.T) {
	const data = "site/ie/d/j/simatic/v1/app/dp/r/"
	metadata := func(name string) string {
		return `{"connections":[{"name":"A","dataPoints":[{"topic":"ie/d/j/simatic/v1/app/dp/r/A/fast",` +
			`"dataPointDefinitions":[{"id":"1","name":"` +
			name + `"}]}]},{"name":"B","dataPoints":[{"dataPointDefinitions":[{"id":"1","name":"Other"}]}]}]}`
	}
	s := newStream(t, `routes: [{preset: siemens-ie, topic: "site/#"}]`)
	s.expect(data+"A/fast", `{"vals":[{"id":"1","val":1}]}`, "!unknown_alias")
	s.expect("site/ie/m/j/simatic/v1/app/dp", metadata("Speed"), "ignored")
	r := s.expect(data+"A/fast", `{"seq":7,"vals":[{"id":1,"val":[1,"2"],"qc":1},{"id":"2","val":1}]}`,
		"app/A|Speed.0=1/uncertain app/A|Speed.1=2'2'/uncertain !unknown_alias")
	assert.Equal(t, []model.Counter{{Device: "app/A/fast", Value: 7, Modulus: 1 << 32}}, r.Counters)
	s.expect(data+"B/default", `{"records":[{"ts":"2025-06-15T15:06:39Z","vals":[{"id":"1","val":3,"qc":2}]}]}`,
		"app/B|Other=3@-1/good")
	s.expect("site/ie/m/j/simatic/v1/app/dp", metadata("Torque"), "ignored")
	s.expect(data+"A/fast", `{"vals":[{"id":"1","val":1}]}`, "app/A|Torque=1")
	s.expect("site/ie/s/j/simatic/v1/app/status", `{"seq":1}`, "ignored")
	s.expect("site/ie/d/j/simatic/v1/app/dp/w/A", `{"vals":[{"id":"1","val":1}]}`, "ignored")
}

func TestHiveMQEdge(t *testing.T) {
	expectEach(t, everything("preset: hivemq-edge"),
		`{"value":[1],"tagName":"t","timestamp":1750000000000,"metadata":{"sourceTimestamp":1749999999000,`+
			`"statusCode":{"code":2150694912}}}`, "t.0=1@-1/bad",
		`{"value":1,"timestamp":1749999998000,"metadata":null,"mqttUserProperties":[{"name":"a"}]}`, "value=1@-2",
		`{"value":1,"metadata":{"statusCode":{"code":0}}}`, "value=1/good")
}

func TestUMH(t *testing.T) {
	s := newStream(t, "routes: [{preset: umh}]")
	s.expect("umh/v1/co/a/b/_raw/x/_y", `{"timestamp_ms":1749999999,"value":1}`, "co/a/b|x._y=1@-1")
	s.expect("umh/v1/co/_analytics/shift/add", `{"start":1}`, "ignored")
	s.expect("umh/v1/co/a", `{"value":1}`, "!no_route")
}

func TestOPCUA(t *testing.T) {
	s := newStream(t, `routes: [{preset: opcua, skip: ["*.Debug"]}]`)
	const topic = "opcua/json/data/p/g"
	r := s.expect(topic, `[{"PublisherId":5,"Messages":[
		{"DataSetWriterId":"w","SequenceNumber":4294967295,"Timestamp":"2025-06-15T15:06:39Z",
		"Status":{"Code":1073741824},"Payload":{
			"a":{"Value":{"Type":"Double","Body":1},"Status":{},
				"SourceTimestamp":"0001-01-01T00:00:00Z","ServerTimestamp":"2025-06-15T15:06:38Z"},
			"b":{"UaType":6,"Value":[2],"Dimensions":[1,1]}, "c":{"Value":3,"Unit":"V","Debug":1}, "d":{}, "e":"NaN",
			"f":{"Value":4,"SourceTimestamp":"soon"}, "g":{"Value":5,"StatusCode":{"Symbol":"BadTimeout"}}}},
		{"DataSetWriterId":2,"SequenceNumber":0,"MessageType":"ua-keepalive"}]}]`,
		"5/w|a=1@-2/good 5/w|b.0=2@-1/uncertain 5/w|c.Value=3@-1/uncertain 5/w|c.Unit='V'@-1/uncertain 5/w|g=5@-1/bad "+
			"!empty_value !not_a_number !bad_timestamp")
	assert.Equal(t, []model.Counter{{Device: "5/w", Value: 1<<32 - 1, Modulus: 1 << 32},
		{Device: "5/2", Value: 1<<32 - 1, Modulus: 1 << 32}}, r.Counters)
	s.expect(topic, `{"DataSetWriterId":1,"MessageType":"ua-event","Payload":{"Severity":500}}`, "Severity=500")
	s.expect(topic, `{"Status":"running","Rpm":{"Value":1,"SourceTimestamp":"2025-06-15T15:06:39Z"}}`,
		"Status='running' Rpm=1@-1")
	s.expect(topic, `{"MessageType":"ua-data","PublisherId":"p","Messages":[{"Rpm":1}]}`, "Rpm=1")
	s.expect(topic, `{"MessageType":"ua-keyframe"}`, "!no_values")
	s.expect(topic, `{"MessageType":"ua-metadata","MetaData":{"Name":"x"}}`, "ignored")
	s.expect(topic, `{"Messages":[{"DataSetWriterId":1,"Payload":{}}]}`, "!no_values")
	s.expect("opcua/json/status/p", `{"Status":2}`, "ignored")
}

func TestTasmota(t *testing.T) {
	s := newStream(t, `routes: [{preset: tasmota}, {preset: tasmota, topic: "hall/#"}]`)
	s.expect("hall/pump/tele/SENSOR", `{"A":{"T":1}}`, "pump|A.T=1")
	s.expect("mill/stat/rpm", "1", "!no_route")
	s.expect("tele/pump/STATE", `{"Time":"2025-06-15T15:06:39","POWER":"ON"}`, "pump|POWER='ON'@-1~assumed_utc")
	s.expect("pump/tele/SENSOR", `{"A":{"T":1}}`, "pump|A.T=1")
	for _, topic := range []string{"tele/pump/LWT", "stat/pump/RESULT", "pump/cmnd/power", "pump/stat/RESULT",
		"stat/a/pump/POWER", "tasmota/discovery/AB/config"} {
		s.expect(topic, "1", "ignored")
	}
}

func TestZigbee2MQTT(t *testing.T) {
	s := newStream(t, `routes: [{preset: zigbee2mqtt}, {preset: zigbee2mqtt, topic: "home/z/#"}]`)
	s.expect("home/z/a/b", `{"lux":1,"battery":null,"last_seen":1749999999000}`, "a/b|lux=1@-1")
	s.expect("zigbee2mqtt/a/b/lux", "1", "a/b|lux=1")
	s.expect("zigbee2mqtt/a/bridge", `{"lux":1}`, "a/bridge|lux=1")
	for _, topic := range []string{"zigbee2mqtt/a/set/state", "zigbee2mqtt/a/get", "home/z/bridge/devices",
		"zigbee2mqtt/a/availability"} {
		s.expect(topic, "1", "ignored")
	}
}

func TestShelly(t *testing.T) {
	s := newStream(t, "routes: [{preset: shelly}]")
	s.expect("a/b/events/rpc",
		`{"src":"s","method":"NotifyStatus","params":{"ts":1749999999.75,"em:0":{"id":0,"aenergy":{"total":2,`+
			`"minute_ts":1}}}}`,
		"s|em:0.aenergy.total=2@-0.25")
	s.expect("a/b/events/rpc", `{"src":"s","method":"NotifyEvent","params":{"events":[{"event":"push"}]}}`, "ignored")
	s.expect("a/b/online", "true", "ignored")
	s.expect("a/b/status/em:0", `{"id":0}`, "ignored")
	s.expect("mill/saw/status/rpm", "1", "!no_route")
}

func TestLoRaWAN(t *testing.T) {
	s := newStream(t, "routes: [{preset: ttn}, {preset: chirpstack}]")
	r := s.expect("v3/app/devices/d/up",
		`{"end_device_ids":{"device_id":"d"},"uplink_message":{"decoded_payload":{"time":5}}}`, "d|time=5")
	assert.Equal(t, []model.Counter{{Device: "d", Modulus: 1 << 32, Restart: true}}, r.Counters)
	r = s.expect("application/1/device/ab/event/up", `{"deviceInfo":{"deviceName":"d"},"fCnt":3}`, "ignored")
	assert.Equal(t, []model.Counter{{Device: "d", Value: 3, Modulus: 1 << 32}}, r.Counters)
	for _, topic := range []string{"v3/app/devices/d/down/queued", "application/1/device/ab/event/txack",
		"application/1/device/ab/command/down"} {
		s.expect(topic, "{}", "ignored")
	}
}

func TestTelegrafAndLineProtocol(t *testing.T) {
	expectEach(t, everything("preset: telegraf"),
		`{"name":"m","tags":{"z":"1","a":"2"},"fields":{"x":1},"timestamp":1749999999}`, "m,a=2,z=1|x=1@-1",
		`{"metrics":[]}`, "!no_values", "1", "!missing_field")
	expectEach(t, everything("format: influx"),
		`m\ 1,z=a\,b,k\=y=1 a\ b=-1.5e1,i=-3i,u=4u,b=T,s="a\\ \"b\",c=d" 1749999999000000000`,
		`m 1,k=y=1,z=a,b|a b=-15@-1 m 1,k=y=1,z=a,b|i=-3@-1 m 1,k=y=1,z=a,b|u=4@-1 m 1,k=y=1,z=a,b|b=1@-1 m 1,k=y=1,z=a,`+
			`b|s='a\ "b",c=d'@-1`,
		"m s=\"open\r\nm\nm,t x=1\nm x=1 soon\nm x=1.5i\nm x=0x1\n\nm x=NaN,y=2,z=\"\" 1749999999\r\n",
		"m|y=2@-1"+strings.Repeat(" !invalid_payload", 6)+" !not_a_number !empty_value",
		"# only a comment", "ignored")
	expectEach(t, everything(`format: influx, device: "{.tags.host}", signal: "{.name}", skip: [y]`),
		"cpu,host=h x=1,y=2", "h|cpu.x=1")
}

func TestRecognise(t *testing.T) {
	for _, c := range []struct {
		topic, payload, want string
		needsTopic           bool
	}{
		{"spBv1.0/g/NDATA/n", "", "sparkplug", false}, {"site/spBv1.0/g/NDATA/n", "", "sparkplug", true},
		{"tele/a/SENSOR", "{}", "tasmota", false},
		{"kep", `{"values":[{"id":"a.b.c","v":1}]}`, "kepware", true},
		{"t", `{"name":"m","tags":{},"fields":{}}`, "telegraf", true},
		{"mill/saw", `{"value":1}`, "", false}, {"mill/saw/online", "true", "", false},
	} {
		name, needsTopic := Recognise(&model.Message{Topic: c.topic, Payload: []byte(c.payload)})
		assert.Equal(t, c.want, name, c.topic)
		assert.Equal(t, c.needsTopic, needsTopic, c.topic)
	}
}

func TestOPCUARequiresFieldsByName(t *testing.T) {
	expectEach(t, everything("preset: opcua, require: [Rpm]"),
		`{"Payload":{"Rpm":1}}`, "Rpm=1", `{"Rpm":2}`, "Rpm=2", `{"Payload":{"Amps":1}}`, "!missing_field")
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
