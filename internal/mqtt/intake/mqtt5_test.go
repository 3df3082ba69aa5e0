package intake

import (
	"bytes"
	"path"
	"reflect"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/eclipse/paho.golang/paho"
	"github.com/stretchr/testify/require"

	"reckon/internal/config"
	"reckon/internal/model"
	"reckon/internal/mqtt/broker"
	"reckon/internal/store/storetest"
	"reckon/internal/test/testenv"
)

// runAgain runs tests as subtests, whose rigs take their version from t's name.
func runAgain(t *testing.T, tests ...func(*testing.T)) {
	t.Parallel()
	for _, test := range tests {
		t.Run(path.Ext(runtime.FuncForPC(reflect.ValueOf(test).Pointer()).Name())[len(".Test"):], test)
	}
}

// TestExtendedMQTT5KeepsTheOtherPromises runs more of the tests under MQTT 5.
func TestMQTT5KeepsTheMainPromises(t *testing.T) {
	runAgain(t, TestLandsEveryMessageAsItCame, TestNothingIsAckedBeforeItsCommit, TestLostSessionIsAGapAndIsMadeAnew,
		TestWatcherAndStandbyLeaveASessionThatGoesByLogin)
}

var sampleProperties = &paho.PublishProperties{
	ContentType: "text/plain", ResponseTopic: "reply", CorrelationData: []byte{0, 255}, PayloadFormat: new(byte(1)),
	User: paho.UserProperties{{Key: "site", Value: `"Nörd"`}, {Key: "line", Value: ""}, {Key: "site", Value: "2"}},
}

const sampleJSON = `{"payload_format_indicator":1,"content_type":"text/plain","response_topic":"reply",` +
	`"correlation_data_base64":"AP8=","user":[["site","\"Nörd\""],["line",""],["site","2"]]}`

func (r *rig) landedProperties() []string {
	return storetest.Column[string](r.db, `SELECT coalesce(properties, 'none') FROM reckon.landing ORDER BY id`)
}

func TestMQTT5LandsProperties(t *testing.T) {
	r := newRig(t, testenv.MosquittoOptions{})
	r.start()
	r.broker.Publish(numbered(0, 1)...)
	testenv.Publish5(t, r.broker.Address, sampleProperties, numbered(1, 2)...)
	r.broker.Publish(numbered(2, 3)...)
	r.requireEachOnce(3)
	require.Equal(t, []string{"none", sampleJSON, "none"}, r.landedProperties())
}

func TestSwitchingVersionsKeepsTheQueue(t *testing.T) {
	r := newRig(t, testenv.MosquittoOptions{Window: 20})
	r.start().stop()
	for round, version := range []string{config.MQTT5, config.MQTT311, config.MQTT5} {
		r.broker.Publish(numbered(round*500, (round+1)*500)...)
		r.broker.Stop()
		r.broker.Start()
		r.settings.Version = version
		in := r.start()
		r.requireEachOnce((round + 1) * 500)
		in.stop()
		require.Equal(t, version == config.MQTT5, in.Status().Commits < 500/20, "only MQTT 5 widens the window")
	}
	require.Empty(t, r.gaps())
}

func TestMQTT5MendsASessionAtOnceAndBringsNoRetainedMessageTwice(t *testing.T) {
	r := newRig(t, testenv.MosquittoOptions{})
	r.settings.Topics = []string{"plant/#", "extra/#"}
	r.limits.unheard = 10 * testenv.Patience
	r.broker.Publish(testenv.Message{Topic: "plant/kept", Payload: []byte("kept"), Retain: true})
	in := r.start()
	r.awaitPayload("kept")
	in.stop()
	stranger, err := broker.Connect(t.Context(), r.settings, broker.Options{ClientID: r.settings.ClientID})
	require.NoError(t, err)
	require.NoError(t, stranger.Unsubscribe(t.Context(), []string{"extra/#"}))
	stranger.Close()
	r.broker.Publish(testenv.Message{Topic: "extra/kept", Payload: []byte("extra"), Retain: true})

	r.start()
	r.awaitPayload("extra")
	require.Equal(t, []string{"plant/kept", "extra/kept"},
		storetest.Column[string](r.db, `SELECT topic FROM reckon.landing ORDER BY id`))
}

