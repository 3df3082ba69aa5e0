package intake

import (
	"bytes"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/internal/store/landing"
	"reckon/internal/store/pg"
	"reckon/internal/store/storetest"
	"reckon/internal/store/streams"
	"reckon/internal/test/testenv"
)

func TestTopicsThatLeftTheConfigAreUnsubscribed(t *testing.T) {
	r := newRig(t, testenv.MosquittoOptions{})
	r.settings.Topics = []string{"old/#", "kept/#"}
	r.start().stop()
	r.broker.Publish(testenv.Message{Topic: "old/queued"})
	r.settings.Topics = []string{"kept/#", "new/#"}
	r.start()
	r.broker.Publish(testenv.Message{Topic: "old/late"}, testenv.Message{Topic: "kept/a"},
		testenv.Message{Topic: "new/a", Payload: []byte("last")})
	r.awaitPayload("last")

	require.Equal(t, []string{"old/queued", "kept/a", "new/a"},
		storetest.Column[string](r.db, `SELECT topic FROM reckon.landing ORDER BY id`))
	require.Equal(t, r.settings.Topics, storetest.Value[[]string](r.db, `SELECT filters FROM reckon.intake_sessions`))
}

func TestANewStreamDoesNotInheritTheTopicsOfADroppedOne(t *testing.T) {
	r := newRig(t, testenv.MosquittoOptions{})
	r.settings.Topics = []string{"old/#"}
	in := r.start()
	r.broker.Publish(testenv.Message{Topic: "old/a", Payload: []byte("first"), QoS0: true})
	r.awaitPayload("first")
	in.stop()
	require.NoError(t, r.db.Write(t.Context(), func(tx pg.Tx) error { return streams.Remove(t.Context(), tx, "plant") }))

	r.settings.Topics = []string{"new/#"}
	r.start()
	r.broker.Publish(testenv.Message{Topic: "old/b"}, testenv.Message{Topic: "new/a", Payload: []byte("last")})
	r.awaitPayload("last")
	require.Equal(t, []string{"new/a"}, storetest.Column[string](r.db, `SELECT topic FROM reckon.landing`))
	require.Empty(t, r.gaps(), "the time before a stream existed is no absence")
}

func TestLostSessionIsAGapAndIsMadeAnew(t *testing.T) {
	r := newRig(t, testenv.MosquittoOptions{})
	in := r.start()
	require.Empty(t, r.gaps(), "the first session is not a lost one")
	r.broker.Wipe()
	r.broker.Start()
	in.awaitLog("session_lost")

	r.broker.Publish(numbered(0, 10)...)
	r.requireEachOnce(10)
	require.Equal(t, []string{"session_lost"}, r.gaps())
}

func TestAnyAbsenceIsAGapAtQoS0(t *testing.T) {
	r := newRig(t, testenv.MosquittoOptions{})
	in := r.start()
	r.broker.Publish(testenv.Message{Topic: "plant/a", Payload: []byte("once"), QoS0: true})
	r.awaitPayload("once")
	r.broker.Stop()
	testenv.Eventually(t, "an open gap", func() bool { return len(r.gaps()) > 0 })
	require.Equal(t, []string{"intake_down (open)"}, r.gaps())
	r.broker.Start()
	in.await(Connected)
	require.Equal(t, []string{"intake_down"}, r.gaps())

	in.stop()
	away := time.Now()
	r.start()
	require.Equal(t, []string{"intake_down", "intake_down"}, r.gaps())
	require.EqualValues(t, 1, r.db.Int(`SELECT count(*) FROM reckon.gaps WHERE $1 BETWEEN started_at AND ended_at`, away))
}

func TestWhichAbsencesAreGaps(t *testing.T) {
	now := time.Now()
	brief, long := now.Add(-5*time.Second), now.Add(-time.Hour)
	for name, c := range map[string]struct {
		absence landing.Absence
		kind    string
	}{
		"brief":                   {landing.Absence{Since: &brief}, ""},
		"brief, at QoS 0":         {landing.Absence{Since: &brief, QoS0: true, Counted: true}, landing.GapIntakeDown},
		"long, with drops told":   {landing.Absence{Since: &long, Counted: true}, ""},
		"long, with drops untold": {landing.Absence{Since: &long}, landing.GapIntakeDown},
	} {
		c.absence.Now = now
		require.Equal(t, c.kind, lossAfterReturn(c.absence).Kind, name)
	}
}

func TestDowngradedSubscriptionIsAFault(t *testing.T) {
	r := newRig(t, testenv.MosquittoOptions{Config: []string{"max_qos 0"}})
	in, err := r.launch()
	require.ErrorContains(t, err, `only QoS 0 for "plant/#"`)
	require.ErrorContains(t, in.Status().Err(), "allow QoS 1")
}

// Mosquitto's access file grants every subscription, so its answer is changed on the way.
func TestRefusedSubscriptionIsAFaultAndTheOthersGoOn(t *testing.T) {
	r := newRig(t, testenv.MosquittoOptions{})
	r.settings.Topics = []string{"secret/#", "plant/#"}
	r.settings.URL = "tcp://" + testenv.NewRelay(t, r.broker.Address, func() (testenv.Tamper, testenv.Tamper) {
		return testenv.Untouched, func(chunk []byte) []byte {
			chunk = bytes.Replace(chunk, []byte{0x90, 4, 0, 1, 0, 1}, []byte{0x90, 4, 0, 1, 0, 0x87}, 1) // MQTT 5's.
			return bytes.Replace(chunk, []byte{0x90, 3, 0, 1, 1}, []byte{0x90, 3, 0, 1, 0x80}, 1)
		}
	}).Address
	in, err := r.launch()
	require.ErrorContains(t, err, `refused the subscription to "secret/#"`)
	r.broker.Publish(numbered(0, 10)...)
	r.requireEachOnce(10)
	require.Error(t, in.Status().Err())
}

func TestOnlyWhatTheSessionLacksIsSubscribed(t *testing.T) {
	r := newRig(t, testenv.MosquittoOptions{})
	r.broker.Publish(testenv.Message{Topic: "plant/kept", Payload: []byte("1"), Retain: true},
		testenv.Message{Topic: "new/kept", Payload: []byte("1"), Retain: true})
	in := r.start()
	testenv.Eventually(t, "the retained message", func() bool { return in.Status().Messages == 1 })
	in.stop()
	// A worker died after it had recorded a filter, and before it had subscribed.
	r.db.Exec(`UPDATE reckon.intake_sessions SET filters = filters || '{new/#}'`)
	r.settings.Topics = []string{"plant/#", "new/#"}
	r.start()
	r.broker.Publish(testenv.Message{Topic: "plant/live", Payload: []byte("last")})
	r.awaitPayload("last")
	require.Equal(t, []string{"plant/kept", "new/kept", "plant/live"},
		storetest.Column[string](r.db, `SELECT topic FROM reckon.landing ORDER BY id`))
}

func TestNewClientIDIsAGap(t *testing.T) {
	r := newRig(t, testenv.MosquittoOptions{})
	r.start().stop()
	r.settings.ClientID = "renamed"
	r.start().stop()
	r.start()
	require.Equal(t, []string{"intake_down"}, r.gaps())
	require.Contains(t, storetest.Value[string](r.db, `SELECT detail FROM reckon.gaps`), "reckon-plant at 127.0.0.1")
}
