package intake

import (
	"bytes"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"
	"github.com/stretchr/testify/require"

	"reckon/internal/store/storetest"
	"reckon/internal/test/testenv"
)

// secondInstallation has the same broker and client id, and a database of its own.
func (r *rig) secondInstallation() *rig {
	other := rigOf(r.t, r.broker, storetest.New(r.t))
	other.settings = r.settings
	return other
}

func (r *rig) awaitTaken() (detail string) {
	r.t.Helper()
	const taken = ` FROM reckon.gaps WHERE kind = 'session_taken'`
	testenv.Eventually(r.t, "a gap", func() bool { return r.db.Int(`SELECT count(*)`+taken) > 0 })
	return storetest.Value[string](r.db, `SELECT detail`+taken)
}

func TestTwoInstallationsWithOneClientIDBothHaveAGap(t *testing.T) {
	r := newRig(t, testenv.MosquittoOptions{Config: []string{"sys_interval 1"}})
	staging := r.secondInstallation()
	r.start()
	_, _ = staging.launch() // It may be thrown off before it has subscribed.
	for _, installation := range []*rig{r, staging} {
		require.Regexp(t, `(second connection|broker said).*another program.*"reckon-plant"`, installation.awaitTaken())
		require.Equal(t, []string{"session_taken"}, installation.gaps())
	}
}

func TestStrangerThatCameOnceLeavesAGapWithTheCount(t *testing.T) {
	for name, options := range map[string]testenv.MosquittoOptions{
		"no counters":        {Config: []string{"sys_interval 0"}},
		"login as client id": {LoginAsClientID: true},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, options)
			r.settings.Username = "reckon"
			in := r.start()
			r.broker.Publish(numbered(0, 10)...)
			r.awaitPayload("9")
			in.stop()

			staging := r.secondInstallation()
			r.broker.Publish(numbered(10, 49)...)
			stranger, _ := staging.launch()
			if options.LoginAsClientID {
				// Its look for counters ends its first connection. If that left all unacked, it would have taken nothing.
				stranger.awaitLog("drop counter cannot be read")
			}
			r.broker.Publish(numbered(49, 50)...)
			staging.awaitPayload("49")
			stranger.await(Connected)
			stranger.stop()

			r.start()
			r.broker.Publish(numbered(50, 51)...)
			require.Regexp(t, `packet ids.*another program.*"reckon-plant"`, r.awaitTaken())
			r.awaitPayload("50")
			require.Equal(t, 51-r.db.Int(`SELECT count(DISTINCT payload) FROM reckon.landing`),
				r.db.Int(`SELECT missing FROM reckon.gaps`))
		})
	}
}

func TestMessagesThatARestoreLostAreNotBlamedOnAStranger(t *testing.T) {
	r := newRig(t, testenv.MosquittoOptions{})
	visit := func(installation *rig, n int) {
		in := installation.start()
		r.broker.Publish(numbered(n, n+1)...)
		installation.awaitPayload(strconv.Itoa(n))
		in.stop()
	}
	visit(r, 0)
	// The second database stands for the later state of the first, which the restore then takes away.
	other := r.secondInstallation()
	visit(other, 1)
	r.db.Exec(`INSERT INTO reckon.gap_log (stream, kind, started_at, ended_at)
		VALUES ('plant', 'database_replaced', now(), now())`)
	visit(r, 2)
	require.Equal(t, []string{"restored"}, r.gaps())

	visit(other, 3)
	visit(r, 4)
	require.ElementsMatch(t, []string{"restored", "session_taken"}, r.gaps(), "a restore explains only one jump")
}

func TestFlakyLinkAndRestartsAreNoStranger(t *testing.T) {
	r := newRig(t, testenv.MosquittoOptions{Window: 20, Config: []string{"sys_interval 1"}})
	// This cuts the session's connection alone, and loses a message on its way.
	var cuts atomic.Int64
	relay := testenv.NewRelay(t, r.broker.Address, func() (testenv.Tamper, testenv.Tamper) {
		return testenv.Untouched, func(chunk []byte) []byte {
			if n := cuts.Load(); n < 4 && bytes.Contains(chunk, []byte("plant/"+strconv.Itoa(int(n+1)*100))) {
				cuts.Add(1)
				return nil
			}
			return chunk
		}
	})
	r.settings.URL = "tcp://" + relay.Address
	in := r.start()
	r.awaitCounter()
	r.broker.Publish(numbered(0, 500)...)
	r.awaitPayload("499")
	require.Greater(t, cuts.Load(), int64(2))
	in.stop()

	in = r.start()
	for range 3 {
		before := in.Status().Connections
		relay.Cut()
		testenv.Eventually(t, "a new connection", func() bool { return in.Status().Connections > before })
	}
	r.broker.Stop()
	r.broker.Start()
	r.broker.Publish(numbered(500, 510)...)
	r.awaitPayload("509")
	require.Empty(t, r.gaps())
}

func TestDropsBeforeARestartAreNoStranger(t *testing.T) {
	r := newRig(t, testenv.MosquittoOptions{Window: 5, QueueLimit: 10, Config: []string{"sys_interval 1"}})
	in := r.start()
	r.awaitNoDrops()
	in.stop()
	r.broker.Publish(numbered(0, 100)...)
	in = r.start()
	r.awaitPayload("9")
	in.awaitLog("broker_dropped")
	in.stop()

	r.start()
	r.broker.Publish(numbered(100, 101)...)
	r.awaitPayload("100")
	require.Equal(t, []string{"broker_dropped"}, r.gaps())
}

func TestWatcherAndStandbyLeaveASessionThatGoesByLogin(t *testing.T) {
	r := newRig(t, testenv.MosquittoOptions{LoginAsClientID: true})
	r.settings.Username = "reckon"
	in := r.start()
	in.awaitLog("drop counter cannot be read")
	in.await(Connected)
	in.stop()
	r.broker.Publish(numbered(0, 500)...)

	in = r.start()
	r.requireEachOnce(500)
	require.EqualValues(t, 1, in.Status().Connections, "the watcher tried again")
	r.start()
	r.broker.Publish(numbered(500, 501)...)
	r.awaitPayload("500")
	in.await(Connected)
	require.LessOrEqual(t, in.Status().Connections, int64(2))
	require.Empty(t, r.gaps())
}

func TestFilterThatTheSessionLacksIsFoundByItsSilence(t *testing.T) {
	r := newRig(t, testenv.MosquittoOptions{})
	r.settings.Topics = []string{"plant/#", "extra/#"}
	r.broker.Publish(testenv.Message{Topic: "plant/kept", Payload: []byte("kept"), Retain: true})
	in := r.start()
	r.awaitPayload("kept")
	in.stop()
	stranger := mqtt.NewClient(mqtt.NewClientOptions().
		AddBroker(r.broker.URL).SetClientID(r.settings.ClientID).SetCleanSession(false).SetAutoReconnect(false))
	require.True(t, stranger.Connect().WaitTimeout(testenv.Patience))
	require.True(t, stranger.Unsubscribe("extra/#").WaitTimeout(testenv.Patience))
	stranger.Disconnect(1000)
	r.broker.Publish(testenv.Message{Topic: "plant/live"},
		testenv.Message{Topic: "extra/kept", Payload: []byte("extra"), Retain: true})

	r.limits.unheard = 2 * time.Second
	r.start()
	r.awaitPayload("extra")
	require.Equal(t, []string{"plant/kept", "plant/live", "extra/kept"},
		storetest.Column[string](r.db, `SELECT topic FROM reckon.landing ORDER BY id`))
}
