package intake

import (
	"bytes"
	"io"
	"net"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"github.com/eclipse/paho.mqtt.golang/packets"
	"github.com/stretchr/testify/require"

	"reckon/internal/model"
	"reckon/internal/model/rules"
	"reckon/internal/store/storetest"
	"reckon/internal/test/testenv"
)

// Mosquitto refuses such a topic, so the bytes are changed on the way.
func TestTopicThatIsNotTextIsEscapedAndKept(t *testing.T) {
	r := newRig(t, testenv.MosquittoOptions{})
	r.settings.URL = "tcp://" + testenv.NewRelay(t, r.broker.Address, func() (testenv.Tamper, testenv.Tamper) {
		return testenv.Untouched, func(chunk []byte) []byte {
			return bytes.ReplaceAll(chunk, []byte("XY"), []byte("\xd6\x00"))
		}
	}).Address
	in := r.start()
	r.broker.Publish(testenv.Message{Topic: "plant/a"}, testenv.Message{Topic: "plant/XYé"},
		testenv.Message{Topic: "plant/z", Payload: []byte("last")})
	r.awaitPayload("last")

	require.Equal(t, []string{"plant/a", `plant/\xd6\x00é`, "plant/z"},
		storetest.Column[string](r.db, `SELECT topic FROM reckon.landing ORDER BY id`))
	require.Equal(t, [][]byte{nil, []byte("plant/\xd6\x00é"), nil},
		storetest.Column[[]byte](r.db, `SELECT raw_topic FROM reckon.landing ORDER BY id`))
	require.EqualValues(t, 1, in.Status().Connections)
}

// script is a connection on which the broker has already said everything.
type script struct {
	net.Conn
	io.Reader
}

func (s script) Read(p []byte) (int, error)     { return s.Reader.Read(p) }
func (script) Write(p []byte) (int, error)      { return len(p), nil }
func (script) SetWriteDeadline(time.Time) error { return nil }

func packet(t testing.TB, qos byte, id uint16, dup bool, payload string) string {
	p := packets.NewControlPacket(packets.Publish).(*packets.PublishPacket)
	p.TopicName, p.Qos, p.MessageID, p.Dup, p.Payload = "t", qos, id, dup, []byte(payload)
	var out strings.Builder
	require.NoError(t, p.Write(&out))
	return out.String()
}

func readAll(t *testing.T, w *wire) (forPaho string, g *group) {
	rest, err := io.ReadAll(w)
	require.NoError(t, err)
	return string(rest), w.queue.swap(&group{}, 0, nil)
}

func TestWireQueuesMessagesAndPassesTheRestOn(t *testing.T) {
	const suback = "\x90\x03\x00\x01\x01"
	stream := packet(t, 1, 258, false, "a") + suback +
		packet(t, 0, 0, false, strings.Repeat("b", 200)) + packet(t, 2, 3, false, "c")
	forPaho, g := readAll(t, newWire(script{Reader: strings.NewReader(stream)}, newQueue(1<<20), nil))
	require.Equal(t, suback, forPaho)
	require.Len(t, g.messages, 3)
	require.Equal(t, "\x40\x02\x01\x02"+"\x50\x02\x00\x03", string(g.acks))
}

func TestMessageAnswersAPing(t *testing.T) {
	w := newWire(script{Reader: strings.NewReader(packet(t, 1, 1, false, "a") + packet(t, 1, 2, false, "b"))},
		newQueue(1<<20), nil)
	require.NoError(t, packets.NewControlPacket(packets.Pingreq).Write(w))
	forPaho, _ := readAll(t, w)
	require.Equal(t, string(pingAnswer), forPaho)
}

func TestOnlyATrueRedeliveryIsSkipped(t *testing.T) {
	first := packet(t, 1, 1, false, "a") + packet(t, 1, 2, false, "b") + packet(t, 1, 3, false, "c")
	_, g := readAll(t, newWire(script{Reader: strings.NewReader(first)}, newQueue(1<<20), nil))
	landed := unacked{}
	landed.remember(g)

	second := packet(t, 1, 1, true, "a") + packet(t, 1, 2, true, "other") +
		packet(t, 1, 3, false, "c") + packet(t, 1, 1, true, "a")
	_, g = readAll(t, newWire(script{Reader: strings.NewReader(second)}, newQueue(1<<20), landed))
	require.Equal(t, []uint16{2, 3, 1}, g.ids)
	require.Len(t, g.acks, 4*4)
}

// What the broker has not read when a connection ends, it sends again.
func TestAcksThatTheBrokerHasNotReadStayWithinTheRepeatWindow(t *testing.T) {
	deaf, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer deaf.Close()
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", deaf.Addr().String())
	require.NoError(t, err)
	w := newWire(conn, newQueue(1), nil)
	defer w.Close()

	require.NoError(t, w.SetWriteDeadline(time.Now().Add(time.Second)))
	unread, err := w.Conn.Write(make([]byte, 16<<20))
	require.ErrorIs(t, err, os.ErrDeadlineExceeded)
	// One more group may land while the acks of the last wait.
	require.Less(t, unread/ackLength+2*window, rules.Default().Limits.RepeatWindow)
}

func TestQueueKeepsAWindowTogether(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := newQueue(1 << 20)
		trickle := func(n int) {
			for range n {
				q.push(&publish{}, false)
				q.offer()
				time.Sleep(groupWait / 40)
			}
		}
		go trickle(20)
		require.Equal(t, 20, q.swap(&group{}, 20, func() {}).count)
		go trickle(3)
		require.Equal(t, 3, q.swap(&group{}, 20, func() {}).count, "the wait for the rest has an end")
	})
}

func TestQueueIsBoundedInBytes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, p := newQueue(10_000), &publish{}
		p.Payload = make([]byte, 4000)
		go func() {
			for range 10 {
				q.push(p, false)
			}
		}()
		synctest.Wait()
		require.Equal(t, 3, q.count())
		q.close()
		synctest.Wait()
		require.Equal(t, 3, q.count())
	})
}

func TestAGroupHoldsOneWindowAtMost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := newQueue(defaultLimits.queueBytes)
		defer q.close()
		go func() {
			for range window + 5 {
				q.push(&publish{}, false)
			}
		}()
		synctest.Wait()
		require.Equal(t, window, q.swap(&group{}, 2*window, func() { t.Error("a full group waited for more") }).count)
	})
}

func FuzzPublish(f *testing.F) {
	f.Add(byte(0x32), []byte("\x00\x01t\x00\x07payload"))
	f.Add(byte(0x50), []byte("\x00\x01t\x09\x01\x01\x26\x00\x01k\x00\x01\xffpayload")) // The high bits choose MQTT 5.
	f.Add(byte(0x31), []byte("\x00\x02\xff\x00"))
	f.Add(byte(0x32), []byte("\x00\x09t"))
	f.Fuzz(func(t *testing.T, first byte, body []byte) {
		p, err := parsePublish(first, body, first>>4 == 5)
		if err != nil {
			return
		}
		require.True(t, utf8.ValidString(p.Topic) && !strings.Contains(p.Topic, "\x00"))
		require.True(t, bytes.HasSuffix(body, p.Payload))
		require.Equal(t, p.Properties, model.PropertiesOf(string(p.Properties)), "the sequencer leaves them as they are")
		if p.RawTopic == nil {
			require.True(t, bytes.HasPrefix(body[2:], []byte(p.Topic)))
		}
	})
}
