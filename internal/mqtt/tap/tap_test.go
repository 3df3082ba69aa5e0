package tap

import (
	"bytes"
	"context"
	"strconv"
	"testing"

	"github.com/eclipse/paho.golang/paho"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/config"
	"reckon/internal/test/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestTapListensUnderItsOwnClientID(t *testing.T) {
	broker := testenv.NewMosquitto(t, testenv.MosquittoOptions{Username: "reckon", Password: "hunter2"})
	broker.Publish(testenv.Message{Topic: "plant/a", Payload: []byte("1"), Retain: true})
	ctx, cancel := context.WithTimeout(t.Context(), testenv.Patience)
	defer cancel()
	settings := config.MQTT{
		URL: broker.URL, ClientID: "the-worker", Topics: []string{"plant/#"}, Username: "reckon", Password: "hunter2",
	}
	listener, err := Open(ctx, settings, 0)
	require.NoError(t, err)
	defer listener.Close()
	twin, err := Open(ctx, settings, 0) // Under one client id, this would throw the first off.
	require.NoError(t, err)
	twin.Close()
	broker.Publish(testenv.Message{Topic: "other", Payload: []byte("2")},
		testenv.Message{Topic: "plant/b", Payload: []byte("3")})

	for _, want := range []struct {
		payload string
		retain  bool
	}{{"1", true}, {"3", false}} {
		m, err := listener.Next(ctx)
		require.NoError(t, err)
		assert.Equal(t, want.payload, string(m.Payload))
		assert.Equal(t, want.retain, m.Retain)
	}

	settings.Password = "wrong"
	_, err = Open(ctx, settings, 0)
	require.ErrorContains(t, err, "refused the login")

	broker.Stop()
	_, err = listener.Next(ctx)
	require.ErrorContains(t, err, "lost the connection")
	_, err = Open(ctx, settings, 0)
	assert.ErrorContains(t, err, "correct --mqtt")
}

func TestRetainedMessagesDoNotHoldUpTheNextSubscription(t *testing.T) {
	broker := testenv.NewMosquitto(t, testenv.MosquittoOptions{})
	retained := []testenv.Message{{Topic: "b", Payload: []byte("1"), Retain: true}}
	for i := range 100 * queueLength {
		retained = append(retained, testenv.Message{Topic: "a/" + strconv.Itoa(i), Payload: []byte("1"), Retain: true})
	}
	broker.Publish(retained...)
	ctx, cancel := context.WithTimeout(t.Context(), testenv.Patience)
	defer cancel()
	listener, err := Open(ctx, config.MQTT{URL: broker.URL, Topics: []string{"a/#", "b"}}, 0)
	require.NoError(t, err)
	defer listener.Close()
	topics := map[string]bool{}
	for range retained {
		m, err := listener.Next(ctx)
		require.NoError(t, err)
		topics[m.Topic] = true
	}
	assert.Len(t, topics, len(retained))
}

func TestTapSeesPropertiesAndFallsBackOnAnOlderBroker(t *testing.T) {
	broker := testenv.NewMosquitto(t, testenv.MosquittoOptions{})
	testenv.Publish5(t, broker.Address,
		&paho.PublishProperties{ContentType: "text/plain", User: paho.UserProperties{{Key: "site", Value: "north"}}},
		testenv.Message{Topic: "a", Payload: []byte("1"), Retain: true})
	// Mosquitto refuses a version that it does not know in the way that an older broker refuses MQTT 5.
	older := testenv.NewRelay(t, broker.Address, func() (testenv.Tamper, testenv.Tamper) {
		return func(chunk []byte) []byte {
			return bytes.Replace(chunk, []byte("MQTT\x05"), []byte("MQTT\x06"), 1)
		}, testenv.Untouched
	})
	for address, want := range map[string]string{
		broker.Address: `{"content_type":"text/plain","user":[["site","north"]]}`, older.Address: "",
	} {
		listener, err := Open(t.Context(), config.MQTT{URL: "tcp://" + address, Topics: []string{"#"}}, 0)
		require.NoError(t, err)
		m, err := listener.Next(t.Context())
		listener.Close()
		require.NoError(t, err)
		assert.EqualValues(t, want, m.Properties)
	}
	_, err := Open(t.Context(), config.MQTT{URL: "tcp://" + older.Address, Version: config.MQTT5}, 0)
	assert.ErrorContains(t, err, "does not speak MQTT 5; enable that version on its listener, or change mqtt.version")
}
