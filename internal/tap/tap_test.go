package tap

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/config"
	"reckon/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestTapListensUnderItsOwnClientID(t *testing.T) {
	broker := testenv.NewMosquitto(t, testenv.MosquittoOptions{Username: "reckon", Password: "hunter2"})
	broker.Publish(testenv.Message{Topic: "plant/a", Payload: []byte("1"), Retain: true})
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	settings := config.MQTT{URL: broker.URL, ClientID: "the-worker", Topics: []string{"plant/#"}, Username: "reckon", Password: "hunter2"}
	listener, err := Open(ctx, settings)
	require.NoError(t, err)
	defer listener.Close()
	broker.Publish(testenv.Message{Topic: "other", Payload: []byte("2")}, testenv.Message{Topic: "plant/b", Payload: []byte("3")})

	for _, want := range []struct {
		payload string
		retain  bool
	}{{"1", true}, {"3", false}} {
		m, err := listener.Next(ctx)
		require.NoError(t, err)
		assert.Equal(t, want.payload, string(m.Payload))
		assert.Equal(t, want.retain, m.Retain)
	}
	options := listener.client.OptionsReader()
	assert.Regexp(t, `^reckon-try-\w{12}$`, options.ClientID())
	assert.True(t, options.CleanSession())

	settings.Password = "wrong"
	_, err = Open(ctx, settings)
	require.ErrorContains(t, err, "refused the login")

	broker.Stop()
	_, err = listener.Next(ctx)
	require.ErrorContains(t, err, "lost the connection")
	_, err = Open(ctx, settings)
	assert.ErrorContains(t, err, "cannot connect to the broker")
}
