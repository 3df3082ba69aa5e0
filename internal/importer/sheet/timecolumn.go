package sheet

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"reckon/internal/importer/cell"
	"reckon/internal/text/spelling"
)

const noColumn = -1

var halfDayName = regexp.MustCompile(`(?i)^(a\.?m\.?[ /_-]*p\.?m\.?|meridi(em|an))$`)

// findColumns decides which column holds the time, and which the date if that stands apart.
func (t *timing) findColumns(h header, o Options) (err error) {
	if strings.EqualFold(o.TimeColumn, "none") {
		return nil
	}
	found := timeColumns{names: h.names, kinds: timeKinds(h)}
	if err := t.takeFlags(found, o); err != nil {
		return err
	}
	switch {
	case t.time == noColumn && t.date != noColumn:
		t.time, err = found.one(clock, "time of day", "--time-column")
	case t.time == noColumn:
		if t.time, err = found.guess(); err == nil {
			err = found.refuseHourApart(h, t.time)
		}
	}
	if err == nil && t.date == noColumn && (found.kinds[t.time] == clock || t.clockParts != nil) {
		t.date, err = found.one(date, "date", "--date-column")
	}
	if err != nil {
		return err
	}
	if next := slices.Max(append([]int{t.time}, t.clockParts...)) + 1; next < len(h.names) &&
		halfDayName.MatchString(h.names[next]) {
		t.halfDay = next
	}
	if o.Timezone != "" {
		return nil
	}
	return t.findZone(h)
}

// timeKinds returns the commonest kind of each column. Numbers count as times if their column's name says so.
func timeKinds(h header) []kind {
	found := make([]kind, len(h.names))
	copy(found, commonestKinds(h.data))
	afterSerial := false
	for column, name := range h.names {
		count := func(parse func(string) (cell.Stamp, bool), is func(cell.Stamp) bool) (n int) {
			for _, row := range h.data {
				if stamp, ok := parse(row.text(column)); ok && is(stamp) {
					n++
				}
			}
			return n
		}
		half := (len(h.data) + 1) / 2
		switch named := timeNameOf(name); {
		case found[column] != number:
		case named != notTime && count(cell.ParseStamp, inThisCentury) >= half:
			found[column] = dateTime
			afterSerial = count(cell.ParseStamp, isSerialDay) >= half
		case named == onlyTime && afterSerial && count(cell.ParseClock, hasClock) >= half:
			found[column] = clock
		}
		// Dates that are all at midnight leave the time of day to another column.
		if found[column] >= date {
			found[column] = date
			if count(cell.ParseStamp, func(s cell.Stamp) bool { return !s.AtMidnight() }) > 0 {
				found[column] = dateTime
			}
		}
	}
	return found
}

func isSerialDay(s cell.Stamp) bool { return s.Form == cell.Serial && !s.HasClock }

func hasClock(s cell.Stamp) bool { return s.HasClock }

// inThisCentury tells a time from a number that only has a time's length, such as WinCC's Time_ms.
func inThisCentury(s cell.Stamp) bool {
	micros, _ := s.Micros(cell.DayFirst)
	return time.UnixMicro(micros).UTC().Year()/100 == 20
}

// timeColumns chooses among the columns that hold times.
type timeColumns struct {
	names []string
	kinds []kind
}

// named returns the column that a flag gives by its name or its number.
func (c timeColumns) named(flag, value string) (int, error) {
	if value == "" {
		return noColumn, nil
	}
	matches := c.where(func(column int) bool { return cleanName(c.names[column]) == cleanName(value) })
	if len(matches) == 0 {
		matches = c.where(func(i int) bool { return strings.EqualFold(cleanName(c.names[i]), cleanName(value)) })
	}
	number, err := strconv.Atoi(value)
	switch {
	case len(matches) == 1:
		return matches[0], nil
	case len(matches) > 1:
		return 0, fmt.Errorf("%s %.60q fits several columns; give its number, such as %d", flag, value, matches[0]+1)
	case err == nil && number >= 1 && number <= len(c.names):
		return number - 1, nil
	}
	return 0, fmt.Errorf("%s %.60q is not a column; %s",
		flag, value, spelling.Advice(value, c.names[:min(len(c.names), 20)]))
}

func (c timeColumns) where(is func(column int) bool) (columns []int) {
	for column := range c.names {
		if is(column) {
			columns = append(columns, column)
		}
	}
	return columns
}

func (c timeColumns) isCalledTime(column int) bool { return timeNameOf(c.names[column]) == onlyTime }

// guess returns the only column that can be meant. A name such as "time" decides between several.
func (c timeColumns) guess() (int, error) {
	hasDate := slices.Contains(c.kinds, date)
	holdsTime := func(column int) bool { return c.kinds[column] == dateTime || c.kinds[column] == clock && hasDate }
	candidates := c.where(holdsTime)
	if !slices.ContainsFunc(candidates, c.isCalledTime) {
		// A column that is called "time" must not be passed over for another just because it cannot be read.
		candidates = c.where(func(column int) bool { return holdsTime(column) || c.isCalledTime(column) })
		if len(candidates) > 1 {
			return 0, c.several(candidates, "time", "--time-column")
		}
	}
	if len(candidates) == 0 {
		candidates = c.where(func(column int) bool { return c.kinds[column].isTime() })
	}
	if len(candidates) == 0 {
		return 0, errors.New("no column holds a time that can be recognised; " +
			"name it with --time-column (or its parts, as in --time-column 1,2,3,4,5), " +
			"and its form with --time-format if need be, " +
			"or add --time-column none to give every row its time of arrival")
	}
	return c.choose(candidates, "time", "--time-column")
}

// one returns the column of a kind. what and flag are for the error if there are none or several.
func (c timeColumns) one(k kind, what, flag string) (int, error) {
	candidates := c.where(func(column int) bool { return c.kinds[column] == k })
	if len(candidates) == 0 {
		return 0, fmt.Errorf("no column holds the %s, and a row needs both a date and a time; name it with %s", what, flag)
	}
	return c.choose(candidates, what, flag)
}

func (c timeColumns) choose(candidates []int, what, flag string) (int, error) {
	if len(candidates) == 1 {
		return candidates[0], nil
	}
	named := c.where(func(column int) bool { return slices.Contains(candidates, column) && c.isCalledTime(column) })
	if len(named) == 1 {
		return named[0], nil
	}
	return 0, c.several(candidates, what, flag)
}

func (c timeColumns) several(candidates []int, what, flag string) error {
	return fmt.Errorf("both %.60q and %.60q could hold the row's %s; choose with %s",
		c.names[candidates[0]], c.names[candidates[1]], what, flag)
}
