package facttime

import (
	"slices"
	"time"

	"reckon/internal/decode/fault"
	"reckon/internal/decode/timestamp"
	"reckon/internal/model"
)

// partsOfADay are the usual lengths of a period between an hour and a shift.
var partsOfADay = []time.Duration{2 * time.Hour, 3 * time.Hour, 4 * time.Hour, 6 * time.Hour}

// readPeriod reads text such as 2026-02-13 06:00-07:00 as the start of that period, and reports whether it did.
// The same text can be a time with an offset. Then the route's timezone speaks for a period, and an arrival just after
// that time speaks for an offset. With neither, the record is refused.
func (k *Clock) readPeriod(c *Claim, text []byte, arrival int64) bool {
	period, ok := timestamp.ParsePeriod(text)
	if !ok {
		return false
	}
	isShift := period.Length == 8*time.Hour || period.Length == 12*time.Hour
	switch {
	case !period.LikeOffset:
	case k.zone != nil && (period.Length <= time.Hour || isShift):
	case arrivedAtOffsetTime(text, arrival):
		return false
	case k.zone != nil && slices.Contains(partsOfADay, period.Length):
	case period.Length > time.Hour:
		return false
	default:
		c.Problem = fault.New(model.BadTimestamp, "sent %s for its time %s, which may be a period or a time with an "+
			`offset. For a period, set the route's timezone. For an offset, set time_layout: "%%F %%R%%z".`,
			c.Written, fault.Quote(c.Field))
		return true
	}
	k.setCivil(c, period.Start, arrival)
	return true
}

func arrivedAtOffsetTime(text []byte, arrival int64) bool {
	withOffset, _ := timestamp.ISO(text)
	age := time.Duration(arrival-withOffset.Micros(nil, 0)) * time.Microsecond
	return age.Abs() < 10*time.Minute
}
