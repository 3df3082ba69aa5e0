package sheet

import (
	"fmt"

	"reckon/internal/importer/cell"
	"reckon/internal/importer/csvfile"
)

// course is how a table's times run, if its dates are read in one order.
type course struct {
	// refuted is the first date that does not exist in this order.
	refuted            sighting
	rows, rises, falls int64
	previous           int64
	earliest, latest   int64
}

func (c *course) pass(wall int64) {
	switch c.rows++; {
	case c.rows == 1:
		c.earliest, c.latest = wall, wall
	case wall > c.previous:
		c.rises++
	case wall < c.previous:
		c.falls++
	}
	c.previous, c.earliest, c.latest = wall, min(c.earliest, wall), max(c.latest, wall)
}

// orderSurvey finds out whether dates have the day, the month or the year first.
type orderSurvey struct {
	courses [cell.Orders]course
	// differing holds the first date that two orders read differently, by the earlier and the later order.
	differing [cell.Orders][cell.Orders]sighting
	open      bool
	undotted  bool
}

// see takes a row's time, and fails once no order fits all of them.
func (s *orderSurvey) see(stamp *cell.Stamp, row csvfile.Row, t *timing) error {
	s.open, s.undotted = s.open || stamp.Open(), s.undotted || stamp.Open() && !stamp.Dotted
	var walls [cell.Orders]int64
	possible := false
	for order := range cell.Orders {
		if !s.allows(order, t) {
			continue
		}
		var exists bool
		if walls[order], exists = stamp.Micros(order); !exists {
			s.courses[order].refuted.see(row.Line, t.text(row))
			continue
		}
		possible = true
		s.courses[order].pass(walls[order])
		for other := range order {
			if s.allows(other, t) && walls[other] != walls[order] && s.differing[other][order].count == 0 {
				s.differing[other][order].see(row.Line, t.text(row))
			}
		}
	}
	switch {
	case possible:
		return nil
	case t.orderGiven:
		return csvfile.Faultf(row.Line, "%.60q is no date in the order %s; mend it, or change --date-order", t.text(row), t.order)
	}
	return csvfile.Faultf(row.Line, "the dates are not all in one order: %s does not have the day first, and %s does not have the month first; write them alike",
		s.courses[cell.DayFirst].refuted, s.courses[cell.MonthFirst].refuted)
}

func (s *orderSurvey) allows(order cell.Order, t *timing) bool {
	return s.courses[order].refuted.count == 0 && (!t.orderGiven || order == t.order)
}

// settle returns the order, unless two remain that give different dates. Dates with points have the day first
// by custom, which holds, with a warning, unless another order puts the rows closer together.
func (s *orderSurvey) settle(t *timing, f *Findings) (cell.Order, error) {
	chosen := cell.DayFirst
	for !s.allows(chosen, t) {
		chosen++
	}
	byCustom := chosen == cell.DayFirst && !s.undotted
	var assumed sighting
	for rival := chosen + 1; rival < cell.Orders; rival++ {
		doubt, ours, theirs := s.differing[chosen][rival], &s.courses[chosen], &s.courses[rival]
		switch {
		case !s.allows(rival, t) || doubt.count == 0, rival == cell.YearFirst && !theirs.rivals(ours):
		case !byCustom || theirs.span() < ours.span():
			return 0, csvfile.Faultf(doubt.line, "%s may have the %s or the %s first, and no row tells which; add --date-order %s or --date-order %s",
				doubt.text, leadingPart[chosen], leadingPart[rival], chosen, rival)
		case assumed.count == 0:
			assumed = doubt
		}
	}
	if assumed.count > 0 {
		f.warn("%s is read with the day first, as is usual with points; if that is wrong, add --date-order", assumed)
	}
	return chosen, nil
}

var leadingPart = [cell.Orders]string{"day", "month", "year"}

// rivals reports whether a reading with a two-digit year first is as likely as another. Most such
// dates can be read so, but then the days of a file become years, or lie further in the past.
func (c *course) rivals(other *course) bool {
	return c.span() < other.span() || c.span() == other.span() && c.latest > other.latest
}

func (c *course) span() int64 { return c.latest - c.earliest }

func (s *orderSurvey) describe(order cell.Order) string {
	if !s.open {
		return "written out"
	}
	return fmt.Sprintf("written out, %s first", leadingPart[order])
}
