package sheet

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"reckon/internal/importer/csvfile"
)

// The names of columns that each hold one part of a time, from the largest part to the smallest.
var (
	datePartNames = [...]string{
		"year yr yyyy jahr année annee año anno ano jaar", "month mon monat mois mes mese mês maand",
		"day dd tag jour día dia giorno dag",
	}
	clockPartNames = [...]string{
		"hour hours hr hh stunde heure hora ora uur", "minute minutes min minuto minuut",
		"second seconds sec ss sekunde seconde segundo",
	}
)

// parts returns the columns that have these names, up to the first part that none or several have.
func (c timeColumns) parts(names [3]string) (columns []int) {
	hasMax := slices.ContainsFunc(c.names, func(name string) bool { return strings.EqualFold(name, "max") })
	for _, spellings := range names {
		found := c.where(func(column int) bool {
			name := strings.ToLower(cleanName(c.names[column]))
			return slices.Contains(strings.Fields(spellings), name) && (name != "min" || !hasMax)
		})
		if len(found) != 1 {
			break
		}
		columns = append(columns, found[0])
	}
	return columns
}

// list returns the columns that a flag gives: one, or several that are joined by commas.
func (c timeColumns) list(flag, value string) (columns []int, err error) {
	if value == "" {
		return nil, nil
	}
	if column, err := c.named(flag, value); err == nil || !strings.Contains(value, ",") {
		return []int{column}, err
	}
	for name := range strings.SplitSeq(value, ",") {
		column, err := c.named(flag, name)
		if err != nil {
			return nil, err
		} else if column != noColumn {
			columns = append(columns, column)
		}
	}
	return columns, nil
}

// takeFlags follows --date-column and --time-column. Without them, it takes columns called year, month and day for
// the date, if no column holds a whole one.
func (t *timing) takeFlags(c timeColumns, o Options) error {
	dates, err := c.list("--date-column", o.DateColumn)
	if err != nil {
		return err
	}
	times, err := c.list("--time-column", o.TimeColumn)
	if err != nil {
		return err
	}
	hasDate := slices.ContainsFunc(c.kinds, func(k kind) bool { return k >= date })
	if named := c.parts(datePartNames); len(dates)+len(times) == 0 && !hasDate && len(named) == len(datePartNames) {
		dates = named
	} else if len(dates) == 0 && len(times) > len(datePartNames) {
		dates, times = times[:len(datePartNames)], times[len(datePartNames):]
	}
	if len(dates) > 1 && len(dates) != len(datePartNames) || len(times) > len(clockPartNames) {
		return fmt.Errorf("the columns do not make up a time; write them as in %s",
			"--date-column year,month,day --time-column hour,minute,second")
	}
	namedClock, hasClock := c.parts(clockPartNames), slices.Contains(c.kinds, clock)
	if len(dates) > 0 && len(times) == 0 && !hasClock {
		times = namedClock
	}
	if len(dates) > 0 {
		t.date = dates[0]
	}
	if len(times) > 0 {
		t.time = times[0]
	}
	if len(dates) > 1 {
		t.dateParts = dates
	}
	// Under another name, a number beside a date is Excel's fraction of a day.
	if len(times) > 1 || len(times) == 1 && c.kinds[t.time] == number && (len(dates) > 1 || isHourName(c.names[t.time])) {
		t.clockParts = times
	}
	if t.dateParts != nil && t.time == noColumn && !hasClock {
		t.time, t.date = t.date, noColumn
	}
	return nil
}

// isHourName leaves out the words that also mean a time of day.
func isHourName(name string) bool {
	return timeNameOf(name) == notTime && slices.Contains(strings.Fields(clockPartNames[0]), strings.ToLower(name))
}

// refuseHourApart stops where rows share a date and have a column called hour, since all would be at midnight.
// That column is not taken unasked, because some files count a day's hours from 1.
func (c timeColumns) refuseHourApart(h header, dates int) error {
	parts := c.parts(clockPartNames)
	// A column called hours more likely says how long something ran.
	if c.kinds[dates] != date || len(parts) == 0 || strings.EqualFold(c.names[parts[0]], "hours") {
		return nil
	}
	hours, repeated := parts[0], false
	for i, row := range h.data {
		if hour, err := strconv.Atoi(row.text(hours)); err != nil || hour > 24 {
			return nil
		}
		repeated = repeated || i > 0 && row.text(dates) == h.data[i-1].text(dates)
	}
	if !repeated {
		return nil
	}
	return fmt.Errorf("%.60q has no time of day, and %.60q seems to hold the hour; add --date-column %d to join them, "+
		"or --time-column %[3]d to put each row at midnight", c.names[dates], c.names[hours], dates+1)
}

func joinCells(row csvfile.Row, columns []int, joint string) string {
	text := row.Cells[columns[0]]
	for _, column := range columns[1:] {
		text += joint + row.Cells[column]
	}
	return text
}

func (t *timing) dateCell(row csvfile.Row) string {
	switch {
	case t.dateParts == nil:
		return row.Cells[t.date]
	case len(row.Cells[t.dateParts[0]]) == len("26"):
		return "20" + joinCells(row, t.dateParts, "-")
	}
	return joinCells(row, t.dateParts, "-")
}

// timeCell returns the time of day, or the whole time if the date does not stand apart.
func (t *timing) timeCell(row csvfile.Row) string {
	text := row.Cells[t.time]
	switch {
	case len(t.clockParts) == 1:
		text += ":00"
	case len(t.clockParts) > 1:
		text = joinCells(row, t.clockParts, ":")
	case t.dateParts != nil && t.date == noColumn:
		text = t.dateCell(row)
	}
	if t.halfDay == noColumn {
		return text
	}
	return strings.TrimSpace(text + " " + row.Cells[t.halfDay])
}
