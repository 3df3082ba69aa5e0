package sheet

import (
	"fmt"
	"slices"
	"strings"

	"reckon/internal/importer/cell"
	"reckon/internal/importer/csvfile"
	"reckon/internal/model"
	"reckon/internal/text/textfile"
)

// surveyor reads every row, since the first ones may not show the decimal mark or the order of day and month.
type surveyor struct {
	*Table
	orders orderSurvey
	rows   int64

	forms              [cell.Serial + 1]bool
	zoneless, hasClock bool
	// blank counts the rows with only a time, and tooFine the times with digits below a millisecond.
	blank, tooFine tally
	// dateAndHour counts the times like 2026021322, and commented the rows that start like a comment.
	dateAndHour, commented tally
	bad                    tally
}

func (t *Table) survey() error {
	s := surveyor{Table: t}
	passed, err := t.body.each("surveying", s.add, func(row csvfile.Row, _ model.Code) error {
		s.bad.add(row.Line, row.Text)
		return s.refuseOtherHeader(row)
	})
	switch {
	case err != nil:
		return err
	case s.rows == 0 && s.bad.count > 0:
		return textfile.Errorf(s.bad.line, "no row can be read; leave out --keep-bad-rows to see why")
	case 2*s.dateAndHour.count > s.rows:
		return textfile.Errorf(s.dateAndHour.line, "%s may be a date and an hour, or seconds since 1970; "+
			"add --time-format %%Y%%m%%d%%H or --time-format s", s.dateAndHour.text)
	}
	s.describe(passed)
	if err := s.resolveTimes(); err != nil {
		return err
	}
	return s.resolveValues()
}

func (s *surveyor) describe(passed passedOver) {
	s.EmptyCells = passed.emptySlots
	if copies := passed.headerCopies; copies.count > 0 {
		s.SkippedLines = append(s.SkippedLines,
			fmt.Sprintf("%d that repeat the header, from line %d", copies.count, copies.line))
	}
	if passed.comments > 0 {
		s.SkippedLines = append(s.SkippedLines, fmt.Sprintf("%d that start with %s", passed.comments, s.body.comment))
	}
	if passed.otherTitles.count > 0 {
		s.warn("the lines above a repeat of the header differ from the first ones (%s); "+
			"if its rows are another device's, import each part with --first-line and --last-line",
			passed.otherTitles.andOthers())
	}
	if s.commented.count > 0 && s.commented.count < s.rows {
		s.warn("some rows start like a comment (%s), and are imported; --comment leaves them out", s.commented.andOthers())
	}
}

func (s *surveyor) add(row csvfile.Row) error {
	// The time comes first, since a bad row's cells must not count.
	if s.timing.time != noColumn {
		if err := s.addTime(row); err != nil {
			return err
		}
	}
	s.rows++
	blank := true
	for i := range s.columns {
		if c := &s.columns[i]; row.Cells[c.index] != "" {
			text := row.Cells[c.index]
			shape := cell.ShapeOf(text)
			c.shapes[shape].add(row.Line, text)
			c.doubts.add(shape, text)
			blank = false
		}
	}
	if blank && s.timing.time != noColumn {
		s.blank.add(row.Line, s.timing.text(row))
	}
	if commentMark(row) != "" {
		s.commented.add(row.Line, row.Text)
	}
	return nil
}

func (s *surveyor) addTime(row csvfile.Row) error {
	stamp, ok := s.timing.stamp(row)
	if !ok {
		return s.unreadableTime(row)
	}
	s.forms[stamp.Form], s.zoneless, s.hasClock = true, s.zoneless || !stamp.Zoned, s.hasClock || stamp.HasClock
	if stamp.BelowMillisecond() {
		s.tooFine.add(row.Line, s.timing.text(row))
	}
	if text := row.Cells[s.timing.time]; stamp.Form == cell.Epoch && !s.timing.formatted && cell.IsDateAndHour(text) {
		s.dateAndHour.add(row.Line, text)
	}
	return s.orders.add(&stamp, row, &s.timing)
}

