package intake

import (
	"sync"
	"time"

	"reckon/internal/model"
)

const (
	// messageOverhead is about what a queued message takes beyond its topic and payload.
	messageOverhead = 200
	// groupWait is the longest that a group waits for messages known to be on their way.
	groupWait = 2 * time.Millisecond
)

// group is what one commit lands, with the acks to send after it.
type group struct {
	messages []model.Message
	// ids are the messages' packet ids.
	ids []uint16
	// acks are ready for the socket, in order of arrival.
	acks []byte
	// count also includes repeats, which need only an ack.
	count               int
	bytes, payloadBytes int
	// releases are those of its large messages.
	releases []func()
}

func (g *group) add(p *publish, repeat bool) {
	g.count++
	g.acks = p.appendAck(g.acks)
	if p.release != nil {
		g.releases = append(g.releases, p.release)
	}
	if repeat {
		return
	}
	g.messages, g.ids = append(g.messages, p.Message), append(g.ids, p.id)
	g.payloadBytes += len(p.Payload)
	g.bytes += len(p.Topic) + p.Size() + messageOverhead
}

func (g *group) reset() {
	for _, release := range g.releases {
		release()
	}
	clear(g.messages)
	*g = group{messages: g.messages[:0], ids: g.ids[:0], acks: g.acks[:0]}
}

// queue gathers the next group while the last is being committed. One goroutine fills it, and one empties it.
type queue struct {
	limit int
	// ready wakes the goroutine that empties the queue, and room wakes the one that fills it.
	ready, room chan struct{}

	mu     sync.Mutex
	group  *group
	wanted int
	closed bool
}

func newQueue(limit int) *queue {
	return &queue{limit: limit, group: &group{}, wanted: 1, ready: make(chan struct{}, 1), room: make(chan struct{}, 1)}
}

// push waits for room. A closed queue takes nothing, so the message stays unacked with the broker.
func (q *queue) push(p *publish, repeat bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for !q.closed && q.isFull() {
		q.mu.Unlock()
		signal(q.ready)
		<-q.room
		q.mu.Lock()
	}
	if !q.closed {
		q.group.add(p, repeat)
	} else if p.release != nil {
		p.release()
	}
}

// isFull also counts messages, since a broker may send past its window and repeats all that is not acked.
func (q *queue) isFull() bool { return q.group.bytes >= q.limit || q.group.count >= window }

// offer is called when the reader has pushed all that it had read, so that a burst stays together.
// It reports whether the queue is still open.
func (q *queue) offer() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.group.count >= q.wanted {
		signal(q.ready)
	}
	return !q.closed
}

func (q *queue) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	signal(q.ready)
	signal(q.room)
}

func (q *queue) count() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.group.count
}

// swap waits for a group and takes it, in exchange for a used one. An empty group means the end.
//
// If fewer than expected have come, it calls hurry and gives the rest a moment. Otherwise the first
// message of a window of 20 would get a commit to itself, the other 19 the next, and so on for ever.
func (q *queue) swap(used *group, expected int, hurry func()) *group {
	used.reset()
	q.await(1, nil)
	if !q.has(expected) {
		hurry()
		timer := time.NewTimer(groupWait)
		q.await(expected, timer.C)
		timer.Stop()
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	full := q.group
	q.group = used
	signal(q.room)
	return full
}

func (q *queue) await(n int, timeout <-chan time.Time) {
	for !q.has(n) {
		select {
		case <-q.ready:
		case <-timeout:
			return
		}
	}
}

// has reports whether n messages are in, or no more can come. If not, offer will signal when they are.
func (q *queue) has(n int) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.wanted = max(n, 1)
	return q.closed || q.group.count >= n || q.isFull()
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
