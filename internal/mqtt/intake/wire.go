package intake

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/eclipse/paho.mqtt.golang/packets"

	"reckon/internal/mqtt/broker"
	"reckon/internal/wait"
)

const (
	readBuffer = 64 << 10
	// sendBuffer bounds the acks that wait for a broker which sends faster than it reads. Left to itself, the system
	// would hold a million, and after a broken connection more would come again than the repeat window can recognise.
	sendBuffer    = 32 << 10
	writeTimeout  = 20 * time.Second
	largestPacket = 1<<28 - 1
	largePacket   = 1 << 20
)

// largeMessages is shared by all streams, since the limit of each queue would let each hold several at once.
var largeMessages = wait.NewRoom(16 << 20)

var (
	disconnectPacket = []byte{packets.Disconnect << 4, 0}
	pingAnswer       = []byte{packets.Pingresp << 4, 0}
)

// wire lies between the socket and paho. It takes PUBLISH packets out of the stream and queues them,
// and passes on the rest, so paho still runs the session: login, subscriptions and pings.
//
// paho itself would drop the connection at a topic that is not valid text, and again at each
// redelivery. It would also pass each message through five goroutines, and write each ack alone.
// paho.golang would also hold the acks back for a timer, and bounds what it queues only by count.
type wire struct {
	net.Conn
	queue   *queue
	landed  unacked
	reader  *bufio.Reader
	forPaho []byte
	// hasProperties is true under MQTT 5.
	hasProperties bool

	open   context.Context
	closed context.CancelFunc
	opened time.Time
	// heard is the time from opened to the latest read.
	heard   atomic.Int64
	pinging atomic.Bool
	writing sync.Mutex
}

func newWire(conn net.Conn, q *queue, landed unacked) *wire {
	w := &wire{Conn: conn, queue: q, landed: landed, opened: time.Now()}
	w.open, w.closed = context.WithCancel(context.Background())
	w.reader = bufio.NewReaderSize(readerFunc(w.fill), readBuffer)
	if socket := w.socket(); socket != nil {
		_ = socket.SetWriteBuffer(sendBuffer) // It fails only on a closed socket, which the first read reports.
	}
	return w
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

// fill reads from the socket. That may block, so it first offers what is queued.
func (w *wire) fill(p []byte) (int, error) {
	taking := w.queue.offer()
	n, err := w.Conn.Read(p)
	if taking && (n > 0 || errors.Is(err, io.EOF)) {
		w.heard.Store(int64(time.Since(w.opened)))
	}
	return n, err
}

func (w *wire) heardAt() time.Time { return w.opened.Add(time.Duration(w.heard.Load())) }

// Read is called by paho, and returns only when there is a packet for it.
func (w *wire) Read(p []byte) (int, error) {
	for len(w.forPaho) == 0 {
		if err := w.readPacket(); err != nil {
			return 0, err
		}
	}
	n := copy(p, w.forPaho)
	w.forPaho = w.forPaho[n:]
	return n, nil
}

func (w *wire) readPacket() error {
	first, err := w.reader.ReadByte()
	if err != nil {
		return err
	}
	// MQTT's remaining length is a varint of up to four bytes.
	length, err := binary.ReadUvarint(w.reader)
	if err != nil {
		return err
	}
	if length > largestPacket {
		return broker.ErrMalformed
	}
	var release func()
	if length > largePacket {
		w.queue.offer() // What is queued may hold the room.
		if release, err = largeMessages.Reserve(w.open, int64(length)); err != nil {
			return err
		}
	}
	body := make([]byte, length)
	if _, err := io.ReadFull(w.reader, body); err != nil {
		if release != nil {
			release()
		}
		return err
	}
	if first>>4 != packets.Publish {
		w.forPaho = append(binary.AppendUvarint([]byte{first}, length), body...)
		return nil
	}
	p, err := parsePublish(first, body, w.hasProperties)
	if err != nil {
		if release != nil {
			release()
		}
		return err
	}
	p.ArrivedAt, p.release = time.Now(), release
	w.queue.push(&p, w.landed.repeats(&p))
	// The answer to a ping may wait behind a long backlog, and a message also proves that the broker is alive.
	if w.pinging.Load() {
		w.pinging.Store(false)
		w.forPaho = pingAnswer
	}
	return nil
}

// Write is called by paho, with one packet at a time.
func (w *wire) Write(p []byte) (int, error) {
	if len(p) > 0 && p[0]>>4 == packets.Pingreq {
		w.pinging.Store(true)
	}
	return w.send(p)
}

// send writes whole packets in one go. A failure closes the socket, because the next bytes would complete half a
// packet, and could ack another message.
func (w *wire) send(data []byte) (n int, err error) {
	if len(data) == 0 {
		return 0, nil
	}
	w.writing.Lock()
	defer w.writing.Unlock()
	if err = w.SetWriteDeadline(time.Now().Add(writeTimeout)); err == nil {
		n, err = w.Conn.Write(data)
	}
	if err != nil {
		_ = w.Conn.Close()
	}
	return n, err
}

// Close also frees a reader that waits for room in the queue, which paho would wait for.
func (w *wire) Close() error {
	w.closed()
	w.queue.close()
	return w.Conn.Close()
}

// hurry sends TCP's delayed ACK at once. A broker with Nagle's algorithm on, as Mosquitto has by
// default, sends one message and holds the rest back until then.
func (w *wire) hurry() {
	if socket := w.socket(); socket != nil {
		acknowledgeNow(socket)
	}
}

// socket returns the TCP connection below TLS and WebSocket, or nil if a proxy's client hides it.
func (w *wire) socket() *net.TCPConn {
	conn := w.Conn
	for {
		switch layer := conn.(type) {
		case *net.TCPConn:
			return layer
		case interface{ NetConn() net.Conn }:
			conn = layer.NetConn()
		default:
			return nil
		}
	}
}
