package decode

import (
	"slices"
	"time"

	"reckon/internal/decode/facttime"
	"reckon/internal/decode/tape"
)

// maxSpacing keeps the time of the last record of the longest array from overflowing.
const maxSpacing = 366 * 24 * time.Hour

// series spreads the records of one array over time, for a route's `spacing`.
type series struct {
	// index is that of the record at hand.
	index int
	// start is the time of the record at startIndex, if started.
	start      facttime.Stamp
	startIndex int
	started    bool
}

// space returns the time of the record at hand, given the one that was found for it. A record whose own time differs
// from the array's keeps it, and those after it count from there.
func (s *series) space(found facttime.Stamp, own bool, spacing time.Duration) facttime.Stamp {
	switch {
	case own && (!s.started || found != s.start):
		s.start, s.startIndex, s.started = found, s.index, true
	case !s.started:
		s.start, s.started = found, true
	}
	steps, stamp := int64(s.index-s.startIndex), s.start
	stamp.Micros += steps*spacing.Microseconds() + steps*int64(spacing%time.Microsecond)/1000
	stamp.Micros = min(stamp.Micros, facttime.Last)
	return stamp
}

// holdsItsTime reports whether a record's time, or a part of it, lies in the record and not around it.
func (x *fieldFinder) holdsItsTime(rec *record) bool {
	if x.route.Time == "" {
		return x.guessTime(rec.node, rec.values) != tape.None
	}
	holds := func(f field) bool { return f.path != "" && !x.isEmpty(x.findInPayload(rec.node, f.path, true)) }
	return slices.ContainsFunc(x.route.times, holds) ||
		slices.ContainsFunc(x.route.timeTemplate, func(part templatePart) bool { return holds(part.field) })
}