// refuseOtherHeader stops at a bad row that names the time's column. Keeping it as a dead letter would store the rows
// below it under the first header's names.
func (s *surveyor) refuseOtherHeader(row csvfile.Row) error {
	namesTime := slices.ContainsFunc(row.Cells, func(text string) bool {
		return slices.ContainsFunc(s.TimeColumns, func(name string) bool { return strings.EqualFold(cleanName(text), name) })
	})
	if !namesTime || len(trimEmpty(row.Cells)) < 2 || s.rows == 0 {
		return nil
	}
	return textfile.Errorf(row.Line, "%.60q is a header with other columns than the first; "+
		"import the rows above it with --last-line %d, and those below it with --header-row %d",
		row.Text, row.Line-1, row.Line)
}

func (s *surveyor) unreadableTime(row csvfile.Row) error {
	if err := s.refuseOtherHeader(row); err != nil {
		return err
	}
	text, where := s.timing.text(row), strings.Join(s.TimeColumns, " and ")
	switch shape := cell.ShapeOf(text); {
	case text == "":
		return badTime(row, "the row has no time in %.60q; add one, or %s", where, s.body.skipAdvice(row.Line))
	case shape != cell.Text && strings.ContainsAny(text, "Ee"):
		return badTime(row, "the time %.60q has lost digits, as when a spreadsheet saves a long number; "+
			"export the file again", text)
	}
	return badTime(row, "%.60q in %.60q is not a date and time; "+
		"mend it, or add --time-format or --time-column, or %s",
		text, where, s.body.skipAdvice(row.Line))
}

func (s *surveyor) resolveTimes() (err error) {
	t := &s.timing
	if t.time == noColumn {
		return nil
	}
	if t.order, err = s.orders.choose(t, &s.Findings); err != nil {
		return err
	}
	timeline := s.orders.timelines[t.order]
	t.falling = timeline.falls > max(timeline.rises, 1)
	s.describeTimes()
	if s.zoneless && t.zone.Changes(timeline.earliest, timeline.latest) {
		return s.findTurns()
	}
	return nil
}

func (s *surveyor) describeTimes() {
	t := &s.timing
	var forms []string
	for form, name := range [...]string{
		s.orders.describe(t.order), "Unix time", "Windows file time", "Excel's serial dates",
	} {
		if s.forms[form] {
			forms = append(forms, name)
		}
	}
	s.TimeForm = strings.Join(forms, " and ")
	if t.period == periodStart || t.period == periodEnd {
		s.TimeForm += ", the " + t.period + " of each period"
	}
	switch {
	case !s.zoneless:
		s.Timezone = "as each time says"
	case t.zoneSource != "":
		s.Timezone = fmt.Sprintf("%s, %s", t.zone, t.zoneSource)
	default:
		s.Timezone = t.zone.String()
		s.warn("the times name no zone, so they are read in %s; if the logger's clock showed another, add --timezone", t.zone)
	}
	if !s.hasClock {
		s.warn("the dates have no time of day, so each row is at midnight; " +
			"if another column holds it, add --date-column and --time-column")
	}
	after := s.names[t.time+1:]
	if len(after) > 0 && slices.Contains(millisecondNames, strings.ToLower(after[0])) {
		s.warn("column %q is stored as a value and not added to the time; "+
			"if it holds the time's milliseconds, join the two columns first",
			after[0])
	}
	if s.tooFine.count > 0 {
		s.warn("an envelope time is in milliseconds, so finer digits are dropped (%s)", s.tooFine.andOthers())
	}
}

func (s *surveyor) resolveValues() error {
	// A separator at the end of each line looks like one more column, with no name and no values.
	s.columns = slices.DeleteFunc(s.columns, func(c column) bool { return c.unnamed && c.filled() == 0 })
	if err := s.findMarks(); err != nil {
		return err
	}
	for i := range s.columns {
		s.EmptyCells += s.rows - s.columns[i].filled()
		s.columns[i].chooseType(&s.Findings)
	}
	if s.blank.count > 0 {
		s.warn("a row with nothing but its time (%s) gives a message with no values, which becomes a dead letter",
			s.blank.andOthers())
	}
	return nil
}
