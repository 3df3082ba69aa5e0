package intake

import (
	"bytes"
	"log/slog"
	"net"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/internal/store/storetest"
	"reckon/internal/test/testenv"
)

// cutAtCommits cuts every third landing: in turn before PostgreSQL gets it, and after it has committed.
func cutAtCommits(requestsCut, repliesCut *atomic.Int64) func() (testenv.Tamper, testenv.Tamper) {
	var landings atomic.Int64
	return func() (testenv.Tamper, testenv.Tamper) {
		var doomed atomic.Bool
		toServer := func(chunk []byte) []byte {
			if bytes.Contains(chunk, []byte("reckon.land(")) {
				switch landings.Add(1) % 6 {
				case 2:
					requestsCut.Add(1)
					return nil
				case 5:
					doomed.Store(true)
				}
			}
			return chunk
		}
		return toServer, func(chunk []byte) []byte {
			if doomed.Load() {
				repliesCut.Add(1)
				return nil
			}
			return chunk
		}
	}
}

func TestCommitsThatAreCutLandOnce(t *testing.T) {
	r := newRig(t, testenv.MosquittoOptions{Window: 20})
	var requestsCut, repliesCut atomic.Int64
	address, err := url.Parse(r.db.URL)
	require.NoError(t, err)
	address.Host = testenv.NewRelay(t, address.Host, cutAtCommits(&requestsCut, &repliesCut)).Address
	r.dbURL = address.String()
	in := r.start()

	r.broker.Publish(numbered(0, 300)...)
	r.requireEachOnce(300)
	require.Positive(t, requestsCut.Load())
	require.Positive(t, repliesCut.Load())
	require.EqualValues(t, 1, in.Status().Connections)
}

func TestCrashOfPostgresLosesNothingThatWasAcked(t *testing.T) {
	t.Parallel()
	postgres := testenv.NewPostgres(t)
	r := rigOf(t, testenv.NewMosquitto(t, testenv.MosquittoOptions{Window: 20}), storetest.At(t, postgres.URL))
	r.start().stop()
	r.broker.Publish(numbered(0, 5000)...)

	in := r.start()
	testenv.Eventually(t, "some commits", func() bool { return in.Status().Commits > 3 })
	postgres.Crash()
	r.broker.Publish(numbered(5000, 5100)...)
	in.awaitLog("cannot write to PostgreSQL")
	require.ErrorContains(t, in.Status().Err(), "stream plant: ")
	postgres.Start()

	r.requireEachOnce(5100)
	testenv.Eventually(t, "a clean status", func() bool { return in.Status().Err() == nil })
}

// awaitDisconnect reads the broker's log, whose wording differs between versions of Mosquitto.
func (r *rig) awaitDisconnect() {
	r.t.Helper()
	testenv.Eventually(r.t, "the broker to see Reckon leave", func() bool {
		return strings.Contains(r.broker.Log(), "Client reckon-plant disconnected") ||
			strings.Contains(r.broker.Log(), "Client reckon-plant [")
	})
}

func TestLongOutageDisconnectsAndDoublesNothing(t *testing.T) {
	r := newRig(t, testenv.MosquittoOptions{})
	r.limits.outage, r.limits.queueBytes = time.Second, 10_000
	in := r.start()
	unblock := r.blockLanding()
	r.broker.Publish(numbered(0, 500)...)
	r.awaitDisconnect()
	require.Zero(t, in.Status().Messages)

	unblock()
	r.broker.Publish(numbered(500, 501)...)
	r.requireEachOnce(501)
	in.awaitLog("disconnected on purpose")
}

func TestNothingIsAckedBeforeItsCommit(t *testing.T) {
	r := newRig(t, testenv.MosquittoOptions{})
	r.limits.shutdown = 10 * time.Millisecond
	in := r.start()
	r.db.Exec(`ALTER TABLE reckon.landing ADD CONSTRAINT full_disk CHECK (false)`)
	r.broker.Publish(numbered(0, 50)...)
	in.awaitLog("full_disk")
	in.stop()

	r.db.Exec(`ALTER TABLE reckon.landing DROP CONSTRAINT full_disk`)
	r.start()
	r.requireEachOnce(50)
}

func TestStopsWhileTheBrokerIsFrozen(t *testing.T) {
	r := newRig(t, testenv.MosquittoOptions{})
	in := r.start()
	require.NoError(t, syscall.Kill(r.broker.PID(), syscall.SIGSTOP))
	in.stop()
	require.Zero(t, r.db.Int(`SELECT count(holder) FROM reckon.intake_leases`))
}

func TestFailedAckEndsTheConnectionAndDoublesNothing(t *testing.T) {
	r := newRig(t, testenv.MosquittoOptions{})
	in := New(Options{Stream: "plant", MQTT: r.settings, DB: r.db.DB, Log: slog.New(slog.DiscardHandler)})
	in.limits, in.claim.Term = r.limits, time.Hour
	l := newLeader(in, r.db.Lease(in.claim))
	require.True(t, in.awaitLease(t.Context(), l.lease))
	var run sync.WaitGroup
	run.Go(func() { _ = l.run(t.Context()) })
	t.Cleanup(run.Wait)
	require.NoError(t, in.Started(t.Context()))
	first := l.attached.Load()

	unblock := r.blockLanding()
	r.broker.Publish(numbered(0, 1)...)
	r.awaitBlockedCommit()
	// A frozen broker does not hang up, so the ack is the first thing to fail.
	require.NoError(t, syscall.Kill(r.broker.PID(), syscall.SIGSTOP))
	socket := first.wire.Conn.(interface{ NetConn() net.Conn }).NetConn()
	require.NoError(t, socket.(*net.TCPConn).CloseWrite())
	unblock()
	<-first.client.Alive().Done()
	require.NoError(t, syscall.Kill(r.broker.PID(), syscall.SIGCONT))
	r.broker.Publish(numbered(1, 2)...)
	r.requireEachOnce(2)
}

func TestGapsNameTheCauseThatWasSeen(t *testing.T) {
	r := newRig(t, testenv.MosquittoOptions{})
	r.limits.outage = time.Second
	in := r.start()
	r.broker.Publish(testenv.Message{Topic: "plant/a", Payload: []byte("first"), QoS0: true})
	r.awaitPayload("first")
	latest := func(gaps int) string {
		testenv.Eventually(t, "a gap that has ended", func() bool {
			return int(r.db.Int(`SELECT count(ended_at) FROM reckon.gaps`)) == gaps
		})
		return storetest.Value[string](r.db, `SELECT detail FROM reckon.gap_log ORDER BY id DESC LIMIT 1`)
	}

	r.db.Exec(`CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql
		AS 'BEGIN SET LOCAL transaction_read_only = on; RETURN NULL; END'`)
	r.db.Exec(`CREATE TRIGGER refuse BEFORE UPDATE ON reckon.intake_leases EXECUTE FUNCTION refuse()`)
	r.broker.Publish(numbered(0, 1)...)
	r.awaitDisconnect()
	r.db.Exec(`DROP TRIGGER refuse ON reckon.intake_leases`)
	require.Regexp(t, "PostgreSQL takes no writes.*read-only", latest(1))

	r.broker.Stop()
	in.awaitLog(`keeps trying" stream=plant error="cannot reach the broker`)
	r.broker.Start()
	require.Regexp(t, "lost the connection to the broker.*connection refused", latest(2))
}
