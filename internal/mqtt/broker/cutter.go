package broker

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"net"
	"slices"
	"sync/atomic"

	"github.com/eclipse/paho.mqtt.golang/packets"

	"reckon/internal/model"
)

const (
	cutterBuffer = 64 << 10
	// Properties longer than longestProperties count as part of a large payload, and are cut with it.
	longestProperties = 1 << 20
)

// ErrMalformed ends a connection whose packets cannot be read.
var ErrMalformed = errors.New("the broker sent a malformed packet")

// cutter is a connection on which a payload that is past the limit arrives as a [model.Cut], in a PUBLISH packet that
// is otherwise the same. It never holds more of such a payload than its head, so nothing that reads from it does.
type cutter struct {
	net.Conn
	limit  func(context.Context) (int, error)
	open   context.Context
	closed context.CancelFunc
	source *bufio.Reader
	// hasProperties is true under MQTT 5.
	hasProperties bool

	// made is what the cutter gives next, and passing is how many bytes of the source follow that unchanged.
	made    []byte
	passing int
	huge    *hugePacket
	pinging atomic.Bool
}

// hugePacket is a PUBLISH packet whose payload is being skipped.
type hugePacket struct {
	first byte
	// variableHeader is the topic, the packet id and any properties.
	variableHeader, head []byte
	length, unread       int
	digest               hash.Hash
}

func newCutter(conn net.Conn, limit func(context.Context) (int, error), hasProperties bool) *cutter {
	c := &cutter{Conn: conn, limit: limit, hasProperties: hasProperties, source: bufio.NewReaderSize(conn, cutterBuffer)}
	c.open, c.closed = context.WithCancel(context.Background())
	return c
}

func (c *cutter) Read(p []byte) (n int, err error) {
	for len(c.made) == 0 && c.passing == 0 {
		if c.huge != nil {
			err = c.skip()
		} else {
			err = c.nextPackets()
		}
		if err != nil {
			return 0, err
		}
	}
	if len(c.made) > 0 {
		n = copy(p, c.made)
		c.made = c.made[n:]
		return n, nil
	}
	n, err = c.source.Read(p[:min(len(p), c.passing)])
	c.passing -= n
	return n, err
}

// nextPackets waits for a packet's header. It lets all the ordinary packets that have begun to arrive pass together.
func (c *cutter) nextPackets() error {
	for wanted := 2; ; wanted++ {
		if _, err := c.source.Peek(wanted); err != nil {
			return err
		}
		arrived, _ := c.source.Peek(c.source.Buffered())
		for c.passing < len(arrived) {
			length, size := binary.Uvarint(arrived[c.passing+1:])
			if size < 0 || size > 4 {
				return ErrMalformed
			}
			if size == 0 || length > model.AlwaysWhole && c.passing > 0 {
				break
			}
			if length > model.AlwaysWhole {
				return c.beginLarge(arrived[0], 1+size, int(length))
			}
			c.passing += 1 + size + int(length)
		}
		if c.passing > 0 {
			return nil
		}
	}
}

// beginLarge reads a packet up to its payload, and decides whether that is cut.
func (c *cutter) beginLarge(first byte, fixedSize, length int) error {
	start, err := c.source.Peek(fixedSize + 2)
	if err != nil {
		return err
	}
	if first>>4 != packets.Publish {
		return ErrMalformed
	}
	variableSize := 2 + int(binary.BigEndian.Uint16(start[fixedSize:]))
	if qos := first >> 1 & 3; qos > 0 {
		variableSize += 2
	}
	limit := model.AlwaysWhole
	if c.limit != nil {
		if limit, err = c.limit(c.open); err != nil {
			return err
		}
	}
	header, err := c.take(nil, fixedSize+variableSize)
	if err != nil {
		return err
	}
	var noProperties []byte
	if c.hasProperties {
		if start, err = c.source.Peek(4); err != nil {
			return err
		}
		switch size, sizeOfSize := binary.Uvarint(start); {
		case sizeOfSize <= 0:
			return ErrMalformed
		case size > longestProperties:
			noProperties = []byte{0}
		default:
			if header, err = c.take(header, sizeOfSize+int(size)); err != nil {
				return err
			}
		}
	}
	payloadSize := fixedSize + length - len(header)
	if payloadSize < 0 {
		return ErrMalformed
	}
	if payloadSize <= max(limit, model.AlwaysWhole) {
		c.made, c.passing = header, payloadSize
		return nil
	}
	head, err := c.take(nil, model.CutHead)
	if err != nil {
		return err
	}
	c.huge = &hugePacket{
		first: first, variableHeader: append(header[fixedSize:], noProperties...), head: head,
		length: payloadSize, unread: payloadSize - model.CutHead, digest: sha256.New(),
	}
	c.huge.digest.Write(c.huge.head)
	return nil
}

// take appends the next n bytes of the source to dst.
func (c *cutter) take(dst []byte, n int) ([]byte, error) {
	dst = append(dst, make([]byte, n)...)
	_, err := io.ReadFull(c.source, dst[len(dst)-n:])
	return dst, err
}

// skip takes some more of the huge payload into its digest. At the end it makes the packet that stands in for it.
func (c *cutter) skip() error {
	h := c.huge
	chunk, err := c.source.Peek(min(h.unread, max(c.source.Buffered(), 1)))
	if err != nil {
		return err
	}
	h.digest.Write(chunk)
	skipped, _ := c.source.Discard(len(chunk))
	if h.unread -= skipped; h.unread == 0 {
		cut := model.Cut{Length: int64(h.length), SHA256: hex.EncodeToString(h.digest.Sum(nil))}
		body := slices.Concat(h.variableHeader, cut.Payload(h.head))
		c.made, c.huge = append(binary.AppendUvarint([]byte{h.first}, uint64(len(body))), body...), nil
	} else if c.pinging.Swap(false) {
		// The broker's answer waits behind this packet. On a slow link the client would give up on it, and then again at
		// each redelivery.
		c.made = []byte{packets.Pingresp << 4, 0}
	}
	return nil
}

// Write is given whole packets, and a ping on its own.
func (c *cutter) Write(p []byte) (int, error) {
	if len(p) > 0 && p[0]>>4 == packets.Pingreq {
		c.pinging.Store(true)
	}
	return c.Conn.Write(p)
}

func (c *cutter) Close() error {
	c.closed()
	return c.Conn.Close()
}

// NetConn returns the connection underneath.
func (c *cutter) NetConn() net.Conn { return c.Conn }
