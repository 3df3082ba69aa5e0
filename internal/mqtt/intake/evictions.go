package intake

import (
	"context"
	"errors"
	"time"

	"reckon/internal/mqtt/broker"
	"reckon/internal/store/landing"
)

const (
	// A connection that a stranger ends lasts less than briefConnection, and so many in a row are a gap.
	briefConnection  = 30 * time.Second
	evictionsForAGap = 3
)

// evictions counts the connections in a row that the broker ended while it went on serving the drop watcher. A broken
// link or a restart would have ended both. This needs no messages, and no particular way of numbering them.
type evictions struct {
	count   int
	since   time.Time
	watcher *broker.Client
}

// judgeEnd records a gap if a stranger has taken the session. The connection c has just ended for cause.
func (l *leader) judgeEnd(ctx context.Context, c *connection, cause error) {
	watcher := l.watcher.Load()
	reason, told := errors.AsType[*broker.Reason](cause)
	// With a watcher, sessions do not go by login, so it was none of Reckon's own guests. Where the packet ids are
	// consecutive, those tell whether the stranger took anything.
	if told && reason.TakenOver() && watcher != nil && c.ids.now.Numbering != landing.Consecutive {
		_ = l.recordTaken(ctx, landing.Taken{
			Since: time.Now(), Detail: "The broker said that another client took Reckon's session over. " + l.likelyStranger(),
		})
		return
	}
	_, lost := errors.AsType[*lostError](cause)
	evicted := lost && (!told || reason.TakenOver()) && !errors.Is(cause, broker.ErrMalformed) &&
		time.Since(c.wire.opened) < briefConnection && watcher != nil && watcher.Answers(ctx)
	if !evicted || c.ids.continued || watcher != l.evictions.watcher {
		l.evictions = evictions{since: time.Now(), watcher: watcher}
	}
	if !evicted {
		return
	}
	if l.evictions.count++; l.evictions.count >= evictionsForAGap {
		// A failure here means that ctx or the lease has ended, which the next round finds.
		_ = l.recordTaken(ctx, landing.Taken{
			Since: l.evictions.since,
			Detail: "The broker ended Reckon's connection again and again, " +
				"while a second connection to it stayed up. " + l.likelyStranger(),
		})
	}
}
