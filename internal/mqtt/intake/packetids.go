package intake

import (
	"context"
	"encoding/binary"
	"fmt"
	"time"

	"reckon/internal/store/landing"
)

const (
	// idCount is how many packet ids there are. They run from 1, and then begin again.
	idCount = 1<<16 - 1
	// ackLength is the length of each of a group's acks, which ends in its packet id.
	ackLength = 4
	// largestGuess is how many messages, some of them with no packet id, may be counted on from a recorded id.
	largestGuess = 10_000
)

// ahead returns how far the id b lies after a, or a negative number if it lies before.
func ahead(a, b int64) int64 {
	const half = idCount / 2
	return ((b-a+half)%idCount+idCount)%idCount - half
}

// packetIDs follows the ids of one connection's messages. Mosquitto numbers a session's messages consecutively, across
// connections. If a connection then starts further on than the last one ended, the messages between went elsewhere.
// A broken link only makes the broker go back, to what was not acked.
type packetIDs struct {
	saved   landing.Position
	savedAt time.Time
	// now has the latest id of this connection, or 0 before the first.
	now landing.Position
	// expected is the highest id that this connection may start with, or 0 if that is not known.
	expected int64
	// newSession means that the broker has just begun the session. counts means that it publishes a drop counter,
	// as Mosquitto and EMQX do, whose way of numbering is known.
	newSession, counts bool
	// continued means that the connection's first id left no room for a message that went elsewhere.
	continued bool
}

func newPacketIDs(s landing.Session, excused bool) packetIDs {
	p := packetIDs{
		saved: s.Position, now: landing.Position{Numbering: s.Numbering, Landed: s.LandedNow},
		newSession: s.PacketID == 0, counts: s.Counted,
	}
	if s.PacketID != 0 && !excused && (!s.QoS0 || s.LandedNow-s.Landed <= largestGuess) {
		p.expected = p.highest()%idCount + 1
	}
	return p
}

// highest is the highest id that can have been acked, going by the database alone. Each message that was landed after
// the saved id took at most one more, so the position need not be saved with every commit.
func (p *packetIDs) highest() int64 {
	return (p.saved.PacketID+p.now.Landed-p.saved.Landed-1)%idCount + 1
}

// follow takes the next id, and returns how many messages went elsewhere before it.
func (p *packetIDs) follow(id int64) (missing int64) {
	last, known := p.now.PacketID, p.now.Numbering
	p.now.PacketID = id
	switch {
	case known == landing.Irregular:
	case last != 0:
		if step := ahead(last, id); step < 1 {
			p.now.Numbering = landing.Irregular
		} else if step > 1 { // Mosquitto uses up an id for each message that it drops.
			p.now.Numbering = ""
		}
	case id == 1 && p.newSession, id == p.expected:
		p.now.Numbering, p.continued = landing.Consecutive, true
	case id == 1, p.expected == 0: // Some brokers begin each connection at 1.
	case known == landing.Consecutive || p.counts:
		missing = max(ahead(p.expected, id), 0)
		p.continued = missing == 0
	}
	return missing
}

// mustSave reports whether the next connection would misjudge its first id, or would see less than it could.
func (p *packetIDs) mustSave() bool {
	if p.now.PacketID == 0 {
		return false
	}
	drift := ahead(p.highest(), p.now.PacketID)
	return p.saved.PacketID == 0 || p.now.Numbering != p.saved.Numbering || drift > 0 ||
		drift < 0 && (drift < -largestGuess || time.Since(p.savedAt) > time.Second)
}

// checkIDs records a gap if messages went elsewhere. It comes before the group lands, so that no crash can hide one.
func (c *connection) checkIDs(ctx context.Context, g *group) error {
	for i := ackLength; i <= len(g.acks); i += ackLength {
		id := int64(binary.BigEndian.Uint16(g.acks[i-2:]))
		if c.ids.follow(id) == 0 {
			continue
		}
		if err := c.recordJump(ctx, ahead(c.ids.expected, id)); err != nil {
			return err
		}
		before := c.ids.now
		before.PacketID = (id+idCount-2)%idCount + 1
		if err := c.savePosition(ctx, before); err != nil {
			return err
		}
	}
	return nil
}

// recordJump blames another client, unless the database itself has lost the messages.
func (c *connection) recordJump(ctx context.Context, missing int64) error {
	var restored bool
	err := c.persist(ctx, func(ctx context.Context) (err error) {
		restored, err = c.lease.BlameRestore(ctx)
		return err
	})
	if err != nil || restored {
		return err
	}
	return c.recordTaken(ctx, landing.Taken{
		Since: c.session.LastMessage, Missing: missing,
		Detail: "The broker's packet ids jumped between two connections, " +
			"so messages of Reckon's session never came here. " + c.likelyStranger(),
	})
}

// countIDs comes after the group has landed, and before it is acked.
func (c *connection) countIDs(ctx context.Context, g *group) error {
	c.ids.now.Landed += int64(len(g.messages))
	if !c.ids.mustSave() {
		return nil
	}
	return c.savePosition(ctx, c.ids.now)
}

func (c *connection) savePosition(ctx context.Context, p landing.Position) error {
	c.ids.saved, c.ids.savedAt = p, time.Now()
	return c.persist(ctx, func(ctx context.Context) error { return c.lease.SavePosition(ctx, p) })
}

func (l *leader) likelyStranger() string {
	return fmt.Sprintf("The likely cause is another program, such as a copy of this installation, "+
		"that connects as %.60q, or with the same login where the broker goes by logins.", l.claim.ClientID)
}

func (l *leader) recordTaken(ctx context.Context, taken landing.Taken) error {
	err := l.persist(ctx, func(ctx context.Context) error { return l.lease.RecordTaken(ctx, taken) })
	if err == nil {
		l.logLoss(landing.Loss{Kind: landing.GapSessionTaken, Detail: taken.Detail})
	}
	return err
}
