package console

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"reckon/internal/model"
	"reckon/internal/store/coverage"
	"reckon/internal/store/pg"
)

const (
	fortnight, month = 14, 31
	// signalDaysPerPage bounds the work of a page, which reads a rollup for each hour of each signal.
	signalDaysPerPage = 100 * fortnight
)

type coveragePage struct {
	Days []model.Window
	Rows []coverageRow
	// Earlier and Later move the days. Later is empty on the page that ends today.
	Earlier, Later string
}

type coverageRow struct {
	Device string
	// Inferred means that the cells go by inferred periods.
	Inferred bool
	Cells    []cell
}

// cell is a device's day. Class gives its shade, and Text and Label say the same in signs and in words.
type cell struct {
	Class, Text, Label, URL string
	Excursion               bool
}

// dayCount reads how many days the grid shows.
func (v *visit) dayCount() int {
	if v.Param("days") == strconv.Itoa(month) {
		return month
	}
	return fortnight
}

// date reads the parameter day, whose default is today. It returns noon in UTC, from which no change of the clocks
// can move the date.
func (v *visit) date() (time.Time, error) {
	today := v.Now.Format(time.DateOnly)
	date, err := time.Parse(time.DateOnly, cmp.Or(v.Param("day"), today))
	if err != nil || date.Year() < 1970 {
		date, _ = time.Parse(time.DateOnly, today)
		err = model.Refuse("the day %.40q is not a date from 1970 on; write it as %s", v.Param("day"), today)
	}
	return date.Add(day / 2), err
}

// dayOf returns the day in the page's zone that lies some days after a date.
func (v *visit) dayOf(date time.Time, later int) model.Window {
	start := func(t time.Time) time.Time {
		midnight := time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, v.zone)
		// Where the clocks skip midnight, Go may answer with the evening before.
		if midnight.Day() != t.Day() {
			_, midnight = midnight.ZoneBounds()
		}
		return midnight
	}
	return model.Window{From: start(date.AddDate(0, 0, later)), To: start(date.AddDate(0, 0, later+1))}
}

func showCoverage(v *visit) error {
	last, err := v.date()
	if err != nil {
		v.complain(err)
	}
	count, store := v.dayCount(), v.DB.Coverage(v.Stream)
	moved := func(days int) string { return v.With("day", last.AddDate(0, 0, days).Format(time.DateOnly)) }
	page := coveragePage{Earlier: moved(-count)}
	for i := range count {
		page.Days = append(page.Days, v.dayOf(last, i+1-count))
	}
	switch {
	case v.dayOf(last, count).To.Before(v.Now):
		page.Later = moved(count)
	case v.dayOf(last, 0).To.Before(v.Now):
		page.Later = v.With("day", "")
	}
	fleet := coverage.Fleet{
		Search: v.Param("q"), Short: v.Param("short") != "",
		Page: v.offset() / pageSize, Signals: signalDaysPerPage / count, Devices: pageSize,
	}
	devices, more, err := store.Devices(v.ctx, fleet)
	if err != nil {
		return err
	}
	if fleet.Page > 0 {
		v.Pager.Previous = v.With("page", fleet.Page)
	}
	if more {
		v.Pager.Next = v.With("page", fleet.Page+2)
	}
	// The day before shows whether a hole has begun at midnight, as it does on a cell's own page.
	window := model.Window{From: v.dayOf(last, -count).From, To: v.dayOf(last, 1).To}
	survey, err := store.Survey(v.ctx, devices, window, model.Window{})
	if err != nil {
		return err
	}
	for _, device := range devices {
		row := coverageRow{Device: device}
		for _, shown := range page.Days {
			sum := survey.Day(device, shown)
			c := cellOf(sum)
			c.URL = v.Link("/coverage/day", "name", device, "day", shown.From.Format(time.DateOnly), "days", v.Param("days"))
			row.Cells, row.Inferred = append(row.Cells, c), row.Inferred || sum.Inferred && sum.Expected > 0
		}
		page.Rows = append(page.Rows, row)
	}
	return v.render("coverage", "Coverage", page)
}

func cellOf(d coverage.Day) (c cell) {
	switch {
	case d.Missing > 0 && d.Early:
		// A report would call this a hole too, but the loud shade is kept for the days of a device that is in use.
		c = cell{Class: "unjudged", Text: "(0)", Label: "before the device's first reading"}
	case d.Missing > 0:
		// A day with a hole never rounds up to the whole.
		share := min(int(math.Round(100*max(1-d.Missing/max(d.Expected, d.Missing), 0))), 99)
		c = cell{Class: "most", Text: strconv.Itoa(share), Label: fmt.Sprintf("%d%% of the readings", share)}
		if share < 50 {
			c.Class = "few"
		} else if share < 90 {
			c.Class = "some"
		}
	case d.Silenced > 0:
		c = cell{Class: "excused", Text: "S", Label: "holes only under silences"}
	case d.Expected > 0:
		c = cell{Class: "whole", Text: "✓", Label: "no hole"}
	default:
		c = cell{Class: "unjudged", Text: "–", Label: "holes were not checked"}
	}
	if c.Excursion = d.Excursions > 0; c.Excursion {
		c.Label += ", " + counted(int64(d.Excursions), "excursion")
	}
	return c
}

type coverageDayPage struct {
	Device string
	Day    model.Window
	Cell   cell
	// Inferred means that no signal of the device has every.
	Inferred bool
	Flaws    flaws
	// Signals are a page of those that were judged, each with a link to its plot of the day.
	Signals                      []judgedSignal
	SignalsPager                 pager
	Earlier, Later, Grid, Report string
}

type judgedSignal struct {
	coverage.Signal
	URL string
}

func showCoverageDay(v *visit) error {
	date, err := v.date()
	if err != nil {
		return err
	}
	page, store := coverageDayPage{Device: v.form.Get("name"), Day: v.dayOf(date, 0)}, v.DB.Coverage(v.Stream)
	if known, err := store.Knows(v.ctx, page.Device); err != nil || !known {
		return cmp.Or(err, pg.ErrNotFound)
	}
	// The days around it show where a long hole begins and ends. They hold those of any grid that leads here.
	around := model.Window{From: v.dayOf(date, -v.dayCount()).From, To: v.dayOf(date, v.dayCount()).To}
	survey, err := store.Survey(v.ctx, []string{page.Device}, around, page.Day)
	if err != nil {
		return err
	}
	for _, s := range survey.Signals {
		holes, excursions := survey.Touching(s, page.Day)
		page.Flaws.add(s, holes, excursions)
	}
	page.Flaws.turnTo(v)
	named := slices.DeleteFunc(slices.Clone(survey.Signals), func(s coverage.Signal) bool { return s.ID == 0 })
	named, page.SignalsPager = pageOf(v, "signals", named)
	for _, s := range named {
		page.Signals = append(page.Signals, judgedSignal{s, v.linkWithin(page.Day, fmt.Sprintf("/signals/%d", s.ID))})
	}
	sum := survey.Day(page.Device, page.Day)
	page.Cell, page.Inferred = cellOf(sum), sum.Inferred
	moved := func(days int) string {
		return v.With("day", date.AddDate(0, 0, days).Format(time.DateOnly), "page", "", "signals", "")
	}
	if page.Earlier = moved(-1); page.Day.To.Before(v.Now) {
		page.Later = moved(1)
	}
	page.Grid = v.Link("/coverage", "days", v.Param("days"))
	page.Report = v.linkWithin(page.Day, reportPath, "name", page.Device)
	return v.render("coverageday", "Coverage of "+page.Device, page)
}