func TestMQTT5TakeoverIsAGapAtOnce(t *testing.T) {
	r := newRig(t, testenv.MosquittoOptions{Config: []string{"sys_interval 1"}})
	in := r.start()
	r.awaitCounter()
	stranger, err := broker.Connect(t.Context(), r.settings, broker.Options{ClientID: r.settings.ClientID})
	require.NoError(t, err)
	stranger.Close()
	require.Contains(t, r.awaitTaken(), "The broker said")
	in.awaitLog("the broker's reason is session taken over")
}

// Mosquitto cannot be made to give such a reason, so it takes the place of a message on its way.
func TestMQTT5OtherReasonsAreToldAndAreNoStranger(t *testing.T) {
	r := newRig(t, testenv.MosquittoOptions{Config: []string{"sys_interval 1"}})
	var told atomic.Int64
	r.settings.URL = "tcp://" + testenv.NewRelay(t, r.broker.Address, func() (testenv.Tamper, testenv.Tamper) {
		return testenv.Untouched, func(chunk []byte) []byte {
			if at := bytes.Index(chunk, []byte("\x00\x07plant/0")); at >= 2 && told.Add(1) <= evictionsForAGap {
				return append(chunk[:at-2], "\xe0\x09\x97\x07\x1f\x00\x04full"...)
			}
			return chunk
		}
	}).Address
	in := r.start()
	r.awaitCounter()
	r.broker.Publish(numbered(0, 1)...)
	r.requireEachOnce(1)
	require.Contains(t, in.log.String(), `the broker's reason is quota exceeded, \"full\"`)
	require.Empty(t, r.gaps())
}

func TestPropertiesThatCannotBeShownExactlyKeepTheirBytes(t *testing.T) {
	const user = "\x26\x00\x01k\x00\x01v"
	for raw, want := range map[string]model.Properties{
		"\x0b\x81\x01":                "",
		"\x02\x00\x00\x01\x00" + user: `{"message_expiry_interval":256,"user":[["k","v"]]}`,
		"\x03\x00\x01\xff":            `{"content_type":"\\xff","raw_base64":"AwAB/w=="}`,
		"\x01\x01\x01\x00":            `{"payload_format_indicator":1,"raw_base64":"AQEBAA=="}`,
		user + "\x7f":                 `{"raw_base64":"JgABawABdn8=","user":[["k","v"]]}`,
		"\x26\x00\x01k\xff\xff":       `{"raw_base64":"JgABa///"}`,
	} {
		require.Equal(t, want, parseProperties([]byte(raw)), "%q", raw)
	}
	many := parseProperties([]byte(strings.Repeat(user, model.MaxUserProperties+1)))
	require.Equal(t, model.MaxUserProperties, strings.Count(string(many), `["k","v"]`))
	require.Contains(t, many, "raw_base64")
}

func TestARedeliveryHasTheSameUserProperties(t *testing.T) {
	delivery := func(id uint16, properties model.Properties) *publish {
		return &publish{id: id, dup: true, Message: model.Message{Topic: "plant/doors", QoS: 1, Properties: properties}}
	}
	g, landed := &group{}, unacked{}
	g.add(delivery(1, `{"user":[["door","north"]]}`), false)
	g.add(delivery(2, `{"message_expiry_interval":60,"user":[["door","south"]]}`), false)
	landed.remember(g)
	require.False(t, landed.repeats(delivery(1, `{"user":[["door","east"]]}`)))
	require.True(t, landed.repeats(delivery(2, `{"message_expiry_interval":57,"user":[["door","south"]]}`)))
}
