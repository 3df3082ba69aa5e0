package console

import (
	"errors"
	"strings"
	"time"

	"reckon/internal/model"
	"reckon/internal/text/timearg"
)

// parseWindow reads a range as people type it, in now's zone. An end that is written like the start means all of that
// day, minute or second.
func parseWindow(from, to string, now time.Time) (window model.Window, err error) {
	if from != "" && from != allTime {
		if window.From, err = parseTime(from, now); err != nil {
			return model.Window{}, err
		}
	}
	switch {
	case to == "":
		return window, nil
	case timearg.IsClock(to) && !window.From.IsZero():
		window.To, err = timearg.NextClock(to, window.From.In(now.Location()))
		err = wordTimeError(to, err)
	default:
		window.To, err = parseTime(to, now)
	}
	if err == nil && from == to {
		window.To = endOf(from, window.From.In(now.Location()))
	}
	if err == nil && !window.To.After(window.From) {
		err = model.Refuse("the range ends before it starts; give a later end")
	}
	if err != nil {
		return model.Window{}, err
	}
	return window, nil
}

// endOf returns the end of the day, minute or second that text names.
func endOf(text string, start time.Time) time.Time {
	if _, err := time.Parse(time.DateOnly, text); err == nil {
		next := time.Date(start.Year(), start.Month(), start.Day()+1, 0, 0, 0, 0, time.UTC)
		if end, err := timearg.Instant(next.Format(time.DateOnly), start.Location()); err == nil {
			return end
		}
	}
	if strings.Count(text, ":") > 1 {
		return start.Add(time.Second)
	}
	return start.Add(time.Minute)
}

// parseTime takes a time of day alone for the latest such.
func parseTime(text string, now time.Time) (instant time.Time, err error) {
	if timearg.IsClock(text) {
		instant, err = timearg.LastClock(text, now)
	} else {
		instant, err = timearg.Parse(text, now.Location(), now)
	}
	return instant, wordTimeError(text, err)
}

// parseStart reads when something is to begin, and so takes a time of day alone for the next such. Now is zero.
func parseStart(text string, now time.Time) (instant time.Time, err error) {
	switch {
	case text == "" || text == "now":
	case timearg.IsClock(text):
		instant, err = timearg.NextClock(text, now.Truncate(time.Minute))
	default:
		instant, err = timearg.Instant(text, now.Location())
	}
	if errors.Is(err, timearg.ErrNotATime) {
		return instant, model.Refuse("the start %.60q is not a time; write one such as 22:00 or 2026-03-02 22:00", text)
	}
	return instant, wordTimeError(text, err)
}

func wordTimeError(text string, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, timearg.ErrNotATime):
		return model.Refuse("%.60q is not a time; write one such as 13:18 or 2026-03-02 06:00, or an age such as 90m", text)
	}
	return model.RefusedError{Cause: err}
}

// writeTime writes an instant as people would type it, with an offset only where the zone's clocks show it twice.
func writeTime(t time.Time, zone *time.Location) string {
	if t.IsZero() {
		return ""
	}
	text := strings.TrimSuffix(t.In(zone).Format("2006-01-02 15:04:05.999999999"), ":00")
	if read, err := timearg.Instant(text, zone); err != nil || !read.Equal(t) {
		return t.In(zone).Format(time.RFC3339Nano)
	}
	return text
}
