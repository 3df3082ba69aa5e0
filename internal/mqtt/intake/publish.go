package intake

import (
	"encoding/binary"
	"hash/maphash"

	"github.com/eclipse/paho.mqtt.golang/packets"

	"reckon/internal/model"
	"reckon/internal/mqtt/broker"
)

// publish is a PUBLISH packet.
type publish struct {
	model.Message
	id uint16
	// dup means that the broker may have sent it before.
	dup bool
	// release frees a large message's share of largeMessages, and is nil for any other.
	release func()
}

// parsePublish reads a packet from its first byte and its body, which the payload keeps.
func parsePublish(first byte, body []byte, hasProperties bool) (p publish, err error) {
	p.dup, p.QoS, p.HasQoS, p.Retain = first&0x08 != 0, first>>1&3, true, first&1 != 0
	if len(body) < 2 || p.QoS > 2 {
		return p, broker.ErrMalformed
	}
	topicEnd := 2 + int(binary.BigEndian.Uint16(body))
	payloadStart := topicEnd
	if p.QoS > 0 {
		payloadStart += 2
	}
	if payloadStart > len(body) {
		return p, broker.ErrMalformed
	}
	if p.QoS > 0 {
		p.id = binary.BigEndian.Uint16(body[topicEnd:])
	}
	p.Payload = body[payloadStart:]
	if hasProperties {
		length, size := binary.Uvarint(p.Payload)
		if size <= 0 || length > uint64(len(p.Payload)-size) {
			return p, broker.ErrMalformed
		}
		p.Properties, p.Payload = parseProperties(p.Payload[size:][:length]), p.Payload[size:][length:]
	}
	if p.Topic = string(body[2:topicEnd]); !model.IsText(p.Topic) {
		p.Topic, p.RawTopic = model.Escaped(p.Topic), body[2:topicEnd]
	}
	return p, nil
}

// appendAck appends the packet that acks p, if it needs one. QoS 2 comes only from a session that
// another program subscribed, and paho answers the PUBREL that follows.
func (p *publish) appendAck(acks []byte) []byte {
	if p.QoS == 0 {
		return acks
	}
	kind := byte(packets.Puback)
	if p.QoS == 2 {
		kind = packets.Pubrec
	}
	return binary.BigEndian.AppendUint16(append(acks, kind<<4, 2), p.id)
}

// unacked holds, by packet id, a hash of each message that was landed after its connection ended.
// A broker cannot reuse the id of an unacked message, so the next connection can tell its
// redelivery from a new message, and ack it without landing it twice.
type unacked map[uint16]uint64

var contentSeed = maphash.MakeSeed()

// contentHash covers the user properties, which can be all that tells two messages apart where a broker numbers each
// connection's messages anew. It leaves out the others, since the expiry counts down between two deliveries.
func contentHash(m *model.Message) uint64 {
	return maphash.Comparable(contentSeed, [3]uint64{
		maphash.String(contentSeed, m.Topic), maphash.Bytes(contentSeed, m.Payload),
		maphash.String(contentSeed, m.Properties.UserJSON()),
	})
}

func (u unacked) remember(g *group) {
	for i := range g.messages {
		if m := &g.messages[i]; m.QoS > 0 {
			u[g.ids[i]] = contentHash(m)
		}
	}
}

// repeats reports whether p is one of these messages. Each id matches only once.
func (u unacked) repeats(p *publish) bool {
	hash, known := u[p.id]
	if !known {
		return false
	}
	delete(u, p.id)
	return p.dup && hash == contentHash(&p.Message)
}
